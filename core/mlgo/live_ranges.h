// The live ranges of an eviction decision, instruction by instruction.
#pragma once

#include "core/llvm_compat/eviction_hook.h"
#include "core/mlgo/problem.h"

namespace phasewalk::mlgo {

/// As machine IR writes it: %12.
std::string nameOf(const llvm::LiveInterval &range);

/// For each candidate, the first instructions that name its ranges, in the function's order.
std::vector<std::vector<UseDef>> useDefsOf(const compat::Allocation &allocation,
                                           llvm::ArrayRef<compat::EvictionCandidate> candidates);

EvictionScene evictionScene(const compat::EvictionQuestion &question);

} // namespace phasewalk::mlgo
