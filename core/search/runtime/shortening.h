// Shortening a sequence while something about it still holds, such as its reward.
//
//   [dce, sroa, dce, instcombine]  becomes  [sroa, instcombine]
#pragma once

#include "core/search/runtime/search_context.h"
#include "core/support/random.h"

namespace phasewalk {

enum class Verdict : uint8_t { Holds, Fails, OutOfTime };
using Predicate = std::function<Task<Verdict>(Sequence)>;

struct Minimiser {
  llvm::StringLiteral name;
  /// Returns the last sequence for which `test` held. It must hold for `steps`.
  Task<Sequence> (*run)(Sequence steps, Predicate test, Random &random);
};

llvm::ArrayRef<Minimiser> allMinimisers();

/// One sweep from the last step to the first. When time is short, it tries the cheapest cuts first.
Task<Sequence> sweepBackwards(Sequence steps, Predicate test);

/// Holds for a sequence that is as good as the search's best is now, and then makes it the best.
Predicate keepsReward(SearchContext &search, int worker = Scheduler::anyWorker);
/// The same, but a gain that is made on the way must be kept too.
Predicate keepsBest(SearchContext &search, int worker = Scheduler::anyWorker);

} // namespace phasewalk
