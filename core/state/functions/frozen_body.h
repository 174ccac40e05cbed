// A function's body, put aside so that it can be put back exactly, the order of uses included.
//
// Freezing clones the instructions and notes their operands, and thawing clones them back. That is
// several times quicker than bitcode, and touches no other part of the module. In return, a frozen
// body can be put back only into the function that it came from.
#pragma once

#include "core/support/hash.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/Instruction.h"

#include <vector>

namespace phasewalk {

/// Dummy operands for frozen instructions, one for each type. If those kept their real operands,
/// passes would find them among the users of globals and constants.
using Placeholders = llvm::DenseMap<llvm::Type *, llvm::unique_value>;

class FrozenBody {
public:
  /// False if the body is tied to something outside its instructions: it has debug information, a
  /// block's address is taken, or a call passes one of its values as metadata.
  static bool canFreeze(const llvm::Function &function);

  /// `placeholders` must outlive the frozen body.
  FrozenBody(const llvm::Function &function, Placeholders &placeholders);

  /// Replaces the function's body with this one.
  void thawInto(llvm::Function &function) const;
  size_t memory() const;

private:
  /// One operand of one instruction. `user` and `local` number the function's values: first its
  /// arguments, then its blocks, then its instructions.
  struct Operand {
    uint32_t user;
    uint32_t position;
    uint32_t local;
    /// The operand if it is not a local value, such as a constant. If null, `local` is the operand.
    llvm::Value *shared;
  };

  std::vector<llvm::unique_value> instructions;
  std::vector<uint32_t> blockSizes;
  /// The uses of each value are in the order of its use list, so that thawing can restore that
  /// order.
  std::vector<Operand> operands;
  /// The incoming blocks of all phis, which are not operands.
  std::vector<uint32_t> incomingBlocks;
  /// The body's key when it was frozen. It is set only where invariants are asserted.
  Hash key;
};

} // namespace phasewalk
