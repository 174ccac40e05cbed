// Bitcode that depends on the module alone.
//
// LLVM also writes what the module's context has met, such as the kinds of metadata that earlier
// passes asked about. So these go through text and a new context, and equal states give equal
// bytes.
#pragma once

#include "llvm/Support/Error.h"

#include <string>

namespace llvm {
class Module;
} // namespace llvm

namespace phasewalk {

/// With the order of uses, so that native tools go on from it as an episode would.
llvm::Expected<std::string> portableBitcode(const llvm::Module &module);

/// The bitcode writer's hash of the module that `ir` prints, as 40 hex digits.
llvm::Expected<std::string> moduleHash(llvm::StringRef ir);

} // namespace phasewalk
