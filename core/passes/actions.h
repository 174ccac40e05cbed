// The action table. Its rows are in actions.def.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <cstdint>

namespace phasewalk {

struct Action {
  /// Bit flags, so an action can have several.
  enum Trait : uint8_t {
    Plain = 0,
    /// It is not one of CompilerGym's 124.
    Extra = 1 << 0,
    /// It changes what the program does by design, so no checked search keeps it.
    ChangesMeaning = 1 << 1,
    /// It often makes wrong code in this LLVM, so `auto` spends no time on it unless it is named.
    Faulty = 1 << 2,
    /// It runs a trained policy. `opt` does not have it, so the set `all` leaves it out.
    Learned = 1 << 3,
    /// Its result can depend on addresses in memory, so a replay may differ.
    Unsteady = 1 << 4,
    /// It is a function pass that looks at other functions. Unrolling, for one, spares a loop that
    /// holds the only call of a function.
    ReadsOtherBodies = 1 << 5,
  };

  llvm::StringLiteral name;
  llvm::StringLiteral pipeline;
  llvm::StringLiteral group;
  unsigned traits;
  llvm::StringLiteral description;

  bool has(Trait trait) const { return (traits & trait) != 0; }
  bool isExtra() const { return has(Extra); }
};

llvm::ArrayRef<Action> allActions();

/// The action with exactly this name, or null.
const Action *findAction(llvm::StringRef name);

} // namespace phasewalk
