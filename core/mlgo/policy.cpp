#include "core/mlgo/policy.h"

#include "core/mlgo/inlining.h"
#include "core/support/error.h"
#include "core/support/limits.h"
#include "core/support/needs.h"
#include "core/support/random.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"

#include <cmath>

using namespace llvm;

namespace phasewalk::mlgo {
namespace {

constexpr StringLiteral policyFormat = "phasewalk-policy";
constexpr int64_t policyVersion = 2;
constexpr size_t hiddenWidths[] = {24, 12};
/// A z-score is unbounded, and a value far outside the training data should not swamp the rest.
constexpr float largestInput = 4;
/// Those that come after the features and the context (see inputsOf).
constexpr size_t closingInputs = 2;
constexpr size_t mostQuantiles = 10'000;

using Numbers = std::vector<double>;

/// Rounds to the five significant digits that a policy's file keeps.
double rounded(double number) {
  std::string text;
  raw_string_ostream(text) << format("%.5g", number);
  to_float(text, number);
  return number;
}

template <typename Range> std::string listOf(const Range &numbers) {
  auto textOf = [](double number) { return shortestText(rounded(number)); };
  return "[" + join(map_range(numbers, textOf), ",") + "]";
}

/// Most quantiles repeat, so a file has each value once, followed by how often it comes.
Numbers packRuns(const Quantiles &quantiles) {
  Numbers runs;
  for (double value : quantiles) {
    if (runs.empty() || runs[runs.size() - 2] != value)
      runs.insert(runs.end(), {value, 0});
    ++runs.back();
  }
  return runs;
}

/// Gives nothing if the runs are not well formed.
Quantiles unpackRuns(const Numbers &runs) {
  Quantiles quantiles;
  for (size_t at = 0; at < runs.size(); at += 2) {
    double count = at + 1 < runs.size() ? runs[at + 1] : 0;
    if (!std::isfinite(runs[at]) || count < 1 ||
        count > static_cast<double>(mostQuantiles - quantiles.size()))
      return {};
    quantiles.insert(quantiles.end(), static_cast<size_t>(count), runs[at]);
  }
  return quantiles;
}

Error damagedPolicy(const Twine &cause) {
  return inputError("The policy's file is damaged: " + cause + ".");
}

Expected<Floats> readWeights(const Numbers &numbers, size_t count) {
  if (numbers.size() != count)
    return damagedPolicy("a row has " + Twine(numbers.size()) + " weights, and needs " +
                         Twine(count));
  Floats weights(numbers.begin(), numbers.end());
  if (!all_of(weights, [](float weight) { return std::isfinite(weight); }))
    return damagedPolicy("a weight is too large");
  return weights;
}

} // namespace

float dot(ArrayRef<float> a, ArrayRef<float> b) {
  // Four separate sums are faster than one, in which each addition would wait for the last.
  std::array<float, 4> sums{};
  size_t at = 0;
  for (; at + 4 <= a.size(); at += 4) {
    sums[0] += a[at] * b[at];
    sums[1] += a[at + 1] * b[at + 1];
    sums[2] += a[at + 2] * b[at + 2];
    sums[3] += a[at + 3] * b[at + 3];
  }
  for (; at < a.size(); ++at)
    sums[0] += a[at] * b[at];
  return sums[0] + sums[1] + sums[2] + sums[3];
}

Floats softmax(Floats scores) {
  float highest = *max_element(scores);
  float sum = 0;
  for (float &score : scores)
    sum += score = std::exp(score - highest);
  for (float &score : scores)
    score /= sum;
  return scores;
}

Policy Policy::untrained(const Problem &problem, ArrayRef<const Decision *> decisions,
                         Random &random) {
  Policy policy;
  policy.problem = &problem;
  for (auto [column, feature] : enumerate(problem.features)) {
    Numbers values;
    for (const Decision *decision : decisions)
      for (size_t at = column; at < decision->rows.size(); at += problem.features.size())
        values.push_back(decision->rows[at]);
    Quantiles quantiles = isNormalised(feature) ? buildQuantiles(values, 200) : Quantiles();
    transform(quantiles, quantiles.begin(), rounded);
    policy.preprocessors.push_back(
        cantFail(Preprocessor::make(feature, std::move(quantiles), policy.options)));
  }

  size_t width = policy.inputWidth();
  for (size_t outputs : hiddenWidths) {
    double reach = std::sqrt(3 / static_cast<double>(width));
    for (Floats &weights : policy.layers.emplace_back(outputs, Floats(width)))
      for (float &weight : weights)
        weight = static_cast<float>((2 * random.uniform() - 1) * reach);
    width = outputs + 1;
  }
  policy.head.resize(policy.inputWidth() + width);
  return policy;
}

Expected<Policy> Policy::read(StringRef text, const Problem &problem) {
  if (text.size() > limits::policyBytes)
    return inputError("The policy is over the limit of " + Twine(limits::policyBytes >> 20) +
                      " MiB.");
  text.consume_front("\uFEFF");
  // LLVM's JSON parser recurses for each bracket, so too many could overflow the stack.
  if (!text.contains(policyFormat) || text.count('[') + text.count('{') > limits::policyRows)
    return inputError("This is not a policy's file, as `phasewalk mlgo train` writes them.");
  Expected<json::Value> file = json::parse(text);
  if (!file)
    return damagedPolicy(toString(file.takeError()));

  json::Path::Root root;
  json::ObjectMapper in(*file, root);
  int64_t version = 0;
  if (in && in.map("version", version) && (version < 1 || version > policyVersion))
    return inputError("This policy is of version " + Twine(version) +
                      ", and this Phasewalk reads versions 1 and " + Twine(policyVersion) + ".");
  Policy policy;
  policy.problem = &problem;
  std::string problemName;
  std::map<std::string, Numbers> runs;
  std::vector<std::vector<Numbers>> layers;
  Numbers head;
  if (version == 0 || !in.map("problem", problemName) ||
      !in.map("generations", policy.generations) || !in.map("withSqrt", policy.options.withSqrt) ||
      !in.map("withZScore", policy.options.withZScore) || !in.map("quantiles", runs) ||
      !in.map("layers", layers) || !in.map("head", head))
    return damagedPolicy(toString(root.getError()));

  if (problemName != problem.name)
    return inputError("This policy is for " + StringRef(problemName).take_front(80) + ", not for " +
                      problem.name + ".");
  for (const FeatureSpec &feature : problem.features) {
    TRY_SET(Preprocessor preprocessor,
            Preprocessor::make(feature, unpackRuns(runs[feature.name.str()]), policy.options));
    policy.preprocessors.push_back(std::move(preprocessor));
  }
  // Version 1 has no weights for a trial. With zeros for those, it decides as it always did.
  auto addTrialWeights = [&](Numbers &row) {
    if (version == 1 && row.size() > policy.firstTrialInput())
      row.insert(row.begin() + static_cast<ptrdiff_t>(policy.firstTrialInput()), problem.trialWidth,
                 0);
  };
  addTrialWeights(head);
  if (!layers.empty())
    for_each(layers.front(), addTrialWeights);

  size_t width = policy.inputWidth();
  for (const std::vector<Numbers> &rows : layers) {
    Layer &layer = policy.layers.emplace_back();
    for (const Numbers &row : rows) {
      TRY_SET(layer.emplace_back(), readWeights(row, width));
    }
    width = rows.size() + 1;
  }
  TRY_SET(policy.head, readWeights(head, policy.inputWidth() + width));
  return policy;
}

Expected<Policy> readPolicy(StringRef text, const Problem &problem,
                            const StringMap<std::string> &assets) {
  if (text != "bundled")
    return Policy::read(text, problem);
  if (problem.bundledPolicy == builtInInliner)
    return Policy::read(builtInInlinerText(), problem);
  auto asset = assets.find(problem.bundledPolicy);
  if (asset == assets.end())
    return unmet(NeedsAsset{.name = problem.bundledPolicy.str()});
  return Policy::read(asset->second, problem);
}

std::string Policy::write() const {
  std::string text;
  raw_string_ostream stream(text);
  json::OStream out(stream, 1);
  out.object([&] {
    out.attribute("format", policyFormat);
    out.attribute("version", policyVersion);
    out.attribute("problem", problem->name);
    out.attribute("generations", generations);
    out.attribute("withSqrt", options.withSqrt);
    out.attribute("withZScore", options.withZScore);
    auto list = [&](StringRef name, const auto &numbers) {
      out.attributeBegin(name);
      out.rawValue(listOf(numbers));
      out.attributeEnd();
    };
    out.attributeObject("quantiles", [&] {
      for (auto [feature, preprocessor] : zip(problem->features, preprocessors))
        if (isNormalised(feature))
          list(feature.name, packRuns(preprocessor.quantiles()));
    });
    out.attributeArray("layers", [&] {
      for (const Layer &layer : layers)
        out.array([&] {
          for (const Floats &weights : layer)
            out.rawValue(listOf(weights));
        });
    });
    list("head", head);
  });
  return text + "\n";
}

size_t Policy::inputWidth() const {
  size_t width = problem->contextWidth + closingInputs;
  for (const Preprocessor &preprocessor : preprocessors)
    width += preprocessor.width();
  return width;
}

size_t Policy::firstTrialInput() const {
  return inputWidth() - closingInputs - problem->trialWidth;
}

bool Policy::usesTrial() const {
  size_t first = firstTrialInput();
  auto readsTrial = [&](ArrayRef<float> weights) {
    return any_of(weights.slice(first, problem->trialWidth), [](float each) { return each != 0; });
  };
  return readsTrial(head) || (!layers.empty() && any_of(layers.front(), readsTrial));
}

std::vector<Floats> Policy::inputsOf(const Decision &decision) const {
  std::vector<Floats> inputs;
  const double *value = decision.rows.data();
  for (int action :
       ArrayRef(decision.legal).take_back(decision.rows.size() / preprocessors.size())) {
    Floats &row = inputs.emplace_back();
    for (const Preprocessor &preprocessor : preprocessors)
      preprocessor.append(*value++, row);
    append_range(row, decision.context);
    for (float &input : row)
      input = std::clamp(input, -largestInput, largestInput);
    // Two more inputs: whether this is the last action, and the constant 1. In eviction the last
    // action means "evict nothing", which no feature says.
    row.insert(row.end(), {action == problem->actions - 1 ? 1.0F : 0.0F, 1});
  }
  return inputs;
}

std::vector<Floats> Policy::activate(const Floats &inputs) const {
  std::vector<Floats> activations{inputs};
  for (const Layer &layer : layers) {
    Floats outputs;
    outputs.reserve(layer.size() + 1);
    for (const Floats &weights : layer)
      outputs.push_back(std::max(0.0F, dot(weights, activations.back())));
    outputs.push_back(1);
    activations.push_back(std::move(outputs));
  }
  activations.back().insert(activations.back().begin(), inputs.begin(), inputs.end());
  return activations;
}

Floats Policy::scores(const Decision &decision) const {
  std::vector<Floats> rows = inputsOf(decision);
  Floats scores(decision.legal.size() - rows.size());
  for (const Floats &inputs : rows)
    scores.push_back(dot(head, activate(inputs).back()));
  return scores;
}

int Policy::choose(const Decision &decision) const {
  Floats all = scores(decision);
  return decision.legal[max_element(all) - all.begin()];
}

} // namespace phasewalk::mlgo
