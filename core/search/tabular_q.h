// Tabular Q-learning on one program. A situation is a few Autophase features and the step number.
// After each step, the entry for its situation and action moves towards what the step showed:
//
//   Q = (1 - learningRate) Q + learningRate (reward + discount V), V being the next situation's
//   value
#pragma once

#include "core/search/search_context.h"

namespace phasewalk {

constexpr llvm::StringLiteral tabularQActions =
    "break-crit-edges,early-cse-memssa,gvn-hoist,gvn,instcombine,instsimplify,jump-threading,"
    "loop-reduce,loop-rotate,loop-versioning,mem2reg,newgvn,reg2mem,simplifycfg,sroa";

std::vector<OptionSpec> tabularQOptions();
MakeAlgorithm makeTabularQ;

} // namespace phasewalk
