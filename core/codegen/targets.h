// The targets, whose rows are in targets.def, and their back ends.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/CodeGen.h"
#include "llvm/Support/Error.h"

#include <memory>
#include <optional>

namespace llvm {
class TargetMachine;
} // namespace llvm

namespace phasewalk {

struct TargetRow {
  enum Trait : uint8_t {
    Plain = 0,
    /// A function's size does not depend on the others, so an object's size can be estimated from
    /// its parts. That is not so where the back end moves common code into new functions.
    SizesAddUp = 1 << 0,
    /// Clang takes the processor's name in -march, and not in -mcpu.
    CpuIsArch = 1 << 1,
  };

  llvm::StringLiteral name;
  llvm::StringLiteral backEnd;
  llvm::StringLiteral triple;
  llvm::StringLiteral library;
  unsigned traits;
  llvm::StringLiteral flags;
  llvm::StringLiteral description;

  bool has(Trait trait) const { return (traits & trait) != 0; }
};

llvm::ArrayRef<TargetRow> allTargets();

/// The target with the triple's architecture, or else one with the same back end, as for i686 or
/// armv7. Null if Phasewalk has no back end for it.
const TargetRow *targetFor(llvm::StringRef triple);

/// The targets' names as a list in words, for messages.
std::string describeTargets();

/// Ends with NeedsBackEnd if the triple's back end is in another of the build's modules.
llvm::Error requireBackEnd(llvm::StringRef triple);

/// It is defined in back_ends.cpp, for each executable.
void registerBackEnds();

/// The machine that `opt` and `llc` would make for the triple, or null if it has no back end here.
std::unique_ptr<llvm::TargetMachine>
createTargetMachine(llvm::StringRef triple,
                    llvm::CodeGenOptLevel level = llvm::CodeGenOptLevel::None,
                    std::optional<llvm::Reloc::Model> relocation = std::nullopt);

/// The WebAssembly back end keeps one of its settings in a global, which other back ends and the
/// inliner's cost model also read. Call this before running passes, so that no earlier program
/// affects them.
void selectBackEnd(llvm::StringRef triple);

} // namespace phasewalk
