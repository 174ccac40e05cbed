// What to call things in front of a person.
#pragma once

#include "core/support/message.h"

namespace llvm {
class Function;
class Module;
} // namespace llvm

namespace phasewalk {

/// The name that follows the `@` in IR, without quotes. A nameless function has its number.
std::string symbolOf(const llvm::Function &function);

/// The function's name as its source had it: `_Z3addii` is `add(int, int)`.
std::string labelOf(const llvm::Function &function);

struct NamedFunction {
  /// As symbolOf gives it.
  std::string name;
  /// The name, demangled.
  std::string label;
  MESSAGE_FIELDS(NamedFunction, name, label)
};

/// The functions that get code of their own.
std::vector<NamedFunction> listFunctions(const llvm::Module &module);

/// The one of those with that name, or else the largest. It is null only if there are none.
llvm::Function *chooseFunction(llvm::Module &module, const std::optional<std::string> &name);

} // namespace phasewalk
