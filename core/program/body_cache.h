// The workbenches of one program. Like the states, they are only a cache.
#pragma once

#include "core/program/state_cache.h"
#include "core/program/workbench.h"

#include <list>

namespace phasewalk {

class BodyCache {
public:
  BodyCache(StateCache &states, WorkListener listener)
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
