// Inlining for size: LLVM's own MLInlineAdvisor computes the features, and asks us.
#pragma once

#include "core/mlgo/problem.h"

namespace llvm {
class CallBase;
} // namespace llvm

namespace phasewalk::mlgo {

/// Runs -Oz and generates code. The one key, "default", costs the object file's text size.
llvm::Expected<Compilation> compileWithInliner(Program &program, const CompileOptions &options);

/// It is built in, where other policies are assets, because any step may be `ml-inline`.
constexpr llvm::StringLiteral builtInInliner = "inlining-2.policy";
llvm::StringRef builtInInlinerText();

/// The call graph and the two functions, as they are now.
CallSiteScene callSiteScene(const llvm::CallBase &call);

} // namespace phasewalk::mlgo
