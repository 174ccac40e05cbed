// Bitcode that depends on the module alone.
//
// LLVM's writer also records what the module's context has seen, such as the kinds of metadata that
// earlier passes asked about. So these functions print the module and parse it into a new context
// first, and equal states then give equal bytes.
#pragma once

#include "llvm/Support/Error.h"

#include <string>

namespace llvm {
class Module;
} // namespace llvm

namespace phasewalk {

/// Keeps the order of uses, so that native tools optimise the bitcode just as an episode would.
llvm::Expected<std::string> portableBitcode(const llvm::Module &module);

/// The bitcode writer's hash of the module that `ir` prints, as 40 hex digits.
llvm::Expected<std::string> moduleHash(llvm::StringRef ir);

} // namespace phasewalk
