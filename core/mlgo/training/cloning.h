// Behavioural cloning: trains a policy to choose given actions, by minimising weighted
// cross-entropy with the Adam optimiser.
//
//   The lesson is "inline" and the policy gives that a chance of 0.2, so the loss is
//   -weight * log(0.2), and the gradient raises the score of "inline".
#pragma once

#include "core/mlgo/policy.h"
#include "core/support/random.h"

namespace phasewalk::mlgo {

/// The decision's action is the one to learn, and `weight` is what getting it wrong costs.
struct Lesson {
  const Decision *decision;
  double weight = 1;
};

class Cloning {
public:
  static constexpr size_t epochs = 20;

  struct Epoch {
    double loss;
    /// The weighted share of the lessons that it got right.
    double accuracy;
  };

  Cloning(Policy start, llvm::ArrayRef<Lesson> lessons, uint64_t seed, float weightDecay = 0.02F);

  Epoch runEpoch();
  bool isDone() const { return epochsRun == epochs; }
  Policy policy() const;

private:
  struct Example {
    std::vector<Floats> rows;
    /// How many legal actions have no row of features, as "do not inline" has none. They come
    /// first.
    size_t skipped;
    /// The action to learn, as an index into the legal actions.
    size_t wanted;
    float weight;
  };
  /// What Adam keeps for one row of weights.
  struct Moments {
    Floats gradient;
    Floats mean;
    Floats square;
  };

  void centreInputs();
  Epoch addGradient(const Example &example);
  void propagate(llvm::ArrayRef<Floats> activations, float slope);
  void step(float rate);

  /// The mean of each input, which is subtracted during training. Most inputs are positive and
  /// hardly vary, so Adam would otherwise move all their weights the same way at once, and that
  /// leaves ReLU units stuck at zero.
  Floats means;
  Policy student;
  std::vector<Example> examples;
  /// Indexed by layer, with the head last, and then by row.
  std::vector<std::vector<Moments>> moments;
  Random random;
  float weightDecay;
  size_t epochsRun = 0;
  size_t steps = 0;
};

} // namespace phasewalk::mlgo
