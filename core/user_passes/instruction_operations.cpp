// The operations on instructions.
#include "core/user_passes/edit_rules.h"
#include "core/user_passes/operation.h"

#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/PromoteMemToReg.h"

using namespace llvm;

namespace phasewalk {
namespace {

constexpr uint64_t bytesOfIncoming = 64;

Error eraseInstruction(PassSession &session, Instruction *self) {
  if (self->isEHPad())
    return inputError("A landing pad goes only with its whole block.");
  for (User *user : self->users())
    if (user != self) {
      std::string text;
      raw_string_ostream out(text);
      user->print(out, session.slotsFor(*user));
      return inputError("The instruction is still used, by `" + StringRef(text).trim() +
                        "`. Call replaceAllUsesWith first.");
    }
  self->isTerminator() ? session.noteEditOfFlow() : session.noteEdit();
  self->dropAllReferences();
  self->eraseFromParent();
  return Error::success();
}

Error moveInstruction(PassSession &session, Instruction *self, Instruction *position) {
  if (self->isTerminator() || self->isEHPad())
    return inputError("A terminator or a landing pad cannot be moved.");
  if (self->getFunction() != position->getFunction())
    return inputError("The two instructions are in different functions.");
  session.noteEdit();
  if (self != position)
    self->moveBefore(position);
  return Error::success();
}

Expected<unsigned> indexOfIncoming(PassSession &session, const PHINode &phi, BasicBlock *block) {
  session.spend(phi.getNumIncomingValues());
  int index = phi.getBasicBlockIndex(block);
  if (index < 0)
    return inputError("The phi has no value for that block.");
  return index;
}

unsigned countSuccessors(Instruction *self) {
  return self->isTerminator() ? self->getNumSuccessors() : 0;
}

template <void (Instruction::*Setter)(bool)>
Error setWrapFlag(PassSession &session, Instruction *self, bool isSet) {
  if (!isa<OverflowingBinaryOperator>(self))
    return inputError("Only an add, a sub, a mul or a shl has this flag.");
  session.noteEdit();
  (self->*Setter)(isSet);
  return Error::success();
}

OrNull<Constant> foldInstruction(PassSession &session, Instruction *instruction) {
  session.spend(instruction->getNumOperands());
  Constant *folded = ConstantFoldInstruction(instruction, session.module.getDataLayout(),
                                             &session.libraryOf(*instruction->getFunction()));
  // Expressions could be nested until their text is exponentially long.
  return {isa_and_present<ConstantData, GlobalValue>(folded) ? folded : nullptr};
}

} // namespace

ArrayRef<Operation> instructionOperations() {
  static const Operation table[] = {
      {"Instruction.getOpcode()", "Its opcode, such as `llvm.Instruction.Add`.",
       [](Instruction *self) { return self->getOpcode(); }},
      {"Instruction.getOpcodeName()", "Its opcode as IR spells it, such as \"add\".",
       [](Instruction *self) -> std::string { return self->getOpcodeName(); }},
      {"Instruction.getParent()", "Its block.",
       [](Instruction *self) { return self->getParent(); }},
      {"Instruction.getFunction()", "Its function.",
       [](Instruction *self) { return self->getFunction(); }},
      {"Instruction.getNextNode()", "The next instruction in its block.",
       [](Instruction *self) { return OrNull<Instruction>{self->getNextNode()}; }},
      {"Instruction.getPrevNode()", "The instruction before it in its block.",
       [](Instruction *self) { return OrNull<Instruction>{self->getPrevNode()}; }},
      {"Instruction.isTerminator()", "Whether it ends a block, as `br` and `ret` do.",
       [](Instruction *self) { return self->isTerminator(); }},
      {"Instruction.isCommutative()", "Whether its two operands may be swapped.",
       [](Instruction *self) { return self->isCommutative(); }},
      {"Instruction.isEHPad()", "Whether exceptions land at it.",
       [](Instruction *self) { return self->isEHPad(); }},
      {"Instruction.isLifetimeStartOrEnd()",
       "Whether it is one of the calls that mark where a local variable is in use.",
       [](Instruction *self) { return self->isLifetimeStartOrEnd(); }},
      {"Instruction.mayHaveSideEffects()", "Whether it may write memory, throw or never return.",
       [](Instruction *self) { return self->mayHaveSideEffects(); }},
      {"Instruction.mayReadFromMemory()", "Whether it may read memory.",
       [](Instruction *self) { return self->mayReadFromMemory(); }},
      {"Instruction.mayWriteToMemory()", "Whether it may write memory.",
       [](Instruction *self) { return self->mayWriteToMemory(); }},
      {"Instruction.isIdenticalTo(other)",
       "Whether the two have the same opcode, type, flags and operands.",
       [](Instruction *self, Instruction *other) { return self->isIdenticalTo(other); }},
      {"Instruction.isSameOperationAs(other)",
       "Whether the two do the same, to operands of the same types. Flags such as `nsw` may "
       "differ.",
       [](Instruction *self, Instruction *other) { return self->isSameOperationAs(other); }},
      {"Instruction.hasNoSignedWrap()",
       "Whether it has `nsw`, and so gives poison on a signed overflow.",
       [](Instruction *self) {
         return isa<OverflowingBinaryOperator>(self) && self->hasNoSignedWrap();
       }},
      {"Instruction.hasNoUnsignedWrap()",
       "Whether it has `nuw`, and so gives poison on an unsigned overflow.",
       [](Instruction *self) {
         return isa<OverflowingBinaryOperator>(self) && self->hasNoUnsignedWrap();
       }},
      {"Instruction.isExact()",
       "Whether it is a division or a shift that promises to lose no bits.",
       [](Instruction *self) { return isa<PossiblyExactOperator>(self) && self->isExact(); }},
      {"Instruction.setHasNoSignedWrap(isSet)", "Sets or clears `nsw`.",
       setWrapFlag<&Instruction::setHasNoSignedWrap>},
      {"Instruction.setHasNoUnsignedWrap(isSet)", "Sets or clears `nuw`.",
       setWrapFlag<&Instruction::setHasNoUnsignedWrap>},
      {"Instruction.andIRFlags(other)",
       "Keeps only those of its flags, such as `nsw`, that the other has too.",
       [](Instruction *self, Instruction *other) -> Error {
         if (self->getOpcode() != other->getOpcode())
           return inputError("The two instructions have different opcodes.");
         self->andIRFlags(other);
         return Error::success();
       }},
      {"Instruction.dropPoisonGeneratingFlags()",
       "Clears `nsw`, `nuw`, `exact`, `inbounds` and the like.",
       [](Instruction *self) -> Error {
         self->dropPoisonGeneratingFlags();
         return Error::success();
       }},
      {"Instruction.dropUBImplyingAttrsAndMetadata()",
       "Removes the promises that hold only where it stands. Call this before hoisting it.",
       [](PassSession &session, Instruction *self) -> Error {
         session.noteEdit();
         self->dropUBImplyingAttrsAndMetadata();
         return Error::success();
       }},
      {"Instruction.getNumSuccessors()", "How many blocks it may jump to.", countSuccessors},
      {"Instruction.getSuccessor(index)",
       "One of the blocks that it may jump to. A branch has the true one first.",
       [](Instruction *self, unsigned index) -> Expected<BasicBlock *> {
         TRY(checkIndex(index, countSuccessors(self)));
         return self->getSuccessor(index);
       }},
      {"Instruction.setSuccessor(index, block)",
       "Makes it jump elsewhere. The phis of both blocks are yours to mend.",
       [](PassSession &session, Instruction *self, unsigned index, BasicBlock *block) -> Error {
         TRY(checkIndex(index, countSuccessors(self)));
         TRY(checkOperand(*block, *block->getType(), *self->getFunction()));
         if (catchesExceptions(*self->getSuccessor(index)))
           return inputError("The edge that an exception takes cannot be changed.");
         session.noteEditOfFlow();
         self->setSuccessor(index, block);
         return Error::success();
       }},
      {"Instruction.moveBefore(position)",
       "Moves it to just before another instruction of its function.", moveInstruction},
      {"Instruction.eraseFromParent()",
       "Deletes it. Nothing may use it, and any later call on it throws.", eraseInstruction},

      {"CmpInst.getPredicate()", "What it tests, such as `llvm.CmpInst.ICMP_SLT`.",
       [](CmpInst *self) -> unsigned { return self->getPredicate(); }},
      {"CmpInst.getInversePredicate()", "The predicate that gives the opposite answer.",
       [](CmpInst *self) -> unsigned { return self->getInversePredicate(); }},
      {"CmpInst.getSwappedPredicate()",
       "The predicate that gives the same answer on swapped operands.",
       [](CmpInst *self) -> unsigned { return self->getSwappedPredicate(); }},

      {"SelectInst.getCondition()", "What it chooses by.",
       [](SelectInst *self) { return self->getCondition(); }},
      {"SelectInst.getTrueValue()", "Its result if that is true.",
       [](SelectInst *self) { return self->getTrueValue(); }},
      {"SelectInst.getFalseValue()", "Its result if that is false.",
       [](SelectInst *self) { return self->getFalseValue(); }},

      {"PHINode.getNumIncomingValues()", "How many edges it has a value for.",
       [](PHINode *self) { return self->getNumIncomingValues(); }},
      {"PHINode.incoming_values()", "Its value for each edge.",
       [](PHINode *self) { return listOf<Value>(self->operand_values()); }},
      {"PHINode.blocks()", "The block that each of those edges comes from.",
       [](PHINode *self) { return listOf<BasicBlock>(self->blocks()); }},
      {"PHINode.getIncomingValue(index)", "Its value for one edge.",
       [](PHINode *self, unsigned index) -> Expected<Value *> {
         TRY(checkIndex(index, self->getNumIncomingValues()));
         return self->getIncomingValue(index);
       }},
      {"PHINode.getIncomingBlock(index)", "The block that one edge comes from.",
       [](PHINode *self, unsigned index) -> Expected<BasicBlock *> {
         TRY(checkIndex(index, self->getNumIncomingValues()));
         return self->getIncomingBlock(index);
       }},
      {"PHINode.getIncomingValueForBlock(block)", "Its value when control comes from that block.",
       [](PassSession &session, PHINode *self, BasicBlock *block) -> Expected<Value *> {
         TRY_SET(unsigned index, indexOfIncoming(session, *self, block));
         return self->getIncomingValue(index);
       }},
      {"PHINode.addIncoming(value, block)",
       "Gives it a value for an edge. It needs one for each edge into its block.",
       [](PassSession &session, PHINode *self, Value *value, BasicBlock *block) -> Error {
         TRY(checkOperand(*value, *self->getType(), *self->getFunction()));
         if (block->getParent() != self->getFunction())
           return inputError("The block belongs to another function.");
         TRY(session.allocate(bytesOfIncoming));
         self->addIncoming(value, block);
         return Error::success();
       }},
      {"PHINode.removeIncomingValue(block)", "Takes away its value for one edge from that block.",
       [](PassSession &session, PHINode *self, BasicBlock *block) -> Error {
         TRY_SET(unsigned index, indexOfIncoming(session, *self, block));
         self->removeIncomingValue(index, /*DeletePHIIfEmpty=*/false);
         return Error::success();
       }},

      {"AllocaInst.getAllocatedType()", "The type of the variable.",
       [](AllocaInst *self) { return self->getAllocatedType(); }},
      {"LoadInst.getPointerOperand()", "The address that it reads.",
       [](LoadInst *self) { return self->getPointerOperand(); }},
      {"LoadInst.isSimple()", "Whether it is neither volatile nor atomic.",
       [](LoadInst *self) { return self->isSimple(); }},
      {"StoreInst.getPointerOperand()", "The address that it writes.",
       [](StoreInst *self) { return self->getPointerOperand(); }},
      {"StoreInst.getValueOperand()", "What it writes there.",
       [](StoreInst *self) { return self->getValueOperand(); }},
      {"StoreInst.isSimple()", "Whether it is neither volatile nor atomic.",
       [](StoreInst *self) { return self->isSimple(); }},
      {"GetElementPtrInst.getPointerOperand()", "The address that it starts from.",
       [](GetElementPtrInst *self) { return self->getPointerOperand(); }},
      {"GetElementPtrInst.getSourceElementType()", "The type that its first index steps over.",
       [](GetElementPtrInst *self) { return self->getSourceElementType(); }},
      {"CallBase.getCalledFunction()",
       "The function that it calls. It is null for a call through a pointer.",
       [](CallBase *self) { return OrNull<Function>{self->getCalledFunction()}; }},
      {"CallBase.args()", "Its arguments.",
       [](CallBase *self) { return listOf<Value>(self->args()); }},
      {"BranchInst.isConditional()", "Whether it chooses between two blocks.",
       [](BranchInst *self) { return self->isConditional(); }},
      {"BranchInst.getCondition()", "What a conditional branch chooses by.",
       [](BranchInst *self) -> Expected<Value *> {
         if (!self->isConditional())
           return inputError("The branch has no condition.");
         return self->getCondition();
       }},
      {"SwitchInst.getCondition()", "What it chooses by.",
       [](SwitchInst *self) { return self->getCondition(); }},
      {"SwitchInst.getDefaultDest()", "Where it jumps if no case matches.",
       [](SwitchInst *self) { return self->getDefaultDest(); }},
      {"SwitchInst.findCaseValue(value)", "The block that it jumps to for that value.",
       [](SwitchInst *self, ConstantInt *value) {
         return self->findCaseValue(value)->getCaseSuccessor();
       }},
      {"ReturnInst.getReturnValue()", "What it returns, if anything.",
       [](ReturnInst *self) { return OrNull<Value>{self->getReturnValue()}; }},

      {"isInstructionTriviallyDead(I)", "Whether nothing uses it, and running it has no effect.",
       [](PassSession &session, Instruction *instruction) {
         return isInstructionTriviallyDead(instruction,
                                           &session.libraryOf(*instruction->getFunction()));
       }},
      {"isSafeToSpeculativelyExecute(I)",
       "Whether it is harmless to run it where the program would not have. A division may not be.",
       [](Instruction *instruction) { return isSafeToSpeculativelyExecute(instruction); }},
      {"isAllocaPromotable(AI)",
       "Whether the variable is only loaded and stored whole, or marked by lifetime calls.",
       [](PassSession &session, AllocaInst *variable) {
         session.spend(variable->getNumUses());
         return isAllocaPromotable(variable);
       }},
      {"ConstantFoldInstruction(I)",
       "Its result, if its operands are constants that give a plain one.", foldInstruction},
  };
  return table;
}

} // namespace phasewalk
