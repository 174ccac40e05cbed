// Behavioural cloning: fitting a policy to given actions, by weighted cross-entropy and Adam.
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
    /// How many legal actions come before the first row's.
    size_t skipped;
    /// An index of the legal actions.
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

  /// The student sees each input less its mean. Most are positive and hardly vary, and Adam would
  /// move all their weights the same way at once, which silences hidden units for good.
  Floats means;
  Policy student;
  std::vector<Example> examples;
  /// For each layer and then the head, for each of its rows.
  std::vector<std::vector<Moments>> moments;
  Random random;
  float weightDecay;
  size_t epochsRun = 0;
  size_t steps = 0;
};

} // namespace phasewalk::mlgo
