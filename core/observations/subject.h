// What an observation looks at: one state of one program.
#pragma once

#include "core/program/program.h"

namespace phasewalk {

/// Data that is too large to build in and is sent on first use, by name.
using Assets = llvm::StringMap<std::string>;

struct Subject {
  Program &program;
  State &state;
  const Assets &assets;
  /// The steps that led here, where the caller has sent them.
  std::optional<llvm::ArrayRef<Step>> knownSteps = std::nullopt;

  llvm::Expected<const llvm::Module *> module() const { return program.states().moduleOf(state); }
  /// Fails with NeedsSteps if they were not sent.
  llvm::Expected<llvm::ArrayRef<Step>> steps() const;
  /// Fails with NeedsAsset if it was not sent.
  llvm::Expected<llvm::StringRef> asset(llvm::StringRef name) const;
  llvm::Expected<Subject> atBaseline(Baseline baseline) const;

  /// Another observation of this state, so that one can be derived from another.
  llvm::Expected<Datum> observe(llvm::StringRef name) const;
};

} // namespace phasewalk
