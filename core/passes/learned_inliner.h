// The learned inliner as a pass. Every pipeline is parsed in this folder, so it is declared here.
// It is defined with the rest of the inlining problem, in core/mlgo/inlining.cpp.
#pragma once

namespace llvm {
class PassBuilder;
}

namespace phasewalk::mlgo {

/// Teaches the builder `ml-inline` and `ml-inline<Oz>`: scc-oz-module-inliner and default<Oz>, with
/// the built-in policy in place of the heuristic.
void registerLearnedInliner(llvm::PassBuilder &builder);

} // namespace phasewalk::mlgo
