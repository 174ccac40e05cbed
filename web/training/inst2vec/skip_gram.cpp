#include "web/training/inst2vec/skip_gram.h"

#include "llvm/Support/FormatVariadic.h"

#include <cmath>

using namespace llvm;

namespace phasewalk::inst2vec {
namespace {

constexpr unsigned epochs = 15;
constexpr unsigned negativesPerPair = 5;
constexpr float firstRate = 0.05F;

void addScaled(Embedding &to, float scale, const Embedding &from) {
  for (size_t i = 0; i < width; ++i)
    to[i] += scale * from[i];
}

/// Loads and stores make up most of any program. Repeating a pair by the square root of its count
/// leaves time for the rest.
std::vector<std::pair<uint32_t, uint32_t>> examplesOf(const Contexts &contexts) {
  std::vector<std::pair<uint32_t, uint32_t>> examples;
  for (auto [pair, count] : contexts.pairs)
    examples.insert(examples.end(), std::lround(std::sqrt(count)), pair);
  return examples;
}

} // namespace

float dot(const Embedding &a, const Embedding &b) {
  // Separate sums let the compiler use vector instructions without reordering additions.
  std::array<float, 8> sums = {};
  for (size_t i = 0; i < width; i += sums.size())
    for (size_t lane = 0; lane < sums.size(); ++lane)
      sums[lane] += a[i + lane] * b[i + lane];
  return std::accumulate(sums.begin(), sums.end(), 0.0F);
}

std::vector<Embedding> randomEmbeddings(size_t count, Random &random) {
  std::vector<Embedding> embeddings(count);
  for (Embedding &embedding : embeddings)
    for (float &element : embedding)
      element = static_cast<float>((random.uniform() - 0.5) / width);
  return embeddings;
}

std::vector<Embedding> trainSkipGram(const Contexts &contexts) {
  Random random(2);
  std::vector<Embedding> embeddings = randomEmbeddings(contexts.vocabulary.size(), random);
  std::vector<Embedding> asContext(embeddings.size(), Embedding{});
  std::vector<std::pair<uint32_t, uint32_t>> examples = examplesOf(contexts);

  for (unsigned epoch = 0; epoch < epochs; ++epoch) {
    float rate = firstRate * static_cast<float>(epochs - epoch) / epochs;
    double error = 0;
    for (size_t i = 0; i < examples.size(); ++i) {
      std::swap(examples[i], examples[i + random.below(examples.size() - i)]);
      auto [entry, near] = examples[i];
      Embedding change = {};
      auto learn = [&](uint32_t context, float truth) {
        float miss = truth - (1 / (1 + std::exp(-dot(embeddings[entry], asContext[context]))));
        addScaled(change, rate * miss, asContext[context]);
        addScaled(asContext[context], rate * miss, embeddings[entry]);
        error += miss * miss;
      };
      learn(near, 1);
      for (unsigned negative = 0; negative < negativesPerPair; ++negative)
        learn(random.pick(examples).second, 0);
      addScaled(embeddings[entry], 1, change);
    }
    errs() << formatv("epoch {0} of {1}: {2} pairs, squared error {3:f4}\n", epoch + 1, epochs,
                      examples.size(), error / static_cast<double>(examples.size()));
  }
  return embeddings;
}

} // namespace phasewalk::inst2vec
