// Evolution strategies on a policy's head: try opposite nudges, and move towards those that cost
// less. The hidden layers stay as they were fitted, since a few thousand compilations can steer a
// hundred weights but not thousands.
#pragma once

#include "core/mlgo/training/cloning.h"
#include "core/mlgo/training/rollout.h"

namespace phasewalk::mlgo {

/// The size of each weight's nudge, such that together they change a small share of these
/// decisions.
std::vector<double> calibrateSteps(const Policy &policy, llvm::ArrayRef<Lesson> lessons,
                                   Random &random);

/// The estimate of one generation.
class Gradient {
public:
  /// `with` are the costs under the noise, and `against` under its opposite.
  void add(const Noise &noise, const Costs &with, const Costs &against, const Costs &usual);
  void applyTo(Policy &policy) const;

private:
  std::vector<double> sums;
  double squares = 0;
};

} // namespace phasewalk::mlgo
