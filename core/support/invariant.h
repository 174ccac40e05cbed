// Assertions for the invariants of docs/architecture.md. They are on in the native builds.
//
// `assert` cannot serve, because LLVM's headers must be compiled with NDEBUG, as its libraries
// were.
#pragma once

#include "llvm/Support/ErrorHandling.h"

namespace phasewalk {

#ifdef PHASEWALK_ASSERTIONS
/// Some assertions hash a whole module, so a run that is being timed turns them off.
inline bool assertsInvariants = true;
#else
constexpr bool assertsInvariants = false;
#endif

} // namespace phasewalk

/// Ends the process, quoting `rule`, unless the condition holds.
#define INVARIANT(condition, rule)                                                                 \
  (!phasewalk::assertsInvariants || (condition)                                                    \
       ? void()                                                                                    \
       : llvm::report_fatal_error("An invariant of Phasewalk is broken: " rule))
