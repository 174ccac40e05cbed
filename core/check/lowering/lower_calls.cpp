// Lowers calls, invokes and intrinsics.
#include "core/check/lowering/lowering.h"
#include "core/check/machine/c_library.h"
#include "core/check/machine/machine.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/InlineAsm.h"

using namespace llvm;

namespace phasewalk::check {

void FunctionLowering::emitCall(const CallBase &call, Model model) {
  AttributeList attributes = call.getAttributes();
  CallSite site{.model = model,
                .result = slotOf(&call),
                .results = SmallVector<Part, 1>(partsOf(call.getType())),
                .convention = call.getCallingConv(),
                .conduct = ModuleLowering::conductOf(attributes)};
  if (const auto *assembly = dyn_cast<InlineAsm>(call.getCalledOperand())) {
    std::optional<uint64_t> address = module.addressOf(*assembly);
    failed |= !address;
    site.callee = constant({address.value_or(0)});
  } else if (!model) {
    site.callee = slotOf(call.getCalledOperand());
  }
  // Inlining a function with `restrict` parameters leaves `!noalias` metadata in place of the
  // attribute. Passes may then move stores across this call, so memory is not compared at it.
  site.conduct.readsOtherMemory &= !call.hasMetadata(LLVMContext::MD_noalias);

  const auto *invoke = dyn_cast<InvokeInst>(&call);
  const Instruction *next =
      invoke ? invoke->getNormalDest()->getFirstNonPHIOrDbg() : call.getNextNonDebugInstruction();
  site.conduct.mayReturn &= !isa<UnreachableInst>(next) || call.willReturn();

  for (const Use &argument : call.args()) {
    AttributeSet promises = attributes.getParamAttrs(argument.getOperandNo());
    Slot slot = emitPromises(operandOf(argument), promises);
    failed |= !module.appendArguments(argument->getType(), promises, slot, site.arguments);
  }

  const LandingPadInst *pad = invoke ? invoke->getUnwindDest()->getLandingPadInst() : nullptr;
  failed |= invoke && (!pad || partsOf(pad->getType()).size() != 2);
  if (pad) {
    site.unwindEdge = edgeTo(call.getParent(), pad->getParent());
    site.pad = {.result = slotOf(pad), .isCleanup = pad->isCleanup()};
    for (unsigned clause = 0; clause < pad->getNumClauses() && !site.pad.hasFilter; ++clause) {
      std::vector<Cell> type;
      site.pad.hasFilter = pad->isFilter(clause);
      if (!site.pad.hasFilter && module.appendCells(*pad->getClause(clause), type))
        site.pad.types.push_back(type.front().bits);
    }
  }
  emit({.code = Opcode::Call, .a = static_cast<uint32_t>(code.calls.size())});
  code.calls.push_back(std::move(site));

  emitPromises(operandOf(&call), attributes.getRetAttrs(), slotOf(&call));
  if (const Function *callee = call.getCalledFunction(); callee && callee->isDeclaration())
    emitPromises(operandOf(&call), callee->getAttributes().getRetAttrs(), slotOf(&call));
}

/// Reads the layout that Machine::spillArguments writes.
void FunctionLowering::lowerNextArgument(const VAArgInst &next) {
  Type *word = module.layout.getIntPtrType(function.getContext());
  auto number = [&](uint64_t value) { return operandOf(ConstantInt::get(word, value)); };
  Align wordAlignment = module.layout.getABITypeAlign(word);
  Align alignment = std::max(wordAlignment, module.layout.getABITypeAlign(next.getType()));
  uint64_t size = module.layout.getTypeAllocSize(next.getType()).getKnownMinValue();

  Operand field = newValue(word), cursor = newValue(word);
  emitScalar({Instruction::Add}, field,
             {operandOf(next.getPointerOperand()), number(cursorOffsetIn(module.code.vaList))});
  emitAccess(Opcode::Load, next, field.slot, cursor, wordAlignment);
  emitScalar({Instruction::Add}, cursor, {cursor, number(alignment.value() - 1)});
  emitScalar({Instruction::And}, cursor, {cursor, number(-alignment.value())});
  emitAccess(Opcode::Load, next, cursor.slot, operandOf(&next), alignment);
  emitScalar({Instruction::Add}, cursor, {cursor, number(alignTo(size, wordAlignment))});
  emitAccess(Opcode::Store, next, field.slot, cursor, wordAlignment);
}

bool FunctionLowering::lowerReduction(const CallBase &call) {
  static const std::map<Intrinsic::ID, Computation> operations = {
      {Intrinsic::vector_reduce_add, {Instruction::Add}},
      {Intrinsic::vector_reduce_mul, {Instruction::Mul}},
      {Intrinsic::vector_reduce_and, {Instruction::And}},
      {Intrinsic::vector_reduce_or, {Instruction::Or}},
      {Intrinsic::vector_reduce_xor, {Instruction::Xor}},
      {Intrinsic::vector_reduce_fadd, {Instruction::FAdd}},
      {Intrinsic::vector_reduce_fmul, {Instruction::FMul}},
      {Intrinsic::vector_reduce_smax, {Instruction::Call, Intrinsic::smax}},
      {Intrinsic::vector_reduce_smin, {Instruction::Call, Intrinsic::smin}},
      {Intrinsic::vector_reduce_umax, {Instruction::Call, Intrinsic::umax}},
      {Intrinsic::vector_reduce_umin, {Instruction::Call, Intrinsic::umin}},
      {Intrinsic::vector_reduce_fmax, {Instruction::Call, Intrinsic::maxnum}},
      {Intrinsic::vector_reduce_fmin, {Instruction::Call, Intrinsic::minnum}},
      {Intrinsic::vector_reduce_fmaximum, {Instruction::Call, Intrinsic::maximum}},
      {Intrinsic::vector_reduce_fminimum, {Instruction::Call, Intrinsic::minimum}}};
  auto found = operations.find(call.getIntrinsicID());
  if (found == operations.end())
    return false;

  Computation what = found->second;
  what.fastMath = computationOf(call).fastMath;
  // Sums and products of floats start from a value of their own.
  bool hasStart = call.arg_size() == 2;
  Operand result = operandOf(&call), vector = operandOf(call.getArgOperand(hasStart));
  emitMoves(result.slot, slotOf(call.getArgOperand(0)), partsOf(result.type).size());
  for (unsigned lane = hasStart ? 0 : 1; lane < laneCount(vector.type); ++lane)
    emitScalar(what, result, {result, laneOf(vector, lane)});
  return true;
}

void FunctionLowering::lowerIntrinsic(const CallBase &call) {
  Intrinsic::ID id = call.getIntrinsicID();
  auto argument = [&](unsigned index) { return operandOf(call.getArgOperand(index)); };
  switch (id) {
  case Intrinsic::dbg_declare:
  case Intrinsic::dbg_value:
  case Intrinsic::dbg_assign:
  case Intrinsic::dbg_label:
  case Intrinsic::donothing:
  case Intrinsic::sideeffect:
  case Intrinsic::prefetch:
  case Intrinsic::pseudoprobe:
  case Intrinsic::var_annotation:
  case Intrinsic::experimental_noalias_scope_decl:
  case Intrinsic::invariant_end:
  case Intrinsic::vaend:
  case Intrinsic::stackrestore:
    return;
  case Intrinsic::invariant_start:
  case Intrinsic::stacksave:
    return emitMoves(slotOf(&call), constant({}), 1);
  case Intrinsic::expect:
  case Intrinsic::expect_with_probability:
  case Intrinsic::annotation:
  case Intrinsic::ptr_annotation:
  case Intrinsic::ssa_copy:
  case Intrinsic::arithmetic_fence:
  case Intrinsic::launder_invariant_group:
  case Intrinsic::strip_invariant_group:
  case Intrinsic::threadlocal_address:
  // An exception type's id is the low 32 bits of its address, here and in Machine::selectorOf.
  case Intrinsic::eh_typeid_for:
    return emitBitCast(operandOf(&call), argument(0));
  case Intrinsic::ptrmask:
    return emitLanes({Instruction::And}, operandOf(&call), {argument(0), argument(1)});
  case Intrinsic::assume:
    return emit({.code = Opcode::Require,
                 .width = 1,
                 .detail = static_cast<uint8_t>(Promise::True),
                 .a = argument(0).slot});
  case Intrinsic::lifetime_start:
  case Intrinsic::lifetime_end:
    if (auto local = localsInRegisters.find(call.getArgOperand(1));
        local != localsInRegisters.end())
      return emitUndefined(local->second);
    break;
  default:
    break;
  }

  if (const auto *checked = dyn_cast<WithOverflowInst>(&call)) {
    auto *pair = cast<StructType>(call.getType());
    Operand value{slotOf(&call), pair->getElementType(0)};
    Operand overflow{static_cast<Slot>(value.slot + partsOf(value.type).size()),
                     pair->getElementType(1)};
    emitLanes({checked->getBinaryOp()}, value, {argument(0), argument(1)});
    return emitLanes({Instruction::Call, id}, overflow, {argument(0), argument(1)});
  }
  if (Model model = findIntrinsicModel(id))
    return emitCall(call, model);
  if (lowerReduction(call))
    return;

  std::optional<Computation> what =
      isComputable(id) ? Computation{Instruction::Call, id}
                       : findMathFunction(Intrinsic::getBaseName(id).drop_front(strlen("llvm.")));
  if (!what) {
    failed = true;
    return;
  }
  what->fastMath = computationOf(call).fastMath;
  emitLanes(*what, operandOf(&call),
            to_vector<3>(map_range(seq<unsigned>(call.arg_size()), argument)));
  emitPromises(operandOf(&call), call.getAttributes().getRetAttrs(), slotOf(&call));
}

void FunctionLowering::lowerCall(const CallBase &call) {
  if (isa<CallBrInst>(call))
    failed = true;
  else if (call.getIntrinsicID() != Intrinsic::not_intrinsic)
    lowerIntrinsic(call);
  else
    emitCall(call, nullptr);
  if (const auto *invoke = dyn_cast<InvokeInst>(&call))
    emit({.code = Opcode::Jump, .a = edgeTo(call.getParent(), invoke->getNormalDest())});
}

} // namespace phasewalk::check
