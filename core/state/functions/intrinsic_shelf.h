// The intrinsics that passes have declared in a workbench's module, beyond those that it came with.
//
// The module shows only those that the function being worked on uses. So whatever else a pass
// needs, it has to declare, and the workbench sees all that it would declare in any state.
#pragma once

#include "core/module/digest.h"

#include <memory>

namespace phasewalk {

class IntrinsicShelf {
public:
  /// The module must outlive the shelf, and is of no use afterwards.
  explicit IntrinsicShelf(llvm::Module &module);
  ~IntrinsicShelf();

  /// Leaves in the module those that `function` uses, and no others.
  void showOnlyUsedBy(const llvm::Function &function);
  /// The functions that have been added to the module since the shelf last looked.
  std::vector<llvm::Function *> newcomers() const;
  /// Takes the newcomers into its care, and returns them in order. They must be intrinsics.
  std::vector<ShellPart> absorbNewcomers();

private:
  llvm::Module &module;
  /// It holds the declarations that are not shown. Frozen bodies point to them, so there is one
  /// for each name, and it is never deleted.
  std::unique_ptr<llvm::Module> hidden;
  std::vector<llvm::Function *> declarations;
  /// How many functions the module had when the shelf last looked.
  size_t knownCount;
};

} // namespace phasewalk
