#include "core/mlgo/preprocessing.h"

#include "core/support/error.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"

#include <cmath>

using namespace llvm;

namespace phasewalk::mlgo {

Quantiles buildQuantiles(std::vector<double> values, size_t count) {
  llvm::erase_if(values, [](double value) { return !std::isfinite(value); });
  if (values.empty())
    values.push_back(0);
  std::ranges::sort(values);
  Quantiles quantiles;
  for (size_t point = 0; point < count; ++point) {
    double rank = static_cast<double>(point) * static_cast<double>(values.size() - 1) /
                  static_cast<double>(count - 1);
    auto below = static_cast<size_t>(rank);
    double above = values[std::min(below + 1, values.size() - 1)];
    quantiles.push_back(std::lerp(values[below], above, rank - std::floor(rank)));
  }
  return quantiles;
}

Expected<Quantiles> readBuckets(StringRef text) {
  text.consume_front("\uFEFF");
  SmallVector<StringRef> words;
  SplitString(text, words);
  Quantiles quantiles;
  for (StringRef word : words) {
    double value = 0;
    if (!to_float(word, value) || !std::isfinite(value))
      return inputError("A .buckets file holds one number on each line, not '" +
                        word.take_front(40) + "'.");
    if (!quantiles.empty() && value < quantiles.back())
      return inputError("A .buckets file is in ascending order, but " + word + " follows " +
                        shortestText(quantiles.back()) + ".");
    quantiles.push_back(value);
  }
  if (quantiles.empty())
    return inputError("The .buckets file is empty.");
  return quantiles;
}

std::string shortestText(double number) {
  std::string text;
  for (int digits : {15, 16, 17}) {
    text.clear();
    raw_string_ostream(text) << format("%.*g", digits, number);
    if (double read = 0; to_float(text, read) && read == number)
      break;
  }
  return text;
}

std::string writeBuckets(ArrayRef<double> quantiles) {
  return join(map_range(quantiles, shortestText), "\n") + "\n";
}

bool isNormalised(const FeatureSpec &feature) { return feature.transform <= Transform::FlaggedLog; }

Expected<Preprocessor> Preprocessor::make(const FeatureSpec &feature, Quantiles quantiles,
                                          ChannelOptions options) {
  if (isNormalised(feature) && (quantiles.empty() || !is_sorted(quantiles)))
    return inputError("The feature " + feature.name + " needs quantiles, in ascending order.");
  return Preprocessor(feature, std::move(quantiles), options);
}

Preprocessor::Preprocessor(const FeatureSpec &feature, Quantiles quantiles, ChannelOptions options)
    : feature(&feature), sorted(std::move(quantiles)), options(options) {
  if (auto positive = upper_bound(sorted, 0.0); positive != sorted.end())
    offset = *positive;
  auto count = static_cast<double>(sorted.size());
  for (double quantile : sorted)
    mean += scaled(quantile);
  mean /= std::max(count, 1.0);
  for (double quantile : sorted)
    deviation += (scaled(quantile) - mean) * (scaled(quantile) - mean) / count;
  deviation = std::sqrt(deviation);
}

double Preprocessor::scaled(double value) const {
  return feature->transform == Transform::Plain ? value : std::log(value + offset);
}

size_t Preprocessor::width() const {
  std::vector<float> channels;
  append(0, channels);
  return channels.size();
}

void Preprocessor::append(double value, std::vector<float> &channels) const {
  auto add = [&](double channel) { channels.push_back(static_cast<float>(channel)); };
  switch (feature->transform) {
  case Transform::Unused:
    return;
  case Transform::Discard:
    return add(0);
  case Transform::Identity:
    return add(value);
  case Transform::Embedding:
    for (int stage = 0; stage <= feature->max; ++stage)
      add(value == stage ? 1 : 0);
    return;
  case Transform::FlaggedLog:
    add(std::isfinite(value) ? 0 : 1);
    value = std::isfinite(value) ? value : 1;
    break;
  case Transform::Plain:
  case Transform::Log:
    break;
  }
  double rank = static_cast<double>(upper_bound(sorted, value) - sorted.begin()) /
                static_cast<double>(sorted.size());
  add(rank);
  add(rank * rank);
  if (options.withSqrt)
    add(std::sqrt(rank));
  if (options.withZScore)
    add((scaled(value) - mean) / (deviation + 1e-8));
}

} // namespace phasewalk::mlgo
