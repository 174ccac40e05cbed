#include "core/state/baselines.h"

#include "llvm/ADT/Twine.h"

using namespace llvm;

namespace phasewalk {

StringRef nameOf(Baseline baseline) {
  static constexpr StringLiteral names[] = {"O0", "O3", "Oz"};
  return names[static_cast<size_t>(baseline)];
}

Sequence stepsOf(Baseline baseline, LevelsOf tool) {
  if (baseline == Baseline::O0)
    return {};
  return {((tool == LevelsOf::Clang ? "clang<" : "default<") + nameOf(baseline) + ">").str()};
}

} // namespace phasewalk
