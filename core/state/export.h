// Taking a sequence to a native LLVM.
#pragma once

#include "core/state/program.h"

namespace phasewalk {

struct ExportedLine {
  /// Text for `opt -passes=`, unless there is a step that only Phasewalk knows.
  std::optional<std::string> pipeline;
  /// Running it from the start in a new context gave the expected code.
  bool verified = false;
  MESSAGE_FIELDS(VerifiedLine, pipeline, verified)
};

struct ExportRequest {
  Sequence steps;
  /// The fingerprint of the state that the steps reach.
  Hash expected;
  bool tryShortForm = true;
  static constexpr bool needsFreshInstance = true;
  MESSAGE_FIELDS(ExportRequest, steps, expected, tryShortForm)
};

/// The short form if it gives the `expected` fingerprint, and otherwise the exact form.
ExportedLine exportSequence(Program &program, llvm::ArrayRef<Step> steps, Hash expected,
                            bool tryShortForm = true);

/// The word as a POSIX shell must be given it.
std::string quoteForShell(llvm::StringRef word);

/// A command that a shell takes as it is: `opt` if the steps have a pipeline, or else `phasewalk
/// emit`.
std::string commandFor(llvm::ArrayRef<Step> steps, const ExportedLine &line, llvm::StringRef input);

/// The command as CompilerGym writes it, which LLVM 19's `opt` no longer takes.
std::string compilerGymCommand(llvm::ArrayRef<Step> steps);

} // namespace phasewalk
