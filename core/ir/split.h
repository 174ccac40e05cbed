// Making a data set's programs from one compiled file.
//
// A file of a fit size is one program. A larger file gives a program for each function, with the
// functions that it calls:
//
//   parse -> token -> peek        `token` is {token, peek}, and `parse` is all three.
//
// Changing any rule here changes debian-v1, so it would need a data set of another name.
#pragma once

#include "core/support/hash.h"
#include "core/support/message.h"

#include <vector>

namespace llvm {
class Module;
} // namespace llvm

namespace phasewalk {

struct ProgramPiece {
  /// The symbol of the function that it grew from. It is empty for a whole file.
  std::string function;
  unsigned instructions = 0;
  Hash fingerprint;
  /// Equal for pieces whose functions have the same opcodes in the same order, whatever their names
  /// and constants. It finds duplicates.
  Hash shape;
  Bytes bitcode;
  MESSAGE_FIELDS(ProgramPiece, function, instructions, fingerprint, shape, bitcode)
};

std::vector<ProgramPiece> splitIntoPrograms(const llvm::Module &module);

} // namespace phasewalk
