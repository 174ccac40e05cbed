// The 56 features of "AutoPhase" (Huang et al., 2020): counts of blocks by their shape, of
// constants, and of common opcodes, summed over the module.
//
//   entry: br i1 %c, label %a, label %b    adds 1 to twoSuccessor, BranchCount, NumBrInst, ...
#pragma once

#include "core/observations/feature.h"

#include "llvm/ADT/ArrayRef.h"

#include <vector>

namespace llvm {
class Function;
class Module;
} // namespace llvm

namespace phasewalk {

llvm::ArrayRef<Feature> autophaseFeatures();

/// In the order of autophaseFeatures().
std::vector<double> countAutophase(const llvm::Module &module);
/// What one function adds to its module's counts.
std::vector<double> countFunctionAutophase(const llvm::Function &function);

} // namespace phasewalk
