// Finding the passes in shell commands that somebody pasted.
//
//   opt -S -passes=sroa a.ll | opt -gvn | llc     has the pipeline "sroa", and then the list "-gvn"
//
// Options of LLVM become `option<>` steps before the passes. One that no step can carry is refused
// by name.
#pragma once

#include "core/passes/step.h"

#include "llvm/Support/Error.h"

#include <cstdint>
#include <string>
#include <vector>

namespace phasewalk {

struct PastedPart {
  enum Kind : uint8_t {
    /// The value of `-passes=`, in which LLVM's names and nesting hold.
    Pipeline,
    /// The flags of `opt -a -b`, which name actions, or else steps as people type them.
    Flags,
    /// Not an `opt` command: another tool's, or steps that were typed next to one.
    Other,
  };
  Kind kind;
  std::string text;
};

/// The parts of the text in order, or none if it holds no `opt` command.
llvm::Expected<std::vector<PastedPart>> findOptCommands(llvm::StringRef text);

/// Whether `word`, which was given where a pass's name could stand, is an option with its dash.
bool isOptionWord(llvm::StringRef word);

/// The step for `NAME` or `NAME=VALUE`, with or without dashes. Its value is checked when it runs.
llvm::Expected<Step> readOption(llvm::StringRef word);

} // namespace phasewalk
