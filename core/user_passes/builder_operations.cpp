// The operations of IRBuilder.
//
// LLVM's own builder is not used. It would fold addresses into constant expressions, which a pass
// could nest until their text is exponentially long.
#include "core/user_passes/edit_rules.h"
#include "core/user_passes/operation.h"

#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/IR/DebugInfoMetadata.h"

using namespace llvm;

// NOLINTBEGIN(performance-unnecessary-value-param): the table passes each argument by value.
namespace phasewalk {
namespace {

using Builder = KnownBy<PassClass::IRBuilder, Value>;

constexpr uint64_t bytesOfOperand = 100;

const Function &functionOf(Builder builder) { return *homeOf(*builder.key); }

Expected<Builder> makeBuilder(Value *place) {
  if (!isa<Instruction, BasicBlock>(place))
    return inputError("A builder inserts before an instruction, or at the end of a block.");
  return Builder{place};
}

/// Puts a new instruction at the builder's place, or deletes it and fails.
template <typename Made>
Expected<Made *> insert(PassSession &session, Builder builder, Made *made,
                        const OptionalName &name = {}) {
  unique_value owner(made);
  auto *next = dyn_cast<Instruction>(builder.key);
  BasicBlock *block = next ? next->getParent() : cast<BasicBlock>(builder.key);
  if (!next && block->getTerminator())
    return inputError("The block already ends in a terminator. Give the builder that instruction "
                      "as its place, to insert before it.");
  TRY(session.allocate(bytesOfOperand * (1 + made->getNumOperands())));
  cast<Instruction>(owner.release())->insertInto(block, next ? next->getIterator() : block->end());
  made->isTerminator() ? session.noteEditOfFlow() : session.noteEdit();
  // In the copy with line tables, new code belongs to the line of the code that it stands before.
  if (next && next->getDebugLoc())
    made->setDebugLoc(next->getDebugLoc());
  else if (DISubprogram *scope = block->getParent()->getSubprogram())
    made->setDebugLoc(DILocation::get(block->getContext(), 0, 0, scope));
  TRY(rename(session, *made, name.value_or("")));
  return made;
}

/// As `insert`, but an operation on integer constants gives its result, as with LLVM's builder.
Expected<Value *> insertOrFold(PassSession &session, Builder builder, Instruction *made,
                               const OptionalName &name) {
  TRY(insert(session, builder, made, name).takeError());
  Constant *folded = all_of(made->operand_values(), IsaPred<ConstantInt>)
                         ? ConstantFoldInstruction(made, session.module.getDataLayout())
                         : nullptr;
  if (!folded)
    return made;
  made->eraseFromParent();
  return folded;
}

Error checkPair(Builder builder, const Value &left, const Value &right) {
  TRY(checkData(left, functionOf(builder)));
  return checkOperand(right, *left.getType(), functionOf(builder));
}

Error checkCondition(Builder builder, const Value &condition) {
  return checkOperand(condition, *Type::getInt1Ty(condition.getContext()), functionOf(builder));
}

Error checkAddress(Builder builder, const Value &address) {
  if (!address.getType()->isPointerTy())
    return inputError("The address should be a ptr, but has the type " +
                      printType(*address.getType()) + ".");
  return checkData(address, functionOf(builder));
}

Error checkTarget(Builder builder, const BasicBlock &block) {
  return checkOperand(block, *block.getType(), functionOf(builder));
}

Expected<Value *> createBinary(PassSession &session, Builder self, unsigned opcode, Value *left,
                               Value *right, OptionalName name) {
  if (!Instruction::isBinaryOp(opcode))
    return inputError("The opcode is not that of a binary operator.");
  TRY(checkPair(self, *left, *right));
  Type *type = left->getType();
  bool isForFloats = Instruction::getOpcodeName(opcode)[0] == 'f';
  if (isForFloats ? !type->isFPOrFPVectorTy() : !type->isIntOrIntVectorTy())
    return inputError(Twine(Instruction::getOpcodeName(opcode)) + " cannot take the type " +
                      printType(*type) + ".");
  auto binary = static_cast<Instruction::BinaryOps>(opcode);
  return insertOrFold(session, self, BinaryOperator::Create(binary, left, right), name);
}

template <unsigned Opcode>
Expected<Value *> createOne(PassSession &session, Builder self, Value *left, Value *right,
                            OptionalName name) {
  return createBinary(session, self, Opcode, left, right, std::move(name));
}

template <Instruction::CastOps Opcode>
Expected<Value *> createCast(PassSession &session, Builder self, Value *value, Type *type,
                             OptionalName name) {
  TRY(checkData(*value, functionOf(self)));
  if (value->getType() == type)
    return value;
  if (!CastInst::castIsValid(Opcode, value->getType(), type))
    return inputError(Twine(Instruction::getOpcodeName(Opcode)) + " cannot turn " +
                      printType(*value->getType()) + " into " + printType(*type) + ".");
  return insertOrFold(session, self, CastInst::Create(Opcode, value, type), name);
}

Expected<Value *> createComparison(PassSession &session, Builder self, unsigned predicate,
                                   Value *left, Value *right, OptionalName name) {
  if (predicate < CmpInst::FIRST_ICMP_PREDICATE || predicate > CmpInst::LAST_ICMP_PREDICATE)
    return inputError("The predicate should be one such as llvm.CmpInst.ICMP_EQ.");
  TRY(checkPair(self, *left, *right));
  if (!left->getType()->getScalarType()->isIntOrPtrTy())
    return inputError("icmp cannot take the type " + printType(*left->getType()) + ".");
  return insertOrFold(session, self,
                      new ICmpInst(static_cast<CmpInst::Predicate>(predicate), left, right), name);
}

Expected<CallInst *> createCall(PassSession &session, Builder self, Function *callee,
                                std::vector<Value *> arguments, OptionalName name) {
  TRY(checkData(*callee, functionOf(self)));
  FunctionType *type = callee->getFunctionType();
  if (type->isVarArg() ? arguments.size() < type->getNumParams()
                       : arguments.size() != type->getNumParams())
    return inputError(callee->getName() + " takes " + Twine(type->getNumParams()) + " arguments.");
  for (auto [index, argument] : enumerate(arguments))
    TRY(index < type->getNumParams()
            ? checkOperand(*argument, *type->getParamType(index), functionOf(self))
            : checkData(*argument, functionOf(self)));
  CallInst *call = CallInst::Create(callee, arguments);
  call->setCallingConv(callee->getCallingConv());
  return insert(session, self, call, name);
}

Expected<Value *> createFromZero(PassSession &session, Builder self, Value *value, bool isNot,
                                 OptionalName name) {
  if (!value->getType()->isIntOrIntVectorTy())
    return inputError("The value should be an integer, but has the type " +
                      printType(*value->getType()) + ".");
  return isNot ? createBinary(session, self, Instruction::Xor, value,
                              Constant::getAllOnesValue(value->getType()), std::move(name))
               : createBinary(session, self, Instruction::Sub,
                              Constant::getNullValue(value->getType()), value, std::move(name));
}

} // namespace

ArrayRef<Operation> builderOperations() {
  static const Operation table[] = {
      {"new IRBuilder(place)",
       "A builder that inserts before an instruction, or at the end of a block.", makeBuilder},
      {"IRBuilder.SetInsertPoint(place)", "Moves the builder.",
       [](Builder self, Value *place) -> Error {
         TRY(makeBuilder(place).takeError());
         self.referent->value = place;
         return Error::success();
       }},
      {"IRBuilder.CreateBinOp(opcode, left, right, name)", "Any binary operator, by its opcode.",
       createBinary},
      {"IRBuilder.CreateAdd(left, right, name)", "An `add`.", createOne<Instruction::Add>},
      {"IRBuilder.CreateSub(left, right, name)", "A `sub`.", createOne<Instruction::Sub>},
      {"IRBuilder.CreateMul(left, right, name)", "A `mul`.", createOne<Instruction::Mul>},
      {"IRBuilder.CreateUDiv(left, right, name)", "A `udiv`.", createOne<Instruction::UDiv>},
      {"IRBuilder.CreateSDiv(left, right, name)", "An `sdiv`, which rounds towards zero.",
       createOne<Instruction::SDiv>},
      {"IRBuilder.CreateURem(left, right, name)", "A `urem`.", createOne<Instruction::URem>},
      {"IRBuilder.CreateSRem(left, right, name)", "An `srem`.", createOne<Instruction::SRem>},
      {"IRBuilder.CreateShl(left, right, name)", "A shift to the left.",
       createOne<Instruction::Shl>},
      {"IRBuilder.CreateLShr(left, right, name)", "A shift to the right that brings in zeros.",
       createOne<Instruction::LShr>},
      {"IRBuilder.CreateAShr(left, right, name)", "A shift to the right that copies the sign.",
       createOne<Instruction::AShr>},
      {"IRBuilder.CreateAnd(left, right, name)", "An `and`.", createOne<Instruction::And>},
      {"IRBuilder.CreateOr(left, right, name)", "An `or`.", createOne<Instruction::Or>},
      {"IRBuilder.CreateXor(left, right, name)", "An `xor`.", createOne<Instruction::Xor>},
      {"IRBuilder.CreateNeg(value, name)", "A `sub` from zero.",
       [](PassSession &session, Builder self, Value *value, OptionalName name) {
         return createFromZero(session, self, value, /*isNot=*/false, std::move(name));
       }},
      {"IRBuilder.CreateNot(value, name)", "An `xor` with all ones.",
       [](PassSession &session, Builder self, Value *value, OptionalName name) {
         return createFromZero(session, self, value, /*isNot=*/true, std::move(name));
       }},
      {"IRBuilder.CreateICmp(predicate, left, right, name)", "An `icmp`.", createComparison},
      {"IRBuilder.CreateZExt(value, type, name)", "A widening with zeros.",
       createCast<Instruction::ZExt>},
      {"IRBuilder.CreateSExt(value, type, name)", "A widening with the sign.",
       createCast<Instruction::SExt>},
      {"IRBuilder.CreateTrunc(value, type, name)", "A narrowing.", createCast<Instruction::Trunc>},
      {"IRBuilder.CreateSelect(condition, ifTrue, ifFalse, name)", "A `select`.",
       [](PassSession &session, Builder self, Value *condition, Value *ifTrue, Value *ifFalse,
          OptionalName name) -> Expected<Value *> {
         TRY(checkCondition(self, *condition));
         TRY(checkPair(self, *ifTrue, *ifFalse));
         return insertOrFold(session, self, SelectInst::Create(condition, ifTrue, ifFalse), name);
       }},
      {"IRBuilder.CreateFreeze(value, name)",
       "A `freeze`, which turns poison into some fixed value.",
       [](PassSession &session, Builder self, Value *value,
          OptionalName name) -> Expected<Value *> {
         TRY(checkData(*value, functionOf(self)));
         return insertOrFold(session, self, new FreezeInst(value), name);
       }},
      {"IRBuilder.CreatePHI(type, edges, name)",
       "A `phi` with no values yet. It must stand at the top of its block. `edges` is only a "
       "guess.",
       [](PassSession &session, Builder self, Type *type, std::optional<unsigned>,
          OptionalName name) -> Expected<PHINode *> {
         TRY(checkSized(*type));
         return insert(session, self, PHINode::Create(type, 2), name);
       }},
      {"IRBuilder.CreateAlloca(type, name)", "An `alloca`.",
       [](PassSession &session, Builder self, Type *type,
          OptionalName name) -> Expected<AllocaInst *> {
         TRY(checkSized(*type));
         const DataLayout &layout = session.module.getDataLayout();
         return insert(session, self,
                       new AllocaInst(type, layout.getAllocaAddrSpace(), nullptr,
                                      layout.getPrefTypeAlign(type)),
                       name);
       }},
      {"IRBuilder.CreateLoad(type, address, name)", "A `load`, with the type's usual alignment.",
       [](PassSession &session, Builder self, Type *type, Value *address,
          OptionalName name) -> Expected<LoadInst *> {
         TRY(checkSized(*type));
         TRY(checkAddress(self, *address));
         Align alignment = session.module.getDataLayout().getABITypeAlign(type);
         return insert(session, self,
                       new LoadInst(type, address, "", /*isVolatile=*/false, alignment), name);
       }},
      {"IRBuilder.CreateStore(value, address)", "A `store`, with the type's usual alignment.",
       [](PassSession &session, Builder self, Value *value,
          Value *address) -> Expected<StoreInst *> {
         TRY(checkData(*value, functionOf(self)));
         TRY(checkAddress(self, *address));
         Align alignment = session.module.getDataLayout().getABITypeAlign(value->getType());
         return insert(session, self,
                       new StoreInst(value, address, /*isVolatile=*/false, alignment));
       }},
      {"IRBuilder.CreateCall(callee, args, name)", "A `call`.", createCall},
      {"IRBuilder.CreateBr(target)", "A jump.",
       [](PassSession &session, Builder self, BasicBlock *target) -> Expected<BranchInst *> {
         TRY(checkTarget(self, *target));
         return insert(session, self, BranchInst::Create(target));
       }},
      {"IRBuilder.CreateCondBr(condition, ifTrue, ifFalse)", "A jump to one of two blocks.",
       [](PassSession &session, Builder self, Value *condition, BasicBlock *ifTrue,
          BasicBlock *ifFalse) -> Expected<BranchInst *> {
         TRY(checkCondition(self, *condition));
         TRY(checkTarget(self, *ifTrue));
         TRY(checkTarget(self, *ifFalse));
         return insert(session, self, BranchInst::Create(ifTrue, ifFalse, condition));
       }},
      {"IRBuilder.CreateRet(value)", "A `ret` of a value.",
       [](PassSession &session, Builder self, Value *value) -> Expected<ReturnInst *> {
         TRY(checkData(*value, functionOf(self)));
         return insert(session, self, ReturnInst::Create(value->getContext(), value));
       }},
      {"IRBuilder.CreateRetVoid()", "A `ret` of nothing.",
       [](PassSession &session, Builder self) {
         return insert(session, self, ReturnInst::Create(session.module.getContext()));
       }},
      {"IRBuilder.CreateUnreachable()", "An `unreachable`.",
       [](PassSession &session, Builder self) {
         return insert(session, self, new UnreachableInst(session.module.getContext()));
       }},
  };
  return table;
}

} // namespace phasewalk
// NOLINTEND(performance-unnecessary-value-param)
