// InstCount: three totals, then how many instructions have each of LLVM's 67 opcodes.
//
//   define void @f() { ret void }    is 1 in TotalInsts, TotalBlocks, TotalFuncs and Ret
#pragma once

#include "core/observations/feature.h"

#include "llvm/ADT/ArrayRef.h"

#include <vector>

namespace llvm {
class Module;
} // namespace llvm

namespace phasewalk {

llvm::ArrayRef<Feature> instCountFeatures();

/// In the order of instCountFeatures().
std::vector<double> countInstructions(const llvm::Module &module);

/// Each count but the first, as a share of the first.
std::vector<double> densitiesOf(llvm::ArrayRef<double> counts);

} // namespace phasewalk
