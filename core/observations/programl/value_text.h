// The text of a module's values, one at a time.
//
// Value::print walks the module's globals on each call, which is quadratic over a program. This
// prints the module once, and notes where each instruction and global lies.
#pragma once

#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/ModuleSlotTracker.h"

#include <string>

namespace llvm {
class Constant;
class Type;
} // namespace llvm

namespace phasewalk {

class ValueText {
public:
  explicit ValueText(const llvm::Module &module);

  /// The whole of an instruction, or of the definition of a global that is not a function.
  llvm::StringRef definitionOf(const llvm::Value &value) const;
  /// `i32 7`, or a global's definition.
  std::string of(const llvm::Constant &constant);
  /// The name of an argument or instruction of `function`, such as `%5`. Finish with one function
  /// before asking about the next, since each change of function numbers its values again.
  std::string nameOf(const llvm::Value &local, const llvm::Function &function);

  /// As LLVM prints it, but with every struct as `struct`.
  static std::string of(const llvm::Type &type);

private:
  std::string printed;
  llvm::DenseMap<const llvm::Value *, std::pair<size_t, size_t>> spans;
  llvm::ModuleSlotTracker slots;
};

} // namespace phasewalk
