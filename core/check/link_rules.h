// What a module must keep in order to link and load as the original does, whatever it computes.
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
    /// The symbol at whose address it is, if that address matters.
    std::string owner;
  };

  std::optional<Difference> findChangedExport(const llvm::Module &module) const;
  std::optional<Difference> findCallOutOfSection(const llvm::Module &module) const;

  std::map<std::string, Export> exports;
  /// For each named section of code: all that it can come to call outside itself.
  llvm::StringMap<llvm::StringSet<>> calleesOfSection;
};

} // namespace phasewalk::check
