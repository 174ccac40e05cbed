// A module's printed IR, and where each function, block and instruction stands in that text.
//
// The lines of a listing are called rows, to tell them from the lines of a source file.
#pragma once

#include "llvm/ADT/DenseMap.h"

#include <string>

namespace llvm {
class Module;
class Value;
} // namespace llvm

namespace phasewalk {

struct Listing {
  /// Both are counted from 1. Only a switch, an invoke and a landing pad take several rows.
  struct Rows {
    unsigned first = 0;
    unsigned last = 0;
  };

  explicit Listing(const llvm::Module &module);
  /// The row of a function's `define`, of a block's label or of an instruction. It is 0 for any
  /// other value.
  unsigned rowOf(const llvm::Value &value) const { return rows.lookup(&value).first; }

  /// As printModule gives it.
  std::string text;
  llvm::DenseMap<const llvm::Value *, Rows> rows;
};

} // namespace phasewalk
