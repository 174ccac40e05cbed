// A function's body, put aside so that it can be put back exactly, the order of uses included.
//
// That is several times quicker than bitcode, and needs no other part of the module. In return it
// is good only for the function that it came from.
#pragma once

#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/Instruction.h"

#include <vector>

namespace phasewalk {

/// What frozen instructions have for operands, one for each type. With their real operands, passes
/// would find them among the users of globals and constants.
using Placeholders = llvm::DenseMap<llvm::Type *, llvm::unique_value>;

class FrozenBody {
public:
  /// Not if something outside the instructions points into the body: a block's address, or debug
  /// information.
  static bool canFreeze(const llvm::Function &function);

  /// `placeholders` must outlive it.
  FrozenBody(const llvm::Function &function, Placeholders &placeholders);

  /// Replaces the function's body with this one.
  void thawInto(llvm::Function &function) const;
  size_t memory() const;

private:
  /// Arguments, then blocks, then instructions are numbered in one run.
  struct Operand {
    uint32_t user;
    uint32_t position;
    uint32_t local;
    /// Or null, if it is the local value.
    llvm::Value *shared;
  };

  std::vector<llvm::unique_value> instructions;
  std::vector<uint32_t> blockSizes;
  /// The uses of each value come in the order of its list.
  std::vector<Operand> operands;
  /// The incoming blocks of all phis, which are not operands.
  std::vector<uint32_t> incomingBlocks;
};

} // namespace phasewalk
