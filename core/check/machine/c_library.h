// Models of the library functions that LLVM rewrites or removes, and of the intrinsics that touch
// memory. A pass may turn printf("a\n") into puts("a"), so the two must do the same here. Any
// other external function is unknown, and its calls must stay as they are.
#pragma once

#include "core/check/code/code.h"

namespace llvm {
class Function;
} // namespace llvm

namespace phasewalk::check {

/// Each of these returns null if the function has no model.
Model findModel(const llvm::Function &declaration, bool isLibraryFunction);
Model findIntrinsicModel(unsigned intrinsic);
Model findStringModel(llvm::StringRef name);
Model findPrintingModel(llvm::StringRef name);

} // namespace phasewalk::check
