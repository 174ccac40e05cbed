// The order in which `module-inline` takes calls: the smallest callee first.
//
// LLVM keeps the calls in a standard heap, so equal ones come out in an order that depends on the
// C++ library, and WebAssembly's differs from that of `opt` on Linux. This order breaks ties as the
// latter does, in every build.
#pragma once

#include "llvm/IR/PassManager.h"

namespace phasewalk {

void registerInlineOrder(llvm::ModuleAnalysisManager &analyses);

} // namespace phasewalk
