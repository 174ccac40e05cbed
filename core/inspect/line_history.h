// The history of one line of the source: each pass that did something to the code made from it.
//
//   int unused = x * 7;     sroa deleted 4 of its 5 instructions, and then early-cse the last one.
//
// A line's code is every instruction with that line in its location, or in that of a call that it
// was inlined for. An instruction that loses its line, as a hoisted one does, is still followed.
#pragma once

#include "core/inspect/pass_trace.h"

namespace phasewalk {

struct LineEvent {
  enum Kind : uint8_t { Changed, Moved, Copied, Deleted };

  Kind kind = Changed;
  /// The step's place in the sequence, counted from 1.
  unsigned step = 0;
  /// An index among the runs that `tracePasses` gives for that step.
  unsigned run = 0;
  std::string pass;
  /// What the pass ran on, or nothing for the module.
  std::string functions;
  /// How many instructions the line had before the pass, and after it.
  unsigned before = 0;
  unsigned after = 0;
  MESSAGE_FIELDS(LineEvent, kind, step, run, pass, functions, before, after)
};
SPELLINGS(LineEvent::Kind, "changed", "moved", "copied", "deleted")

class LiveModule;

/// Takes the steps on a module that has line tables. `announce` is called before each.
llvm::Expected<std::vector<LineEvent>>
traceLine(LiveModule &module, llvm::ArrayRef<Step> steps, llvm::StringRef file, unsigned line,
          const UserPasses *userPasses, llvm::function_ref<void(llvm::StringRef)> announce);

} // namespace phasewalk
