// Finding the passes in shell commands that somebody pasted.
//
//   opt -S -passes=sroa a.ll | opt -gvn | llc     has the pipeline "sroa", and then the list "-gvn"
//
// An option that could change the code is refused by name, since no step would carry it.
#pragma once

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <cstdint>
#include <string>
#include <vector>

namespace phasewalk {

struct PastedPart {
  enum Kind : uint8_t {
    /// The value of `-passes=`, in which LLVM's names and nesting hold.
    Pipeline,
    /// The flags of `opt -a -b`, which name actions.
    Flags,
    /// Not an `opt` command: another tool's, or steps that were typed next to one.
    Other,
  };
  Kind kind;
  std::string text;
};

/// The parts of the text in order, or none if it holds no `opt` command.
llvm::Expected<std::vector<PastedPart>> findOptCommands(llvm::StringRef text);

/// The error for an option of LLVM's, which no step can carry.
llvm::Error refuseOption(llvm::StringRef word);

/// Fails if `word`, which was given where a pass's name could stand, has the form of an option.
llvm::Error refuseIfOption(llvm::StringRef word);

} // namespace phasewalk
