// Checks what running a module cannot show: that it will still link and load as the original does.
// Exported symbols must keep their linkage, visibility, section and distinct addresses, and code in
// a named section must not start to call outside it.
//
//   A loop in the section .boot becomes a call of memset, which may not be loaded when .boot runs.
#pragma once

#include "core/check/verdict.h"

#include "llvm/ADT/StringSet.h"

#include <map>

namespace llvm {
class Module;
} // namespace llvm

namespace phasewalk::check {

class LinkRules {
public:
  explicit LinkRules(const llvm::Module &original);
  /// The first rule that the module breaks. The difference has no input.
  std::optional<Difference> findBreach(const llvm::Module &module) const;

private:
  struct Export {
    /// Its linkage, visibility and section, in words.
    std::string description;
    /// Another module may define it too, so this one need not.
    bool mayBeDropped = false;
    /// The name of the object whose address it has: its own, or an alias's target. Empty if the
    /// address is not significant (`unnamed_addr`).
    std::string owner;
  };

  std::optional<Difference> findChangedExport(const llvm::Module &module) const;
  std::optional<Difference> findCallOutOfSection(const llvm::Module &module) const;

  std::map<std::string, Export> exports;
  /// For each named section of code, the functions that the original can reach from it.
  llvm::StringMap<llvm::StringSet<>> calleesOfSection;
};

} // namespace phasewalk::check
