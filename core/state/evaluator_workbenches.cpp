#include "core/state/evaluator_workbenches.h"

#include "core/support/error.h"

using namespace llvm;

namespace phasewalk {

Expected<Workbench *> EvaluatorWorkbenches::workbenchFor(State &state, StringRef work) {
  auto found = find_if(workbenches, [&](const auto &entry) { return entry.first == state.key; });
  if (found == workbenches.end()) {
    TRY_SET(LiveModule module, states.copyOf(state));
    workbenches.emplace_front(std::piecewise_construct, std::tuple(state.key),
                              std::forward_as_tuple(std::move(module), state, states.passRunner()));
  } else {
    workbenches.splice(workbenches.begin(), workbenches, found);
  }
  if (listener)
    listener(work);
  return &workbenches.front().second;
}

size_t EvaluatorWorkbenches::memory() const {
  size_t bytes = 0;
  for (const auto &[key, workbench] : workbenches)
    bytes += workbench.memory();
  return bytes;
}

void EvaluatorWorkbenches::trim() {
  for (size_t bytes = memory(); bytes > StateCache::defaultBudget; workbenches.pop_back())
    bytes -= workbenches.back().second.memory();
}

} // namespace phasewalk
