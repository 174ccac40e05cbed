// Catching the errors that LLVM reports through a context, which would otherwise end the process.
#pragma once

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/Error.h"

namespace llvm {
class LLVMContext;
} // namespace llvm

namespace phasewalk {

/// Runs `work`, and returns the first error that it reports to `context`. Warnings are dropped.
llvm::Error catchDiagnostics(llvm::LLVMContext &context, llvm::function_ref<void()> work);

} // namespace phasewalk
