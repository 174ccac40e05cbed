// Extra inputs for an inlining policy: what it needs to know about a call site that LLVM's 38
// features do not say.
//
// A static function with two calls and an exported one with one call both have `callee_users` 2.
// Inlining the first deletes it, and often pays. Inlining the second almost never does.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace llvm {
class CallBase;
}

namespace phasewalk::mlgo {

constexpr size_t callContextWidth = 10;

/// Saved policies have a weight for each of these, so none may change within a policy version.
std::array<double, callContextWidth> callContext(const llvm::CallBase &call, int64_t costEstimate,
                                                 int64_t callerInstructions);

} // namespace phasewalk::mlgo
