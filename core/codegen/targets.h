// The back ends that are built in: WebAssembly and X86.
#pragma once

#include "llvm/Support/CodeGen.h"

#include <memory>
#include <optional>

namespace llvm {
class StringRef;
class TargetMachine;
} // namespace llvm

namespace phasewalk {

/// The machine that `opt` and `llc` would make for the triple, or null if it has no back end here.
std::unique_ptr<llvm::TargetMachine>
createTargetMachine(llvm::StringRef triple,
                    llvm::CodeGenOptLevel level = llvm::CodeGenOptLevel::None,
                    std::optional<llvm::Reloc::Model> relocation = std::nullopt);

/// The WebAssembly back end keeps one of its settings in a global, which X86 and the inliner's cost
/// model also read. Call this before running passes, so that no earlier program affects them.
void selectBackEnd(llvm::StringRef triple);

} // namespace phasewalk
