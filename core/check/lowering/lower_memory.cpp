// Lowers addresses, loads, stores and atomic operations, and the promises made about values.
#include "core/check/lowering/lowering.h"

#include "core/check/machine/machine.h"

#include "llvm/IR/ConstantRange.h"
#include "llvm/IR/GetElementPtrTypeIterator.h"

using namespace llvm;

namespace phasewalk::check {
namespace {

/// A load's metadata, as the attributes that promise the same.
AttributeSet promisesOf(const LoadInst &load) {
  if (!load.hasMetadataOtherThanDebugLoc())
    return {};
  AttrBuilder promises(load.getContext());
  auto numberIn = [](const MDNode *node) {
    return mdconst::extract<ConstantInt>(node->getOperand(0))->getZExtValue();
  };
  if (load.hasMetadata(LLVMContext::MD_noundef))
    promises.addAttribute(Attribute::NoUndef);
  if (load.hasMetadata(LLVMContext::MD_nonnull))
    promises.addAttribute(Attribute::NonNull);
  if (const MDNode *range = load.getMetadata(LLVMContext::MD_range))
    if (ConstantRange values = getConstantRangeFromMetadata(*range); !values.isFullSet())
      promises.addRangeAttr(values);
  if (const MDNode *alignment = load.getMetadata(LLVMContext::MD_align))
    promises.addAlignmentAttr(numberIn(alignment));
  if (const MDNode *bytes = load.getMetadata(LLVMContext::MD_dereferenceable))
    promises.addDereferenceableAttr(numberIn(bytes));
  return AttributeSet::get(load.getContext(), promises);
}

/// C's `bool` is loaded as a byte that is promised to be 0 or 1.
bool loadsBoolean(const Instruction &access) {
  const MDNode *range = access.getMetadata(LLVMContext::MD_range);
  return range && getConstantRangeFromMetadata(*range).getUnsignedMax().isOne();
}

} // namespace

Slot FunctionLowering::emitPromises(Operand value, AttributeSet attributes,
                                    std::optional<Slot> into) {
  if (!attributes.hasAttributes())
    return value.slot;
  ArrayRef<Part> parts = partsOf(value.type);
  auto require = [&](Promise promise, uint64_t first = 0, uint64_t second = 0) {
    bool givesPoison = promise >= Promise::Aligned;
    if (givesPoison && !into)
      into = newRegisters(parts.size());
    Slot target = into.value_or(0);
    for (auto [cell, part] : enumerate(parts))
      emit({.code = Opcode::Require,
            .width = part.width,
            .detail = static_cast<uint8_t>(promise),
            .kind = part.kind,
            .result = static_cast<Slot>(target + cell),
            .a = static_cast<Slot>(value.slot + cell),
            .b = promise == Promise::Defined ? 0 : constant({first}),
            .c = promise == Promise::Defined ? 0 : constant({second})});
    if (givesPoison)
      value.slot = target;
  };

  if (attributes.hasAttribute(Attribute::NonNull))
    require(Promise::InRange, 1, 0);
  if (Attribute range = attributes.getAttribute(Attribute::Range);
      range.isValid() && range.getRange().getBitWidth() <= 64)
    require(Promise::InRange, range.getRange().getLower().getZExtValue(),
            range.getRange().getUpper().getZExtValue());
  if (MaybeAlign alignment = attributes.getAlignment(); alignment && !attributes.getByValType())
    require(Promise::Aligned, alignment->value());
  if (attributes.getNoFPClass() != fcNone && !parts.empty() && parts[0].kind == Kind::Float)
    require(Promise::NotOfFloatClass, attributes.getNoFPClass());
  if (attributes.hasAttribute(Attribute::NoUndef))
    require(Promise::Defined);
  if (uint64_t bytes = attributes.getDereferenceableBytes())
    require(Promise::Dereferenceable, bytes);
  return value.slot;
}

void FunctionLowering::lowerAddress(const GetElementPtrInst &address) {
  Operand result = operandOf(&address), base = operandOf(address.getPointerOperand());
  auto width = static_cast<uint8_t>(widthOf(result.type->getScalarType()));
  for (unsigned lane : seq(laneCount(result.type))) {
    Slot from = laneOf(base, lane).slot, to = laneOf(result, lane).slot;
    auto step = [&](Slot index, unsigned indexWidth, uint64_t stride) {
      failed |= indexWidth > 64 || stride > UINT32_MAX;
      emit({.code = Opcode::Offset,
            .width = width,
            .flags = static_cast<uint8_t>(address.isInBounds() ? Exact : 0),
            .detail = static_cast<uint8_t>(indexWidth),
            .result = to,
            .a = std::exchange(from, to),
            .b = index,
            .c = static_cast<uint32_t>(stride)});
    };
    for (auto each = gep_type_begin(address); each != gep_type_end(address); ++each) {
      const auto *known = dyn_cast<Constant>(each.getOperand());
      if (known && known->isNullValue())
        continue;
      if (StructType *record = each.getStructTypeOrNull()) {
        unsigned field = cast<Constant>(each.getOperand())->getUniqueInteger().getZExtValue();
        step(constant({module.layout.getStructLayout(record)->getElementOffset(field)}), 64, 1);
        continue;
      }
      Operand index = laneOf(operandOf(each.getOperand()), lane);
      TypeSize stride = each.getSequentialElementStride(module.layout);
      failed |= stride.isScalable();
      step(index.slot, widthOf(index.type), stride.getKnownMinValue());
    }
    if (from != to)
      emitMoves(to, from, 1);
  }
}

void FunctionLowering::emitAccess(Opcode opcode, const Instruction &access, Slot address,
                                  Operand value, Align alignment) {
  // The lanes of <8 x i1> share a byte.
  if (value.type->isVectorTy() && widthOf(value.type->getScalarType()) % 8 != 0) {
    Operand packed = newValue(IntegerType::get(function.getContext(), widthOf(value.type)));
    if (opcode == Opcode::Store)
      emitBitCast(packed, value);
    emitAccess(opcode, access, address, packed, alignment);
    if (opcode == Opcode::Load)
      emitBitCast(value, packed);
    return;
  }
  for (auto [cell, part] : enumerate(partsOf(value.type))) {
    auto slot = static_cast<Slot>(value.slot + cell);
    emit({.code = opcode,
          .width = part.width,
          .flags = static_cast<uint8_t>(access.isVolatile() ? Volatile : 0),
          .detail = static_cast<uint8_t>(Log2(commonAlignment(alignment, part.offset))),
          .kind = loadsBoolean(access) ? Kind::Boolean : part.kind,
          .accessType = module.accessTypeOf(access),
          .result = slot,
          .a = address,
          .b = slot,
          .c = part.offset});
  }
}

void FunctionLowering::emitNote(const Instruction &access, uint8_t what, Slot address,
                                Operand value, AtomicOrdering ordering) {
  ArrayRef<Part> parts = partsOf(value.type);
  if (parts.empty() || (!access.isVolatile() && !isStrongerThanUnordered(ordering)))
    return;
  emit({.code = Opcode::Note,
        .width = parts[0].width,
        .flags = static_cast<uint8_t>(access.isVolatile() ? Volatile : 0),
        .detail = what,
        .a = address,
        .b = value.slot,
        .c = static_cast<uint32_t>(ordering)});
}

void FunctionLowering::lowerLoad(const LoadInst &load) {
  Operand result = operandOf(&load);
  if (auto local = localsInRegisters.find(load.getPointerOperand());
      local != localsInRegisters.end()) {
    emitMoves(result.slot, local->second.slot, partsOf(result.type).size());
  } else {
    Slot address = slotOf(load.getPointerOperand());
    emitAccess(Opcode::Load, load, address, result, load.getAlign());
    emitNote(load, Access::Read, address, result, load.getOrdering());
  }
  emitPromises(result, promisesOf(load), result.slot);
}

void FunctionLowering::lowerStore(const StoreInst &store) {
  Operand value = operandOf(store.getValueOperand());
  if (auto local = localsInRegisters.find(store.getPointerOperand());
      local != localsInRegisters.end())
    return emitMoves(local->second.slot, value.slot, partsOf(value.type).size());
  Slot address = slotOf(store.getPointerOperand());
  emitAccess(Opcode::Store, store, address, value, store.getAlign());
  emitNote(store, Access::Write, address, value, store.getOrdering());
}

void FunctionLowering::lowerAtomicUpdate(const AtomicRMWInst &update) {
  static const std::map<AtomicRMWInst::BinOp, Computation> operations = {
      {AtomicRMWInst::Add, {Instruction::Add}},
      {AtomicRMWInst::Sub, {Instruction::Sub}},
      {AtomicRMWInst::And, {Instruction::And}},
      {AtomicRMWInst::Nand, {Instruction::And}},
      {AtomicRMWInst::Or, {Instruction::Or}},
      {AtomicRMWInst::Xor, {Instruction::Xor}},
      {AtomicRMWInst::FAdd, {Instruction::FAdd}},
      {AtomicRMWInst::FSub, {Instruction::FSub}},
      {AtomicRMWInst::Max, {Instruction::Call, Intrinsic::smax}},
      {AtomicRMWInst::Min, {Instruction::Call, Intrinsic::smin}},
      {AtomicRMWInst::UMax, {Instruction::Call, Intrinsic::umax}},
      {AtomicRMWInst::UMin, {Instruction::Call, Intrinsic::umin}},
      {AtomicRMWInst::FMax, {Instruction::Call, Intrinsic::maxnum}},
      {AtomicRMWInst::FMin, {Instruction::Call, Intrinsic::minnum}}};

  Operand old = operandOf(&update), value = operandOf(update.getValOperand());
  Slot address = slotOf(update.getPointerOperand());
  emitAccess(Opcode::Load, update, address, old, update.getAlign());
  if (auto found = operations.find(update.getOperation()); found != operations.end()) {
    Operand combined = newValue(old.type);
    emitLanes(found->second, combined, {old, value});
    if (update.getOperation() == AtomicRMWInst::Nand)
      emitLanes({Instruction::Xor}, combined,
                {combined, operandOf(Constant::getAllOnesValue(old.type))});
    value = combined;
  } else {
    failed |= update.getOperation() != AtomicRMWInst::Xchg;
  }
  emitAccess(Opcode::Store, update, address, value, update.getAlign());
  emitNote(update, Access::Update, address, value, update.getOrdering());
}

void FunctionLowering::lowerCompareExchange(const AtomicCmpXchgInst &exchange) {
  Operand expected = operandOf(exchange.getCompareOperand());
  Operand old{slotOf(&exchange), expected.type}, stored = newValue(expected.type);
  Operand matches{static_cast<Slot>(old.slot + partsOf(old.type).size()),
                  Type::getInt1Ty(function.getContext())};
  Slot address = slotOf(exchange.getPointerOperand());
  emitAccess(Opcode::Load, exchange, address, old, exchange.getAlign());
  emitScalar({.opcode = Instruction::ICmp, .predicate = CmpInst::ICMP_EQ}, matches,
             {old, expected});
  emitSelect(stored, matches.slot, slotOf(exchange.getNewValOperand()), old.slot);
  emitAccess(Opcode::Store, exchange, address, stored, exchange.getAlign());
  emitNote(exchange, Access::Update, address, stored, exchange.getSuccessOrdering());
}

} // namespace phasewalk::check
