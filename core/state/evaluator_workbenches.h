// The workbenches (functions/workbench.h) that one evaluator has set up for a program. They hold
// the bodies themselves, of which the coordinator knows only hashes. They are only a cache.
#pragma once

#include "core/state/functions/workbench.h"
#include "core/state/state_cache.h"

#include <list>

namespace phasewalk {

class EvaluatorWorkbenches {
public:
  explicit EvaluatorWorkbenches(StateCache &states) : states(states) {}

  /// Valid until `trim`.
  llvm::Expected<Workbench *> workbenchFor(State &state);

  void trim();
  size_t memory() const;

private:
  StateCache &states;
  /// By their state's key, the most recently used first.
  std::list<std::pair<Hash, Workbench>> workbenches;
};

} // namespace phasewalk
