// Rewriting the IR of LLVM 20 and later so that LLVM 19 reads it.
//
//   declare i32 @puts(ptr captures(none))   becomes   declare i32 @puts(ptr nocapture)
//
// A rewrite may only weaken what the IR claims, so the program means the same. Names, strings and
// comments are never touched, and every line keeps its number.
#pragma once

#include "llvm/ADT/StringRef.h"

#include <set>
#include <string>

namespace llvm {
class Module;
} // namespace llvm

namespace phasewalk {

/// Returns the rewritten text, and adds the spellings that it changed to `changed`.
std::string rewriteNewerIr(llvm::StringRef text, std::set<std::string> &changed);

/// Removes the target features that LLVM 19's back end lacks, and adds them to `changed`.
void dropUnknownFeatures(llvm::Module &module, std::set<std::string> &changed);

} // namespace phasewalk
