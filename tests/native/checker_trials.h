// Trials of the checker itself, which the product has no use for.
#pragma once

#include "core/module/live_module.h"

#include "llvm/Support/JSON.h"

namespace phasewalk {

/// Runs `main` in the interpreter: {returned, reason, output, exitCode, unknownCalls, operations}.
llvm::Expected<llvm::json::Value> interpretMain(const Snapshot &program);

/// Puts one fault at a time into the program as it is after `sroa`, in a block drawn from all of
/// them, and compares the two as the checker would: {blocks, blocksWithRoom, faults: [{kind, ran,
/// caught, place}]}.
llvm::Expected<llvm::json::Value> seedFaults(const Snapshot &program, uint64_t count,
                                             uint64_t seed);

} // namespace phasewalk
