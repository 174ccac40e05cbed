// What an observation looks at: one state of one program.
#pragma once

#include "core/state/program.h"
#include "core/support/needs.h"

namespace phasewalk {

struct Subject {
  Program &program;
  State &state;
  const Assets &assets;
  /// The steps that led here, where the caller has sent them.
  std::optional<llvm::ArrayRef<Step>> knownSteps = std::nullopt;

  llvm::Expected<const llvm::Module *> module() const { return program.states().moduleOf(state); }
  /// Ends with NeedsSteps if they were not sent.
  llvm::Expected<llvm::ArrayRef<Step>> steps() const;
  /// Ends with NeedsAsset if it was not sent.
  llvm::Expected<llvm::StringRef> asset(llvm::StringRef name) const;
  /// Other states of the same program: its start, and where some steps lead from the start.
  Subject atStart() const { return {program, program.states().start(), assets}; }
  llvm::Expected<Subject> after(llvm::ArrayRef<Step> steps) const;

  /// Another observation of this state, so that one can be derived from another. It is defined
  /// beside the table of observations, in core/observations/observations.cpp.
  llvm::Expected<Datum> observe(llvm::StringRef name) const;
};

} // namespace phasewalk
