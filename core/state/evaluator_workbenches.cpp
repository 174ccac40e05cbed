#include "core/state/evaluator_workbenches.h"

#include "core/support/error.h"

using namespace llvm;

namespace phasewalk {

Expected<Workbench *> EvaluatorWorkbenches::workbenchFor(State &state) {
  auto found = find_if(workbenches, [&](const auto &entry) { return entry.first == state.key; });
  if (found == workbenches.end()) {
    TRY_SET(LiveModule module, states.copyOf(state));
    workbenches.emplace_front(std::piecewise_construct, std::tuple(state.key),
                              std::forward_as_tuple(std::move(module), state, states.passRunner()));
  } else {
    workbenches.splice(workbenches.begin(), workbenches, found);
  }
  return &workbenches.front().second;
}

size_t EvaluatorWorkbenches::memory() const {
  size_t bytes = 0;
  for (const auto &[key, workbench] : workbenches)
    bytes += workbench.memory();
  return bytes;
}

void EvaluatorWorkbenches::trim() {
  constexpr size_t budget = StateCache::defaultBudget;
  size_t bytes = memory();
  for (; bytes > budget && workbenches.size() > 1; workbenches.pop_back())
    bytes -= workbenches.back().second.memory();
  if (bytes > budget)
    workbenches.front().second.shrinkTo(budget);
  if (memory() > budget)
    workbenches.clear();
}

} // namespace phasewalk
