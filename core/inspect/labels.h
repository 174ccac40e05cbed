// What to call things in front of a person.
#pragma once

#include <string>

namespace llvm {
class Function;
} // namespace llvm

namespace phasewalk {

/// The name that follows the `@` in IR, without quotes. A nameless function has its number.
std::string symbolOf(const llvm::Function &function);

/// The function's name as its source had it: `_Z3addii` is `add(int, int)`.
std::string labelOf(const llvm::Function &function);

} // namespace phasewalk
