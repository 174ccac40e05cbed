// Where a WebAssembly program starts.
#pragma once

#include <optional>
#include <string>

namespace llvm {
class Function;
class Module;
} // namespace llvm

namespace phasewalk {

/// The exported `main`, under whichever name the target gives it, or null.
const llvm::Function *findMain(const llvm::Module &module);

/// A sentence for the user, if the module alone shows that it cannot be run.
std::optional<std::string> whyNotRunnable(const llvm::Module &module);

/// Gives `main` the name that the C library calls. IR that was written by hand lacks it.
void addEntryPoint(llvm::Module &module);

} // namespace phasewalk
