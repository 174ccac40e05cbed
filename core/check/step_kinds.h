// What the checker needs to know about a step before it looks at any code.
#pragma once

#include "core/passes/step.h"

namespace phasewalk::check {

/// Whether the step keeps the meaning of each function for all arguments and all values of internal
/// variables. `ipsccp` does not: it builds in the constant that every caller passes.
bool keepsEachFunction(const Step &step);

/// Whether clang runs all the passes of the step, at some level. Those have compiled most of the
/// world's code, and the rest have not. An option that adds one of the rest to a pipeline counts as
/// that pass.
bool isRunByClang(const Step &step);

} // namespace phasewalk::check
