// The workbenches (functions/workbench.h) that one evaluator has set up for a program. They hold
// the bodies themselves, of which the coordinator knows only hashes. They are only a cache.
#pragma once

#include "core/state/functions/workbench.h"
#include "core/state/state_cache.h"

#include <list>

namespace phasewalk {

class EvaluatorWorkbenches {
public:
  EvaluatorWorkbenches(StateCache &states, WorkListener listener)
      : states(states), listener(std::move(listener)) {}

  /// Valid until `trim`. `work` names what will be run on it, for the listener.
  llvm::Expected<Workbench *> workbenchFor(State &state, llvm::StringRef work);

  void trim();
  size_t memory() const;

private:
  StateCache &states;
  WorkListener listener;
  /// By their state's key, the most recently used first.
  std::list<std::pair<Hash, Workbench>> workbenches;
};

} // namespace phasewalk
