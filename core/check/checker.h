// Checking that a sequence of steps keeps a program's meaning, and finding the step that does not.
//
// The result is compared with the original on inputs from outside. Then each run of steps that keep
// every function's meaning is compared with the state before it on direct calls, which reach more:
//
//   sroa, instcombine,   ipsccp,   inline, gvn
//   |--- direct ---|              |- direct -|
//   |--------------- from outside -----------|
//
// It is a test and not a proof, so a verdict says how much of the code ran. docs/checking.md tells
// the whole method.
#pragma once

#include "core/check/verdict.h"
#include "core/state/program.h"

namespace phasewalk::check {

/// Fails only if a step does.
llvm::Expected<Verdict> checkSteps(Program &program, const CheckRequest &request);

} // namespace phasewalk::check
