// Evolution strategies on a policy's head (its output weights). It compiles with a random nudge
// added to the weights and again with the nudge subtracted, and moves towards whichever cost less:
//
//   head + nudge gives 980 bytes and head - nudge gives 1,000, so the head moves along +nudge.
//
// The hidden layers stay as they were fitted, since a few thousand compilations can steer a hundred
// weights but not thousands.
#pragma once

#include "core/mlgo/training/cloning.h"
#include "core/mlgo/training/rollout.h"

namespace phasewalk::mlgo {

/// Chooses the size of each weight's nudge, so that a nudge of all the weights changes about a
/// tenth of these decisions.
std::vector<double> calibrateSteps(const Policy &policy, llvm::ArrayRef<Lesson> lessons,
                                   Random &random);

/// One generation's estimate of the direction in which the head should move.
class Gradient {
public:
  /// `with` are the costs with the noise added and `against` with it subtracted. Both are scored
  /// against the `usual` costs.
  void add(const Noise &noise, const Costs &with, const Costs &against, const Costs &usual);
  void applyTo(Policy &policy) const;

private:
  std::vector<double> sums;
  double squares = 0;
};

} // namespace phasewalk::mlgo
