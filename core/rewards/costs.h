// The table of costs: what rewards and searches try to lower.
#pragma once

#include "core/state/subject.h"

namespace phasewalk {

/// A row gives four observations (now, and at each baseline) and four rewards.
struct Cost {
  /// Of its observation, and of the reward that is its plain decrease.
  llvm::StringLiteral name;
  /// What the other names begin with: <stem>Oz, <stem>Norm.
  llvm::StringLiteral stem;
  llvm::StringLiteral unit;
  llvm::StringLiteral description;
  llvm::Expected<Datum> (*measure)(const Subject &);
  /// If there is one: close to the cost, and faster where most functions were met before.
  llvm::Expected<double> (*estimate)(const Subject &) = nullptr;
  /// Known for every state without further work.
  bool isFree = false;
  bool isPlatformDependent = false;
  /// Its rewards turn on the program option `minsize`.
  bool needsMinsize = false;
  /// For a measured time, the observation of its noise. It has one reward, named `stem`: a share
  /// of a baseline's gain would be a ratio of two noises.
  llvm::StringLiteral noise = "";
};

llvm::ArrayRef<Cost> allCosts();
llvm::Expected<double> measureCost(const Cost &cost, const Subject &subject);

/// By the estimate of the cost that is named, or exactly if it has none.
llvm::Expected<double> estimateCost(llvm::StringRef name, const Subject &subject);

} // namespace phasewalk
