#include "core/mlgo/training/cloning.h"

#include <cmath>

using namespace llvm;

namespace phasewalk::mlgo {
namespace {

constexpr size_t batchSize = 32;
/// An epoch repeats its examples until it has seen this many, or a small program would be left half
/// learnt.
constexpr size_t leastPerEpoch = 1000;
constexpr float firstRate = 0.01F;

void addScaled(Floats &sums, ArrayRef<float> terms, float factor) {
  float *sum = sums.data();
  for (float term : terms)
    *sum++ += factor * term;
}

/// Adjusts the biases so that the policy gives the same scores once `factor` times `offsets` has
/// been subtracted from its inputs.
void shiftInputs(Policy &policy, ArrayRef<float> offsets, float factor) {
  auto shift = [&](Floats &weights) {
    weights[offsets.size() - 1] += factor * dot(offsets, weights);
  };
  for_each(policy.layers.front(), shift);
  shift(policy.head);
}

} // namespace

Cloning::Cloning(Policy start, ArrayRef<Lesson> lessons, uint64_t seed, float weightDecay)
    : student(std::move(start)), random(seed), weightDecay(weightDecay) {
  double meanWeight = 0;
  for (const Lesson &lesson : lessons)
    meanWeight += lesson.weight / static_cast<double>(lessons.size());
  for (auto [decision, weight] : lessons) {
    std::vector<Floats> rows = student.inputsOf(*decision);
    size_t skipped = decision->legal.size() - rows.size();
    size_t wanted = find(decision->legal, decision->action) - decision->legal.begin();
    examples.push_back({std::move(rows), skipped, wanted, static_cast<float>(weight / meanWeight)});
  }

  centreInputs();

  auto zeros = [](const Floats &row) {
    return Moments{Floats(row.size()), Floats(row.size()), Floats(row.size())};
  };
  for (const Policy::Layer &layer : student.layers)
    append_range(moments.emplace_back(), map_range(layer, zeros));
  moments.push_back({zeros(student.head)});
}

void Cloning::centreInputs() {
  means.resize(examples.front().rows.front().size());
  for (const Example &example : examples)
    for (const Floats &row : example.rows)
      addScaled(means, row, 1 / static_cast<float>(examples.size() * example.rows.size()));
  // The last input is the constant.
  means.back() = 0;
  for (Example &example : examples)
    for (Floats &row : example.rows)
      addScaled(row, means, -1);
  shiftInputs(student, means, 1);
}

Policy Cloning::policy() const {
  Policy policy = student;
  shiftInputs(policy, means, -1);
  return policy;
}

/// Backpropagation. `slope` is the derivative of the loss with respect to the score that these
/// activations gave.
void Cloning::propagate(ArrayRef<Floats> activations, float slope) {
  addScaled(moments.back().front().gradient, activations.back(), slope);
  size_t inputs = activations.front().size();
  Floats slopes(student.head.size() - inputs);
  addScaled(slopes, ArrayRef(student.head).drop_front(inputs), slope);

  ArrayRef<float> outputs = ArrayRef(activations.back()).drop_front(inputs);
  for (size_t layer = student.layers.size(); layer-- > 0;) {
    Floats earlier(activations[layer].size());
    for (auto [unit, weights] : enumerate(student.layers[layer])) {
      if (outputs[unit] <= 0)
        continue;
      addScaled(moments[layer][unit].gradient, activations[layer], slopes[unit]);
      if (layer > 0)
        addScaled(earlier, weights, slopes[unit]);
    }
    slopes = std::move(earlier);
    outputs = activations[layer];
  }
}

Cloning::Epoch Cloning::addGradient(const Example &example) {
  std::vector<std::vector<Floats>> activations;
  Floats scores(example.skipped);
  for (const Floats &row : example.rows)
    scores.push_back(dot(student.head, activations.emplace_back(student.activate(row)).back()));
  Floats chances = softmax(scores);

  constexpr float negligible = 1e-4F;
  for (size_t action = example.skipped; action < scores.size(); ++action) {
    float slope = example.weight * (chances[action] - (action == example.wanted ? 1.0F : 0.0F));
    if (std::abs(slope) > negligible)
      propagate(activations[action - example.skipped], slope);
  }
  bool isRight = &*max_element(scores) == &scores[example.wanted];
  return {-example.weight * std::log(std::max(chances[example.wanted], 1e-30F)),
          isRight ? example.weight : 0};
}

void Cloning::step(float rate) {
  constexpr float meanKept = 0.9F;
  constexpr float squareKept = 0.999F;
  auto count = static_cast<float>(++steps);
  float unbiased = std::sqrt(1 - std::pow(squareKept, count)) / (1 - std::pow(meanKept, count));
  auto update = [&](Floats &weights, Moments &kept) {
    for (size_t at = 0; at < weights.size(); ++at) {
      // The tiny term keeps an idle weight's moments from decaying into slow denormals.
      float gradient = (std::exchange(kept.gradient[at], 0) / batchSize) + 1e-15F;
      kept.mean[at] += (1 - meanKept) * (gradient - kept.mean[at]);
      kept.square[at] += (1 - squareKept) * ((gradient * gradient) - kept.square[at]);
      weights[at] -= rate * ((unbiased * kept.mean[at] / (std::sqrt(kept.square[at]) + 1e-8F)) +
                             (weightDecay * weights[at]));
    }
  };
  for (auto [layer, rows] : zip(student.layers, moments))
    for (auto [weights, kept] : zip(layer, rows))
      update(weights, kept);
  update(student.head, moments.back().front());
}

Cloning::Epoch Cloning::runEpoch() {
  float rate = firstRate * static_cast<float>(epochs - epochsRun++) / epochs;
  Epoch sum{};
  double weight = 0;
  for (size_t seen = 0; seen < leastPerEpoch;) {
    for (size_t left = examples.size(); left > 1; --left)
      std::swap(examples[left - 1], examples[random.below(left)]);
    for (const Example &example : examples) {
      Epoch one = addGradient(example);
      sum = {sum.loss + one.loss, sum.accuracy + one.accuracy};
      weight += example.weight;
      if (++seen % batchSize == 0)
        step(rate);
    }
  }
  return {sum.loss / weight, sum.accuracy / weight};
}

} // namespace phasewalk::mlgo
