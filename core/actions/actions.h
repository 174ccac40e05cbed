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
    /// Changes what the program does by design, so no checked search keeps it.
    ChangesMeaning,
    /// Often makes wrong code in this LLVM, so `auto` spends no time on it unless it is named.
    Faulty,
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

inline bool hasTrait(llvm::StringRef step, Action::Trait trait) {
  const Action *action = findAction(step);
  return action && action->trait == trait;
}

} // namespace phasewalk
