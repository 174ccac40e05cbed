// The rewards: each is the decrease in a cost, divided by a constant of the program.
//
// With 100 instructions at -O0 and 60 at -Oz, a step from 90 to 80 earns 10 as IrInstructionCount,
// 0.1 as IrInstructionCountNorm and 0.25 as IrInstructionCountOz.
#pragma once

#include "core/rewards/costs.h"
#include "core/spaces/space.h"

namespace phasewalk {

struct Reward {
  enum Scale : uint8_t { Plain, ByStart, ByBaseline };

  std::string name;
  std::string description;
  const Cost *cost;
  Scale scale;
  /// For ByBaseline, the baseline whose whole gain is worth a reward of 1.
  Baseline baseline = Baseline::O0;

  /// What a decrease is divided by, given the cost at the start and at `baseline`.
  double denominator(double startCost, double baselineCost) const;
  /// The range that is reported to users. Rewards are not clamped to it.
  Range range() const;
  std::optional<double> successThreshold() const;
  /// A warning for the user if the baseline gains nothing, which leaves the reward a plain
  /// decrease.
  std::optional<std::string> caveat(double startCost, double baselineCost) const;
};

constexpr llvm::StringLiteral defaultReward = "IrInstructionCountOz";

llvm::ArrayRef<Reward> allRewards();
llvm::Expected<const Reward *> findReward(llvm::StringRef name);

/// Whether two sums of rewards are the same but for rounding.
bool areClose(double a, double b);

} // namespace phasewalk
