// Lowers a function's blocks, its branches and its arithmetic.
#include "core/check/lowering/lowering.h"

#include "core/check/machine/machine.h"
#include "core/module/listing.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Operator.h"

using namespace llvm;

namespace phasewalk::check {
namespace {

bool fitsInRegisters(const AllocaInst &local) {
  Type *type = local.getAllocatedType();
  return !local.isArrayAllocation() && type->isSingleValueType() &&
         all_of(local.users(), [&](const User *user) {
           if (const auto *load = dyn_cast<LoadInst>(user))
             return load->isSimple() && load->getType() == type;
           if (const auto *store = dyn_cast<StoreInst>(user))
             return store->isSimple() && store->getValueOperand() != &local &&
                    store->getValueOperand()->getType() == type;
           return cast<Instruction>(user)->isLifetimeStartOrEnd();
         });
}

std::optional<Opcode> integerOpcodeOf(unsigned opcode) {
  static constexpr std::pair<unsigned, Opcode> table[] = {
      {Instruction::Add, Opcode::Add},     {Instruction::Sub, Opcode::Sub},
      {Instruction::Mul, Opcode::Mul},     {Instruction::UDiv, Opcode::UDiv},
      {Instruction::SDiv, Opcode::SDiv},   {Instruction::URem, Opcode::URem},
      {Instruction::SRem, Opcode::SRem},   {Instruction::Shl, Opcode::Shl},
      {Instruction::LShr, Opcode::LShr},   {Instruction::AShr, Opcode::AShr},
      {Instruction::And, Opcode::And},     {Instruction::Or, Opcode::Or},
      {Instruction::Xor, Opcode::Xor},     {Instruction::ICmp, Opcode::Compare},
      {Instruction::Trunc, Opcode::Trunc}, {Instruction::ZExt, Opcode::ZExt},
      {Instruction::SExt, Opcode::SExt}};
  for (auto [theirs, ours] : table)
    if (theirs == opcode)
      return ours;
  return std::nullopt;
}

} // namespace

ArrayRef<Part> FunctionLowering::partsOf(Type *type) {
  std::optional<ArrayRef<Part>> parts = module.partsOf(type);
  failed |= !parts;
  return parts.value_or(ArrayRef<Part>());
}

unsigned FunctionLowering::widthOf(Type *scalar) const {
  return module.layout.getTypeSizeInBits(scalar).getKnownMinValue();
}

unsigned FunctionLowering::laneCount(Type *type) {
  const auto *vector = dyn_cast<FixedVectorType>(type);
  return vector ? vector->getNumElements() : 1;
}

FunctionLowering::Operand FunctionLowering::laneOf(Operand operand, unsigned lane) {
  if (!operand.type->isVectorTy())
    return operand;
  Type *element = operand.type->getScalarType();
  return {operand.slot + (lane * cellsFor(widthOf(element))), element};
}

Slot FunctionLowering::newRegisters(size_t count) {
  return std::exchange(code.registerCount, code.registerCount + count);
}

Slot FunctionLowering::constant(Cell cell) {
  code.constants.push_back(cell);
  return constantBit | (code.constants.size() - 1);
}

Slot FunctionLowering::slotOf(const Value *value) {
  size_t cells = partsOf(value->getType()).size();
  if (auto known = slots.find(value); known != slots.end())
    return known->second;
  const auto *literal = dyn_cast<Constant>(value);
  if (!literal)
    return slots[value] = newRegisters(cells);

  Slot slot = constantBit | code.constants.size();
  if (!module.appendCells(*literal, code.constants)) {
    failed = true;
    return slot;
  }
  const auto *variable = dyn_cast<GlobalVariable>(literal->stripInBoundsOffsets());
  if (variable && variable->hasLocalLinkage() && !variable->isConstant()) {
    std::vector<Cell> address;
    module.appendCells(*variable, address);
    code.internalVariables.push_back(address.front().bits);
  }
  return slots[value] = slot;
}

uint32_t FunctionLowering::edgeTo(const BasicBlock *from, const BasicBlock *to) {
  Edge edge{blockNumbers.lookup(to)};
  for (const PHINode &phi : to->phis()) {
    Slot result = slotOf(&phi), value = slotOf(phi.getIncomingValueForBlock(from));
    for (uint32_t cell : seq(partsOf(phi.getType()).size()))
      edge.moves.emplace_back(result + cell, value + cell);
  }
  code.edges.push_back(std::move(edge));
  return code.edges.size() - 1;
}

void FunctionLowering::emitMoves(Slot to, Slot from, size_t count) {
  for (uint32_t cell : seq(count))
    emit({.code = Opcode::Move, .result = to + cell, .a = from + cell});
}

void FunctionLowering::emitUndefined(Operand result) {
  emitMoves(result.slot, slotOf(UndefValue::get(result.type)), partsOf(result.type).size());
}

void FunctionLowering::emitSelect(Operand result, Slot condition, Slot ifTrue, Slot ifFalse) {
  for (auto [index, part] : enumerate(partsOf(result.type))) {
    auto cell = static_cast<uint32_t>(index);
    emit({.code = Opcode::Select,
          .width = part.width,
          .result = result.slot + cell,
          .a = condition,
          .b = ifTrue + cell,
          .c = ifFalse + cell});
  }
}

void FunctionLowering::emitScalar(Computation what, Operand result, ArrayRef<Operand> operands) {
  std::array<Slot, 3> inputs = {};
  for (auto [input, width, operand] : zip(inputs, what.operandWidths, operands)) {
    input = operand.slot;
    width = widthOf(operand.type);
  }
  what.resultWidth = widthOf(result.type);
  unsigned operandWidth = what.operandWidths[0];

  std::optional<Opcode> opcode = integerOpcodeOf(what.opcode);
  if (opcode && operandWidth <= 64 && what.resultWidth <= 64) {
    bool compares = opcode == Opcode::Compare;
    emit({.code = *opcode,
          .width = static_cast<uint8_t>(compares ? operandWidth : what.resultWidth),
          .flags = what.flags,
          .detail = static_cast<uint8_t>(compares ? what.predicate : operandWidth),
          .result = result.slot,
          .a = inputs[0],
          .b = inputs[1]});
    return;
  }
  if (operands[0].type->isFloatingPointTy())
    what.operandFormat = &operands[0].type->getFltSemantics();
  if (result.type->isFloatingPointTy())
    what.resultFormat = &result.type->getFltSemantics();
  emit({.code = Opcode::Compute,
        .result = result.slot,
        .a = static_cast<uint32_t>(code.computations.size())});
  code.computations.emplace_back(what, inputs);
}

void FunctionLowering::emitLanes(const Computation &what, Operand result,
                                 ArrayRef<Operand> operands) {
  for (unsigned lane = 0; lane < laneCount(result.type) && !failed; ++lane)
    emitScalar(what, laneOf(result, lane),
               to_vector<3>(map_range(operands, [&](Operand each) { return laneOf(each, lane); })));
}

/// Reinterprets the operand's bits as the result's type. A wider result is padded with zeros.
void FunctionLowering::emitBitCast(Operand result, Operand operand) {
  ArrayRef<Part> sources = partsOf(operand.type);
  uint32_t source = 0, taken = 0;
  for (auto [index, part] : enumerate(partsOf(result.type))) {
    Slot target = result.slot + index;
    if (source == sources.size()) {
      emitMoves(target, constant({}), 1);
    } else if (taken == 0 && sources[source].width == part.width) {
      emitMoves(target, operand.slot + source++, 1);
      continue;
    }
    for (uint32_t filled = 0; filled < part.width && source < sources.size();) {
      auto count =
          static_cast<uint8_t>(std::min(part.width - filled, sources[source].width - taken));
      emit({.code = Opcode::CopyBits,
            .width = count,
            .result = target,
            .a = operand.slot + source,
            .b = taken,
            .c = filled});
      filled += count;
      taken = (taken + count) % sources[source].width;
      source += taken == 0;
    }
  }
}

Computation FunctionLowering::computationOf(const Instruction &instruction) {
  Computation what{instruction.getOpcode()};
  if (isa<OverflowingBinaryOperator, TruncInst>(instruction))
    what.flags = (instruction.hasNoSignedWrap() ? NoSignedWrap : 0) |
                 (instruction.hasNoUnsignedWrap() ? NoUnsignedWrap : 0);
  else if (isa<PossiblyExactOperator, PossiblyDisjointInst, PossiblyNonNegInst>(instruction))
    what.flags = instruction.hasPoisonGeneratingFlags() ? Exact : 0;
  if (isa<FPMathOperator>(instruction))
    what.fastMath = instruction.getFastMathFlags();
  if (const auto *comparison = dyn_cast<CmpInst>(&instruction))
    what.predicate = comparison->getPredicate();
  return what;
}

void FunctionLowering::lowerElementAccess(const Instruction &instruction) {
  Operand result = operandOf(&instruction), whole = operandOf(instruction.getOperand(0));
  size_t resultCells = partsOf(result.type).size();
  auto firstCellAt = [&](ArrayRef<unsigned> indices) {
    Slot cell = 0;
    Type *type = whole.type;
    for (unsigned index : indices) {
      for (unsigned before : seq(index))
        cell += partsOf(ExtractValueInst::getIndexedType(type, before)).size();
      type = ExtractValueInst::getIndexedType(type, index);
    }
    return cell;
  };
  if (failed)
    return;
  if (const auto *extract = dyn_cast<ExtractValueInst>(&instruction))
    return emitMoves(result.slot, whole.slot + firstCellAt(extract->getIndices()), resultCells);

  Operand second = operandOf(instruction.getOperand(1));
  if (const auto *insert = dyn_cast<InsertValueInst>(&instruction)) {
    emitMoves(result.slot, whole.slot, resultCells);
    return emitMoves(result.slot + firstCellAt(insert->getIndices()), second.slot,
                     partsOf(second.type).size());
  }

  unsigned lanes = laneCount(whole.type);
  Type *element = whole.type->getScalarType();
  size_t laneCells = partsOf(element).size();
  Slot poison = slotOf(PoisonValue::get(element));
  if (const auto *shuffle = dyn_cast<ShuffleVectorInst>(&instruction)) {
    for (auto [lane, picked] : enumerate(shuffle->getShuffleMask())) {
      Operand source = picked < static_cast<int>(lanes) ? whole : second;
      emitMoves(laneOf(result, lane).slot,
                picked < 0 ? poison : laneOf(source, picked % lanes).slot, laneCells);
    }
    return;
  }

  bool inserts = isa<InsertElementInst>(instruction);
  const Value *index = instruction.getOperand(inserts ? 2 : 1);
  emitMoves(result.slot, inserts ? whole.slot : poison, resultCells);
  for (unsigned lane : seq(lanes)) {
    Operand target = laneOf(result, lane);
    Slot source = inserts ? second.slot : laneOf(whole, lane).slot;
    if (const auto *known = dyn_cast<ConstantInt>(index)) {
      if (known->getValue() == lane)
        emitMoves(target.slot, source, laneCells);
      continue;
    }
    Operand isPicked = newValue(Type::getInt1Ty(function.getContext()));
    emitScalar({.opcode = Instruction::ICmp, .predicate = CmpInst::ICMP_EQ}, isPicked,
               {operandOf(index), operandOf(ConstantInt::get(index->getType(), lane))});
    emitSelect(target, isPicked.slot, source, target.slot);
  }
}

void FunctionLowering::lowerTerminator(const Instruction &instruction) {
  auto edge = [&](const BasicBlock *to) { return edgeTo(instruction.getParent(), to); };
  if (const auto *branch = dyn_cast<BranchInst>(&instruction)) {
    if (branch->isUnconditional())
      return emit({.code = Opcode::Jump, .a = edge(branch->getSuccessor(0))});
    if (isa<UndefValue>(branch->getCondition()))
      return emit({Opcode::Unreachable});
    return emit({.code = Opcode::Branch,
                 .a = slotOf(branch->getCondition()),
                 .b = edge(branch->getSuccessor(0)),
                 .c = edge(branch->getSuccessor(1))});
  }
  if (isa<SwitchInst, IndirectBrInst>(instruction)) {
    Operand condition = operandOf(instruction.getOperand(0));
    failed |= widthOf(condition.type) > 64;
    SwitchTable table{.defaultEdge = noIndex};
    if (const auto *choice = dyn_cast<SwitchInst>(&instruction)) {
      table.defaultEdge = edge(choice->getDefaultDest());
      for (const auto &each : choice->cases())
        table.cases.emplace_back(each.getCaseValue()->getLimitedValue(),
                                 edge(each.getCaseSuccessor()));
    } else {
      for (const BasicBlock *to : cast<IndirectBrInst>(instruction).successors())
        table.cases.emplace_back(module.labelOf(*to), edge(to));
    }
    llvm::sort(table.cases);
    code.switches.push_back(std::move(table));
    return emit({.code = Opcode::Switch,
                 .a = condition.slot,
                 .b = static_cast<uint32_t>(code.switches.size() - 1)});
  }
  if (const auto *exit = dyn_cast<ReturnInst>(&instruction)) {
    const Value *value = exit->getReturnValue();
    return emit(
        {.code = Opcode::Return,
         .a = value ? emitPromises(operandOf(value), function.getAttributes().getRetAttrs()) : 0,
         .b = static_cast<uint32_t>(code.results.size())});
  }
  if (isa<ResumeInst>(instruction))
    return emit({.code = Opcode::Resume, .a = slotOf(instruction.getOperand(0))});
  failed |= !isa<UnreachableInst>(instruction);
  emit({Opcode::Unreachable});
}

void FunctionLowering::lowerInstruction(const Instruction &instruction) {
  if (const auto *call = dyn_cast<CallBase>(&instruction))
    return lowerCall(*call);
  if (instruction.isTerminator())
    return lowerTerminator(instruction);
  if (auto local = localsInRegisters.find(&instruction); local != localsInRegisters.end())
    return emitUndefined(local->second);

  Operand result = operandOf(&instruction);
  auto operand = [&](unsigned index) { return operandOf(instruction.getOperand(index)); };
  switch (instruction.getOpcode()) {
  case Instruction::PHI:
  case Instruction::LandingPad:
    return;
  case Instruction::Alloca: {
    TypeSize size =
        module.layout.getTypeAllocSize(cast<AllocaInst>(instruction).getAllocatedType());
    failed |= size.isScalable() || size.getKnownMinValue() > UINT32_MAX;
    return emit({.code = Opcode::Alloca,
                 .result = result.slot,
                 .a = operand(0).slot,
                 .c = static_cast<uint32_t>(size.getKnownMinValue())});
  }
  case Instruction::Load:
    return lowerLoad(cast<LoadInst>(instruction));
  case Instruction::Store:
    return lowerStore(cast<StoreInst>(instruction));
  case Instruction::AtomicRMW:
    return lowerAtomicUpdate(cast<AtomicRMWInst>(instruction));
  case Instruction::AtomicCmpXchg:
    return lowerCompareExchange(cast<AtomicCmpXchgInst>(instruction));
  case Instruction::Fence:
    return emit({.code = Opcode::Note, .detail = Access::Fence});
  case Instruction::GetElementPtr:
    return lowerAddress(cast<GetElementPtrInst>(instruction));
  case Instruction::VAArg:
    return lowerNextArgument(cast<VAArgInst>(instruction));
  case Instruction::ExtractValue:
  case Instruction::InsertValue:
  case Instruction::ExtractElement:
  case Instruction::InsertElement:
  case Instruction::ShuffleVector:
    return lowerElementAccess(instruction);
  case Instruction::Select:
    if (!operand(0).type->isVectorTy())
      return emitSelect(result, operand(0).slot, operand(1).slot, operand(2).slot);
    for (unsigned lane : seq(laneCount(result.type)))
      emitSelect(laneOf(result, lane), laneOf(operand(0), lane).slot, laneOf(operand(1), lane).slot,
                 laneOf(operand(2), lane).slot);
    return;
  case Instruction::Freeze:
    for (auto [cell, part] : enumerate(partsOf(result.type)))
      emit({.code = Opcode::Freeze,
            .width = part.width,
            .result = static_cast<Slot>(result.slot + cell),
            .a = static_cast<Slot>(operand(0).slot + cell)});
    return;
  case Instruction::BitCast:
    return emitBitCast(result, operand(0));
  case Instruction::PtrToInt:
  case Instruction::IntToPtr:
  case Instruction::AddrSpaceCast:
    for (unsigned lane : seq(laneCount(result.type)))
      emitBitCast(laneOf(result, lane), laneOf(operand(0), lane));
    return;
  default:
    if (!isa<BinaryOperator, UnaryOperator, CmpInst, CastInst>(instruction))
      failed = true;
    else if (instruction.getNumOperands() == 1)
      emitLanes(computationOf(instruction), result, {operand(0)});
    else
      emitLanes(computationOf(instruction), result, {operand(0), operand(1)});
  }
}

void FunctionLowering::emitWatch(const Value &place, Watch watch) {
  if (!module.listing)
    return;
  watch.row = module.listing->rowOf(place);
  emit({.code = Opcode::Watch, .a = static_cast<uint32_t>(code.watches.size())});
  code.watches.push_back(std::move(watch));
}

void FunctionLowering::emitWatchOfValue(const Instruction &instruction) {
  if (!module.listing || localsInRegisters.contains(&instruction))
    return;
  bool showsOperand = isa<StoreInst, ReturnInst, BranchInst, SwitchInst>(instruction) &&
                      instruction.getNumOperands() > 0;
  const Value *shown = showsOperand ? instruction.getOperand(0) : &instruction;
  Watch watch{.isDone = true};
  if (shown->getType()->isSized() && !isa<InvokeInst>(instruction)) {
    watch.slot = slotOf(shown);
    append_range(watch.parts, partsOf(shown->getType()));
  }
  emitWatch(instruction, std::move(watch));
}

void FunctionLowering::lower() {
  for (const llvm::Argument &parameter : function.args())
    slotOf(&parameter);
  for (const BasicBlock &block : function)
    blockNumbers[&block] = code.blockCount++;
  for (const Instruction &instruction : instructions(function))
    if (const auto *local = dyn_cast<AllocaInst>(&instruction);
        local && module.partsOf(local->getAllocatedType()) && fitsInRegisters(*local))
      localsInRegisters[local] = newValue(local->getAllocatedType());

  code.edges.emplace_back();
  for (const llvm::Argument &parameter : function.args())
    emitPromises(operandOf(&parameter),
                 function.getAttributes().getParamAttrs(parameter.getArgNo()), slotOf(&parameter));

  emitWatch(function, {.parts = {code.parameters.begin(), code.parameters.end()}});

  std::vector<uint32_t> blockStarts = {0};
  std::vector<uint32_t> blockSizes;
  for (const BasicBlock &block : function) {
    blockSizes.push_back(block.size());
    for (const Instruction &instruction : block) {
      emitWatch(instruction, {});
      size_t opsBefore = code.ops.size();
      // Nothing that follows a terminator is reached.
      if (instruction.isTerminator())
        emitWatchOfValue(instruction);
      lowerInstruction(instruction);
      if (!instruction.isTerminator())
        emitWatchOfValue(instruction);
      if (!std::exchange(failed, false))
        continue;
      code.ops.resize(opsBefore);
      emit({.code = Opcode::Unsupported, .a = static_cast<uint32_t>(code.unsupported.size())});
      const auto *call = dyn_cast<IntrinsicInst>(&instruction);
      code.unsupported.emplace_back(call ? call->getCalledFunction()->getName()
                                         : instruction.getOpcodeName());
    }
    blockStarts.push_back(code.ops.size());
  }
  for (Edge &edge : code.edges) {
    edge.firstOp = blockStarts[edge.block];
    edge.opCount = blockStarts[edge.block + 1] - edge.firstOp;
    edge.instructions = blockSizes[edge.block];
  }
}

} // namespace phasewalk::check
