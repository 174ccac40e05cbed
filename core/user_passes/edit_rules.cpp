#include "core/user_passes/edit_rules.h"

#include "core/support/error.h"

#include "llvm/IR/Instructions.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace phasewalk {

std::string printType(const Type &type) {
  std::string text;
  raw_string_ostream out(text);
  type.print(out, /*IsForDebug=*/false, /*NoDetails=*/true);
  return text;
}

bool catchesExceptions(const Value &value) {
  const auto *block = dyn_cast<BasicBlock>(&value);
  return block && any_of(*block, [](const Instruction &each) { return each.isEHPad(); });
}

Error checkOperand(const Value &value, const Type &type, const Function &function) {
  if (value.getType() != &type)
    return inputError("The value should have the type " + printType(type) + ", but has " +
                      printType(*value.getType()) + ".");
  if (const Function *home = homeOf(value); home && home != &function)
    return inputError("The value belongs to another function, " + home->getName() + ".");
  const auto *callee = dyn_cast<Function>(&value);
  if ((callee && callee->isIntrinsic()) || !isa<Constant, Argument, BasicBlock, Instruction>(value))
    return inputError("An intrinsic, inline assembly or metadata cannot be used elsewhere.");
  if (catchesExceptions(value))
    return inputError("Only an exception can lead to a block with a landing pad.");
  return Error::success();
}

Error checkSized(const Type &type) {
  if (!type.isSized() || type.isTargetExtTy() || type.isX86_AMXTy() || type.isX86_MMXTy())
    return inputError("The type " + printType(type) + " is not one of ordinary values.");
  return Error::success();
}

Error checkData(const Value &value, const Function &function) {
  TRY(checkSized(*value.getType()));
  return checkOperand(value, *value.getType(), function);
}

Error checkIndex(unsigned index, size_t count) {
  if (index >= count)
    return inputError("The index is " + Twine(index) + ", but there are only " + Twine(count) +
                      ".");
  return Error::success();
}

Error changeOperand(PassSession &session, Instruction &user, unsigned index, Value &value) {
  TRY(checkIndex(index, user.getNumOperands()));
  const Value &old = *user.getOperand(index);
  TRY(checkOperand(value, *old.getType(), *user.getFunction()));
  if (user.isEHPad() || catchesExceptions(old) || old.getType()->isTokenTy() ||
      !isa<Constant, Argument, BasicBlock, Instruction>(old) ||
      !canReplaceOperandWithVariable(&user, index))
    return inputError("Operand " + Twine(index) + " of this " + user.getOpcodeName() +
                      " is fixed. Make a new instruction instead.");
  isa<BasicBlock>(value) ? session.noteEditOfFlow() : session.noteEdit();
  user.setOperand(index, &value);
  return Error::success();
}

Error rename(PassSession &session, Value &value, StringRef name) {
  // LLVM would cut a longer name, and could then fail to make it unique.
  constexpr size_t longestName = 200;
  if (!homeOf(value))
    return inputError("Only an argument, a block or an instruction can be given a name.");
  if (name.size() > longestName || name.contains('\0'))
    return inputError("A name has " + Twine(longestName) + " bytes at most, and no NUL.");
  session.noteEdit();
  if (!value.getType()->isVoidTy())
    value.setName(name);
  return Error::success();
}

} // namespace phasewalk
