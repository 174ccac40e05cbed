// What an edit must keep to, so that LLVM can go on. An edit may leave IR that the verifier will
// refuse, but never IR that would crash the verifier, the printer or another operation.
#pragma once

#include "core/user_passes/session.h"

namespace phasewalk {

/// Fails unless an instruction of `function` can have the value as an operand of that type.
llvm::Error checkOperand(const llvm::Value &value, const llvm::Type &type,
                         const llvm::Function &function);
/// As checkOperand, for any type that has a size.
llvm::Error checkData(const llvm::Value &value, const llvm::Function &function);
llvm::Error checkSized(const llvm::Type &type);
llvm::Error checkIndex(unsigned index, size_t count);

/// Sets an operand of an instruction, if it is one that may change.
llvm::Error changeOperand(PassSession &session, llvm::Instruction &user, unsigned index,
                          llvm::Value &value);
/// Local values may be named. Where names are discarded, this does nothing.
llvm::Error rename(PassSession &session, llvm::Value &value, llvm::StringRef name);

/// Whether exceptions land in the block. The edges that lead to such a block may not change.
bool catchesExceptions(const llvm::Value &value);

std::string printType(const llvm::Type &type);

} // namespace phasewalk
