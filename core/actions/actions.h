// The action table. Its rows are in actions.def.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <cstdint>

namespace phasewalk {

struct Action {
  enum Trait : uint8_t {
    Plain,
    /// Not in CompilerGym's action space.
    Extra,
    /// May change what the program does, so searches take it only when asked.
    ChangesMeaning,
    /// An extra action that `opt` does not have, so it is in no set that does not name it.
    Learned,
    /// An extra action whose result can depend on addresses in memory, so that a replay may differ.
    Unsteady,
  };

  llvm::StringLiteral name;
  llvm::StringLiteral pipeline;
  llvm::StringLiteral group;
  Trait trait;
  llvm::StringLiteral description;

  bool isExtra() const { return trait == Extra || trait == Learned || trait == Unsteady; }
};

llvm::ArrayRef<Action> allActions();

/// The action with exactly this name, or null.
const Action *findAction(llvm::StringRef name);

} // namespace phasewalk
