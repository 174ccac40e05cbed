// Register allocation: LLVM's own MLEvictAdvisor computes the features, and asks us.
#pragma once

#include "core/mlgo/problem.h"

namespace phasewalk::mlgo {

/// Generates code for the program after -O3. Each function is a key, and costs its allocation
/// score.
llvm::Expected<Compilation> compileWithEvictor(Program &program, const CompileOptions &options);

} // namespace phasewalk::mlgo
