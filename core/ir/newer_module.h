// What LLVM 19 parses from newer IR but does not know: intrinsics, processors and their features.
//
//   call double @llvm.atan2.f64(double %y, double %x)   becomes   call double @atan2(...)
//
// An unknown intrinsic would otherwise pass every tool in silence, and then fail to link.
#pragma once

#include "llvm/Support/Error.h"

#include <set>
#include <string>

namespace llvm {
class Module;
} // namespace llvm

namespace phasewalk {

/// Says each newer intrinsic in LLVM 19's terms and adds its name to `changed`, or fails naming it.
llvm::Error lowerNewerIntrinsics(llvm::Module &module, std::set<std::string> &changed);

/// Gives string attributes the values that LLVM 19's verifier takes, and adds the old to `changed`.
void respellAttributes(llvm::Module &module, std::set<std::string> &changed);

/// Removes the processors and features that LLVM 19's back end lacks, and adds them to `changed`.
void dropUnknownFeatures(llvm::Module &module, std::set<std::string> &changed);

} // namespace phasewalk
