// Puts a run into words, for the message that reports a difference.
#pragma once

#include "core/check/machine/machine.h"

namespace phasewalk::check {

/// Such as `table[+8]`, which counts in bytes, `object2` or `a local`.
std::string describePlace(Machine &machine, uint64_t address);
/// Such as `-4`, `1.5`, `null` or `&table[+8]`.
std::string describeValue(Machine &machine, const Cell &value, Part part);
/// The first few, with commas between them.
std::string describeValues(Machine &machine, llvm::ArrayRef<Cell> values,
                           llvm::ArrayRef<Part> parts);
/// Why it has stopped, such as `returns 5` or `calls send(&buffer, 3)`.
std::string describeStop(Machine &machine);
std::string describeAccess(Machine &machine, const Access &access);
/// The machine's latest call and the memory that it read, such as `idle(5), with current = &busy`.
std::string describeInput(Machine &machine, const Input &input, llvm::ArrayRef<Choice> choices);
/// The symbol's name, without C++'s or Rust's mangling.
std::string readableName(llvm::StringRef symbol);

} // namespace phasewalk::check
