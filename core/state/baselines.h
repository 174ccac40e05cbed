// The baselines: the compiler's own levels, which costs and rewards are measured against.
#pragma once

#include "core/passes/step.h"

#include <array>

namespace phasewalk {

enum class Baseline : uint8_t { O0, O3, Oz };
constexpr std::array allBaselines = {Baseline::O0, Baseline::O3, Baseline::Oz};

/// Whose levels they are: `clang<Oz>` is clang's, and `default<Oz>` is that of `opt`.
enum class LevelsOf : uint8_t { Clang, Opt };

llvm::StringRef nameOf(Baseline baseline);
/// O0 is the program as it was loaded, so it has no steps.
Sequence stepsOf(Baseline baseline, LevelsOf tool);

} // namespace phasewalk
