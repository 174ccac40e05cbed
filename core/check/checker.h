// Checking that a sequence of steps keeps a program's meaning, and finding the step that does not.
//
// First the final state is compared with the original, on inputs that a caller outside the module
// could give. Most passes also keep the meaning of each function on its own. Across a run of such
// steps, internal functions can be called directly as well, which reaches more of the code:
//
//   sroa, instcombine,   ipsccp,   inline, gvn
//   |--- direct ---|              |- direct -|
//   |--------------- from outside -----------|
//
// The check is a test and not a proof, so a verdict says how much of the code ran. If two states
// differ, a binary search over the steps between them finds the one to blame. docs/checking.md
// describes the whole method.
#pragma once

#include "core/check/verdict.h"
#include "core/state/program.h"

namespace phasewalk::check {

/// Returns an error only if a step cannot be run. A step that changes the program's meaning gives a
/// failed verdict instead.
llvm::Expected<Verdict> checkSteps(Program &program, const CheckRequest &request);

class TestSuite;
/// The inputs that the checks of this program use. They are made when they are first asked for.
llvm::Expected<TestSuite *> suiteOf(Program &program);

struct ReachRequest {
  Sequence steps;
  MESSAGE_FIELDS(ReachRequest, steps)
};

/// The functions that the check runs in the state after the steps. A further pass that clang never
/// runs can find evidence only in those.
llvm::Expected<std::vector<std::string>> listRunFunctions(Program &program,
                                                          const ReachRequest &request);

} // namespace phasewalk::check
