// The table of costs: what rewards and searches try to lower.
#pragma once

#include "core/state/baselines.h"
#include "core/state/subject.h"

namespace phasewalk {

/// A row gives four observations (now, and at each baseline) and four rewards.
struct Cost {
  /// The name of its observation, and of the reward that is its plain decrease.
  llvm::StringLiteral name;
  /// What the names of its other observations and rewards begin with: <stem>Oz, <stem>Norm.
  llvm::StringLiteral stem;
  llvm::StringLiteral unit;
  llvm::StringLiteral description;
  llvm::Expected<Datum> (*measure)(const Subject &);
  /// An optional estimate of the cost, which is faster where most functions were seen before.
  llvm::Expected<double> (*estimate)(const Subject &) = nullptr;
  /// Whether every state knows this cost already, so that measuring it takes no work.
  bool isFree = false;
  /// It is nearly a sum over the functions, so a sample of them can stand for the program.
  bool addsUp = false;
  bool isPlatformDependent = false;
  /// Its rewards turn on the program option `minsize`.
  bool needsMinsize = false;
  /// For a measured time, the name of the observation that gives its noise. Such a cost has only
  /// one reward, named `stem`, since a share of a baseline's gain would be a ratio of two noisy
  /// numbers.
  llvm::StringLiteral noise = "";
  /// For a program that came as IR, its baselines are those of `opt`, as published results on
  /// phase ordering have them. All other baselines are clang's.
  bool comparesIrWithOpt = false;

  Sequence baselineSteps(Baseline baseline, bool isIr) const {
    return stepsOf(baseline, isIr && comparesIrWithOpt ? LevelsOf::Opt : LevelsOf::Clang);
  }
};

llvm::ArrayRef<Cost> allCosts();
/// The negative of a reward that the user computes in JavaScript. Only searches have it, and the
/// engine opens the program under another id for each such reward.
const Cost &ownCost();
/// One of allCosts, or ownCost.
llvm::Expected<const Cost *> findCost(llvm::StringRef name);
llvm::Expected<double> measureCost(const Cost &cost, const Subject &subject);
/// The cost of the subject's program at a baseline.
llvm::Expected<Datum> measureBaseline(const Cost &cost, Baseline baseline, const Subject &subject);

/// Estimates the named cost, or measures it exactly if it has no estimate.
llvm::Expected<double> estimateCost(llvm::StringRef name, const Subject &subject);

} // namespace phasewalk
