// Code generation opened up: each pass of the back end on one function, with the code around it.
//
//   ... CodeGen Prepare (IR), X86 DAG->DAG Instruction Selection, ... Greedy Register Allocator ...
//
// Only one function is followed, since printing all of them after each of some 150 passes would
// take many times longer than compiling them.
#pragma once

#include "core/inspect/pass_trace.h"

namespace llvm {
class Function;
} // namespace llvm

namespace phasewalk {

/// Compiles the function's module, which must be thrown away afterwards.
llvm::Expected<PassTrace> traceBackEnd(llvm::Function &function);

} // namespace phasewalk
