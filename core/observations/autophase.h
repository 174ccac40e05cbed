// The 56 features of "AutoPhase" (Huang et al., 2020): counts of blocks by their shape, of
// constants, and of common opcodes, summed over the module.
//
//   entry: br i1 %c, label %a, label %b    adds 1 to twoSuccessor, BranchCount, NumBrInst, ...
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <vector>

namespace llvm {
class Module;
} // namespace llvm

namespace phasewalk {

struct Feature {
  llvm::StringLiteral name;
  llvm::StringLiteral description;
};

llvm::ArrayRef<Feature> autophaseFeatures();

/// In the order of autophaseFeatures().
std::vector<double> countAutophase(const llvm::Module &module);

} // namespace phasewalk
