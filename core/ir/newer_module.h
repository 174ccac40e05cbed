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

/// Rewrites each newer intrinsic in LLVM 19's terms and adds its name to `changed`. Fails, naming
/// the intrinsic, if there is no way to.
llvm::Error lowerNewerIntrinsics(llvm::Module &module, std::set<std::string> &changed);

/// Replaces values of string attributes that LLVM 19's verifier rejects, and adds them to
/// `changed`.
void respellAttributes(llvm::Module &module, std::set<std::string> &changed);

/// Removes the processors and features that LLVM 19's back end lacks, and adds them to `changed`.
void dropUnknownFeatures(llvm::Module &module, std::set<std::string> &changed);

} // namespace phasewalk
