#include "core/check/machine/machine.h"

#include "llvm/IR/InstrTypes.h"

using namespace llvm;

namespace phasewalk::check {
namespace {

constexpr size_t mostMemoryBytes = size_t{256} << 20;

/// Makes the result of a binary operation, which is poison or movable if either operand is.
Cell combined(const Op &op, const Cell &a, const Cell &b, uint64_t bits, uint64_t unknown) {
  uint64_t mask = lowBits(op.width);
  return {bits & mask, unknown & mask, 0, a.isPoison || b.isPoison, a.isMovable || b.isMovable};
}

/// Whether the sum, difference or product breaks the operation's promise not to wrap.
template <typename Checked> bool wraps(const Op &op, uint64_t a, uint64_t b, Checked overflows) {
  int64_t asSigned = 0;
  uint64_t asUnsigned = 0;
  return ((op.flags & NoSignedWrap) &&
          (overflows(SignExtend64(a, op.width), SignExtend64(b, op.width), &asSigned) ||
           !isIntN(op.width, asSigned))) ||
         ((op.flags & NoUnsignedWrap) &&
          (overflows(a, b, &asUnsigned) || !isUIntN(op.width, asUnsigned)));
}

/// Adds, subtracts or multiplies. An undefined bit can carry, so all bits above it are undefined
/// too.
template <typename Checked>
Cell carrying(const Op &op, const Cell &a, const Cell &b, bool isReference, Checked overflows) {
  uint64_t bits = 0, unknown = a.unknown | b.unknown;
  overflows(a.bits, b.bits, &bits);
  Cell result = combined(op, a, b, bits, unknown | -unknown);
  if (op.flags != 0)
    result.isPoison |= unknown != 0 ? isReference : wraps(op, a.bits, b.bits, overflows);
  return result;
}

Cell shifted(const Op &op, const Cell &a, const Cell &b, bool isReference) {
  if (b.unknown != 0 || b.bits >= op.width) {
    Cell result = combined(op, a, b, a.bits >> (b.bits % op.width), ~uint64_t{0});
    result.isPoison |= b.unknown == 0 || isReference;
    return result;
  }
  auto shift = [&](uint64_t bits) -> uint64_t {
    if (op.code == Opcode::Shl)
      return bits << b.bits;
    return op.code == Opcode::LShr ? bits >> b.bits : SignExtend64(bits, op.width) >> b.bits;
  };
  Cell result = combined(op, a, b, shift(a.bits), shift(a.unknown));
  if (op.flags == 0)
    return result;
  bool losesBits = ((op.flags & Exact) && (a.bits & maskTrailingOnes<uint64_t>(b.bits)) != 0) ||
                   ((op.flags & NoUnsignedWrap) && result.bits >> b.bits != a.bits) ||
                   ((op.flags & NoSignedWrap) && SignExtend64(result.bits, op.width) >> b.bits !=
                                                     SignExtend64(a.bits, op.width));
  result.isPoison |= a.unknown == 0 && losesBits;
  return result;
}

Cell compared(const Op &op, const Cell &a, const Cell &b) {
  auto predicate = static_cast<CmpInst::Predicate>(op.detail);
  uint64_t unknown = a.unknown | b.unknown;
  // Flipping the sign bits puts signed numbers in unsigned order.
  uint64_t flip = predicate >= CmpInst::ICMP_SGT ? uint64_t{1} << (op.width - 1) : 0;
  uint64_t left = a.bits ^ flip, right = b.bits ^ flip;
  bool holds = false;
  switch (predicate) {
  case CmpInst::ICMP_EQ:
  case CmpInst::ICMP_NE:
    holds = (left == right) == (predicate == CmpInst::ICMP_EQ);
    if (((left ^ right) & ~unknown) != 0)
      unknown = 0;
    break;
  case CmpInst::ICMP_UGT:
  case CmpInst::ICMP_SGT:
    holds = left > right;
    break;
  case CmpInst::ICMP_UGE:
  case CmpInst::ICMP_SGE:
    holds = left >= right;
    break;
  case CmpInst::ICMP_ULT:
  case CmpInst::ICMP_SLT:
    holds = left < right;
    break;
  default:
    holds = left <= right;
  }
  return {holds, unknown != 0, 0, a.isPoison || b.isPoison};
}

Cell resized(const Op &op, const Cell &a) {
  auto resize = [&](uint64_t bits) -> uint64_t {
    return op.code == Opcode::SExt ? SignExtend64(bits, op.detail) : bits;
  };
  Cell result = combined(op, a, a, resize(a.bits), resize(a.unknown));
  if (op.flags != 0 && a.unknown == 0) {
    int64_t asSigned = SignExtend64(a.bits, op.detail);
    result.isPoison |= ((op.flags & Exact) && asSigned < 0) ||
                       ((op.flags & NoUnsignedWrap) && result.bits != a.bits) ||
                       ((op.flags & NoSignedWrap) && !isIntN(op.width, asSigned));
  }
  return result;
}

Cell withBitsCopied(const Op &op, const Cell &source, Cell target) {
  if (op.c == 0)
    target = {.derivation = op.b == 0 ? source.derivation : 0};
  target.bits |= (source.bits >> op.b & lowBits(op.width)) << op.c;
  target.unknown |= (source.unknown >> op.b & lowBits(op.width)) << op.c;
  target.isPoison |= source.isPoison;
  target.isMovable |= source.isMovable;
  return target;
}

} // namespace

Machine::Machine(const Code &code, Role role, const Code *fallback)
    : code(code), role(role), memory(code, fallback) {
  for (const Code *owner : {fallback, &code})
    if (owner)
      for (const FunctionCode &function : owner->functions) {
        size_t index =
            (static_cast<uint32_t>(function.address) - region::functions) / functionSpacing;
        functions.resize(std::max(functions.size(), index + 1));
        if (!functions[index] || function.hasBody())
          functions[index] = &function;
      }
}

const FunctionCode *Machine::functionAt(uint64_t address) const {
  uint64_t offset = address - code.highBits - region::functions;
  return offset % functionSpacing == 0 && offset / functionSpacing < functions.size()
             ? functions[offset / functionSpacing]
             : nullptr;
}

void Machine::reset(const Input &nextInput, int64_t nextFuel, Recorder *nextRecorder) {
  input = &nextInput;
  fuel = nextFuel;
  executed = 0;
  recorder = nextRecorder;
  memory.reset(nextInput, recorder, role == Role::OtherReference);
  stop = Stop::None;
  culprit = 0;
  constructorsBegun = input->reach == Reach::FromOutside ? 0 : code.constructors.size();
  callsBegun = 0;
  hasCopiedVolatile = false;
  printed.clear();
  accesses.clear();
  entered.clear();
  frames.clear();
  locals.clear();
  restricted.clear();
  callCounts.clear();
  typeOfException.clear();
  caught.clear();
}

void Machine::halt(Stop why, const Twine &what) {
  if (stop != Stop::None)
    return;
  stop = why;
  reason = what.str();
}

void Machine::undefined(const Twine &what, const Cell &cause, bool isAddress) {
  if (stop == Stop::None) {
    culprit = cause.derivation;
    isCulpritAnAddress = isAddress;
  }
  halt(Stop::Undefined, what);
}

bool Machine::refuse(const Cell &value, const char *what) {
  undefined(Twine(what) + (value.isPoison ? " poison" : " an undefined value"), value);
  return false;
}

const Op *Machine::take(const FunctionCode &function, uint32_t index, Cell *frameRegisters) {
  const Edge &edge = function.edges[index];
  if (!edge.moves.empty()) {
    // All the phis of a block take their values at once.
    phiValues.clear();
    for (auto [target, source] : edge.moves)
      phiValues.push_back(source & constantBit ? function.constants[source & ~constantBit]
                                               : frameRegisters[source]);
    for (size_t move = 0; move < phiValues.size(); ++move)
      frameRegisters[edge.moves[move].first] = phiValues[move];
  }
  if (recorder)
    recorder->noteEdge(function.firstEdge + index);
  fuel -= edge.opCount;
  executed += edge.instructions;
  if (fuel < 0)
    halt(Stop::OutOfFuel, "does not finish");
  return &function.ops[edge.firstOp];
}

Cell Machine::divide(const Op &op, const Cell &a, const Cell &b) {
  bool isSigned = op.code == Opcode::SDiv || op.code == Opcode::SRem;
  int64_t left = SignExtend64(a.bits, op.width), right = SignExtend64(b.bits, op.width);
  if (!use(b, "divides by"))
    return {};
  if (b.bits == 0 || (isSigned && right == -1 && left == minIntN(op.width))) {
    undefined(b.bits == 0 ? "divides by zero" : "overflows in a division", b);
    return {};
  }
  uint64_t quotient = isSigned ? left / right : a.bits / b.bits;
  uint64_t remainder = isSigned ? left % right : a.bits % b.bits;
  bool isQuotient = op.code == Opcode::SDiv || op.code == Opcode::UDiv;
  bool isUnknown = (a.unknown | b.unknown) != 0;
  Cell result = combined(op, a, b, isQuotient ? quotient : remainder, isUnknown ? ~uint64_t{0} : 0);
  result.isPoison |= (op.flags & Exact) && !isUnknown && remainder != 0;
  return result;
}

Cell Machine::offset(const Op &op, const Cell &base, const Cell &index) {
  int64_t distance = 0;
  bool isTooFar = MulOverflow<int64_t>(SignExtend64(index.bits, op.detail), op.c, distance);
  uint64_t unknown = base.unknown | index.unknown;
  Cell result = combined(op, base, index, base.bits + distance, unknown | -unknown);
  if ((op.flags & Exact) && unknown == 0 && (distance != 0 || isTooFar)) {
    // If there is no object, the base is null, a device's address or a dangling pointer. Of those,
    // only null makes an `inbounds` offset poison.
    const Object *object = memory.objectAt(base.bits);
    result.isPoison |= isTooFar || !isIntN(op.width, distance) ||
                       (object && object->home != Object::Device
                            ? !object->holds(result.bits, 0) || !object->holds(base.bits, 0)
                            : base.bits == 0);
  }
  return result;
}

Cell Machine::require(const Op &op, Cell value, uint64_t first, uint64_t second) {
  switch (static_cast<Promise>(op.detail)) {
  case Promise::Defined:
    use(value, "promises a defined value, and has");
    break;
  case Promise::True:
    if (use(value, "assumes") && value.bits == 0)
      undefined("assumes what is false", value);
    break;
  case Promise::Dereferenceable:
    reach(value, 0, first, /*writes=*/false);
    break;
  case Promise::Aligned:
    value.isPoison |= value.bits % first != 0;
    break;
  case Promise::InRange:
    value.isPoison |=
        ((value.bits - first) & lowBits(op.width)) >= ((second - first) & lowBits(op.width));
    break;
  case Promise::NotOfFloatClass:
    value.isPoison |= (APFloat(op.width == 32 ? APFloat::IEEEsingle() : APFloat::IEEEdouble(),
                               APInt(op.width, value.bits))
                           .classify() &
                       first) != 0;
  }
  return value;
}

uint32_t Machine::chooseCase(const FunctionCode &function, const SwitchTable &table,
                             const Cell &value) {
  auto found = partition_point(table.cases, [&](auto each) { return each.first < value.bits; });
  bool hasCase = found != table.cases.end() && found->first == value.bits;
  if (value.derivation != 0) {
    fuel -= std::ssize(table.cases) / 4;
    for (auto [label, edge] : table.cases)
      if (label != value.bits)
        recorder->noteFork(function.firstEdge + edge, {value.derivation, label});
    if (hasCase && table.defaultEdge != noIndex)
      recorder->noteFork(function.firstEdge + table.defaultEdge,
                         {value.derivation, table.cases.back().first + 1});
  }
  return hasCase ? found->second : table.defaultEdge;
}

Object *Machine::reach(const Cell &pointer, uint64_t offset, uint64_t bytes, bool writes,
                       bool isVolatile) {
  uint64_t address = pointer.bits + offset;
  Object *object = memory.objectAt(address);
  if (!object && isVolatile && pointer.derivation == 0 && !pointer.isMovable)
    object = memory.deviceAt(address);
  // A made-up number may happen to be the address of a local, which no caller could know.
  bool isGuessed = object && object->isMovable && !pointer.isMovable && isReference();
  if (object && pointer.isDefined() && object->holds(address, bytes) && object->isAlive &&
      !isGuessed && !(writes && object->isConstant))
    return object;

  // A pass may hoist a load to where its result is not used. Reading nearby memory is harmless, so
  // the candidate gets an undefined value and goes on.
  if (!isReference() && !writes && (object || pointer.isMovable))
    return nullptr;
  if (!isReference() && !pointer.isPoison && object && object->holds(address, bytes) &&
      !object->isConstant)
    return object;
  const char *what = " outside any object";
  if (!pointer.isDefined())
    what = " through an undefined pointer";
  else if (object && object->holds(address, bytes))
    what = object->isConstant ? " a constant" : " an object that is gone";
  undefined(Twine(writes ? "writes" : "reads") + what, pointer, /*isAddress=*/true);
  return nullptr;
}

Object *Machine::reachFor(const Op &op, const Cell &pointer, bool writes) {
  unsigned bytes = Part{0, op.width}.bytes();
  uint64_t address = pointer.bits + op.c;
  Object *object = reach(pointer, op.c, bytes, writes, op.flags & Volatile);
  if (!object)
    return nullptr;
  // Real programs point into packed structs, and processors forgive that for all but vectors.
  constexpr unsigned vectorAlignmentBits = 4;
  if ((address & maskTrailingOnes<uint64_t>(op.detail)) != 0 &&
      (op.detail >= vectorAlignmentBits || object->home == Object::InInput ||
       pointer.derivation != 0))
    undefined("uses a misaligned address", pointer, /*isAddress=*/true);
  else if (isReference() && (op.accessType != 0 || writes) &&
           !memory.checkType(*object, address, bytes, op.accessType, writes))
    undefined("uses memory as two types that may not alias", pointer);
  return object;
}

void Machine::note(const Op &op, const Cell &pointer, const Cell &value) {
  auto what = static_cast<Access::What>(op.detail);
  if (what == Access::Fence) {
    // Passes merge fences that stand side by side.
    if (accesses.empty() || accesses.back().what != Access::Fence)
      accesses.push_back({what});
    return;
  }
  const Object *object = memory.objectAt(pointer.bits);
  if (!object)
    return;
  // No other thread can see a local, and passes may remove plain uses of an internal variable.
  bool isPrivate = object->isMovable && (object->home != Object::Global || what != Access::Update);
  bool isVolatile = op.flags & Volatile;
  if (isVolatile || !(isPrivate || object->isConstant))
    accesses.push_back({what, op.width, static_cast<uint8_t>(op.c), isVolatile,
                        object->isMovable ? 0 : pointer.bits,
                        what == Access::Read ? Cell() : value});
}

Cell Machine::allocate(Object::Home home, uint64_t size) {
  Object *object = memory.bytesInUse() < mostMemoryBytes ? memory.allocate(home, size) : nullptr;
  if (!object) {
    halt(Stop::OutOfFuel, "uses too much memory");
    return {};
  }
  fuel -= 8 + static_cast<int64_t>(size >> rangeBits);
  if (home == Object::Stack)
    locals.push_back(object);
  return {.bits = object->base, .isMovable = true};
}

Stop Machine::run() {
  const bool isStrict = isReference();
  while (stop == Stop::None) {
    // A call or a return changes the frame, and comes back here.
    const FunctionCode &function = *frames.back().function;
    Cell *const own = &registers[frames.back().firstRegister];
    const Cell *const constants = function.constants.data();
    auto at = [&](Slot slot) -> const Cell & {
      return slot & constantBit ? constants[slot & ~constantBit] : own[slot];
    };
    if (recorder)
      recorder->function = &function;

    for (const Op *next = frames.back().next; next && stop == Stop::None;) {
      const Op &op = *next++;
      auto binary = [&](auto operation) {
        const Cell &a = at(op.a), &b = at(op.b);
        Cell result = operation(a, b);
        result.derivation = derive(op, a, b);
        own[op.result] = result;
      };
      switch (op.code) {
      case Opcode::Move:
        own[op.result] = at(op.a);
        break;
      case Opcode::Add:
        binary([&](const Cell &a, const Cell &b) {
          return carrying(op, a, b, isStrict,
                          [](auto x, auto y, auto *z) { return __builtin_add_overflow(x, y, z); });
        });
        break;
      case Opcode::Sub:
        binary([&](const Cell &a, const Cell &b) {
          Cell result = carrying(op, a, b, isStrict, [](auto x, auto y, auto *z) {
            return __builtin_sub_overflow(x, y, z);
          });
          result.isMovable = a.isMovable != b.isMovable;
          return result;
        });
        break;
      case Opcode::Mul:
        binary([&](const Cell &a, const Cell &b) {
          return carrying(op, a, b, isStrict,
                          [](auto x, auto y, auto *z) { return __builtin_mul_overflow(x, y, z); });
        });
        break;
      case Opcode::UDiv:
      case Opcode::SDiv:
      case Opcode::URem:
      case Opcode::SRem:
        binary([&](const Cell &a, const Cell &b) { return divide(op, a, b); });
        break;
      case Opcode::Shl:
      case Opcode::LShr:
      case Opcode::AShr:
        binary([&](const Cell &a, const Cell &b) { return shifted(op, a, b, isStrict); });
        break;
      case Opcode::And:
        binary([&](const Cell &a, const Cell &b) {
          return combined(op, a, b, a.bits & b.bits,
                          (a.unknown & (b.unknown | b.bits)) | (b.unknown & a.bits));
        });
        break;
      case Opcode::Or:
        binary([&](const Cell &a, const Cell &b) {
          Cell result = combined(op, a, b, a.bits | b.bits,
                                 (a.unknown & (b.unknown | ~b.bits)) | (b.unknown & ~a.bits));
          result.isPoison |= (op.flags & Exact) && (a.bits & ~a.unknown & b.bits & ~b.unknown) != 0;
          return result;
        });
        break;
      case Opcode::Xor:
        binary([&](const Cell &a, const Cell &b) {
          return combined(op, a, b, a.bits ^ b.bits, a.unknown | b.unknown);
        });
        break;
      case Opcode::Compare:
        binary([&](const Cell &a, const Cell &b) { return compared(op, a, b); });
        break;
      case Opcode::Offset:
        binary([&](const Cell &a, const Cell &b) { return offset(op, a, b); });
        break;
      case Opcode::Trunc:
      case Opcode::ZExt:
      case Opcode::SExt: {
        Cell result = resized(op, at(op.a));
        result.derivation = derive(op, at(op.a), {});
        own[op.result] = result;
        break;
      }
      case Opcode::Select: {
        const Cell &condition = at(op.a);
        Cell result = at(condition.bits != 0 ? op.b : op.c);
        result.isPoison |= condition.isPoison;
        if (condition.unknown != 0)
          result.unknown = lowBits(op.width);
        own[op.result] = result;
        break;
      }
      case Opcode::CopyBits:
        own[op.result] = withBitsCopied(op, at(op.a), own[op.result]);
        break;
      case Opcode::Freeze: {
        Cell result = at(op.a);
        if (std::exchange(result.isPoison, false))
          result.unknown = lowBits(op.width);
        own[op.result] = result;
        break;
      }
      case Opcode::Compute: {
        const auto &[what, slots] = function.computations[op.a];
        auto operand = [&](size_t index) {
          return what.operandWidths[index] != 0 ? &at(slots[index]) : nullptr;
        };
        Cell first = at(slots[0]), second = operand(1) ? at(slots[1]) : Cell();
        fuel -= 4;
        if (!compute(what, {operand(0), operand(1), operand(2)}, &own[op.result],
                     role == Role::OtherReference))
          undefined("divides by zero", second);
        own[op.result].derivation = derive(op, first, second);
        break;
      }
      case Opcode::Alloca:
        if (use(at(op.a), "takes the size of a local from"))
          own[op.result] =
              allocate(Object::Stack, SaturatingMultiply<uint64_t>(at(op.a).bits, op.c));
        break;
      case Opcode::Load: {
        const Cell &pointer = at(op.a);
        Object *object = reachFor(op, pointer, /*writes=*/false);
        own[op.result] = object ? memory.load(*object, pointer.bits + op.c, {0, op.width, op.kind})
                                : undefinedCell(op.width);
        // LLVM widens loads over padding that may hold poison. That is harmless on a real
        // processor, so the candidate treats loaded poison as merely undefined.
        if (!isStrict && std::exchange(own[op.result].isPoison, false))
          own[op.result].unknown = lowBits(op.width);
        break;
      }
      case Opcode::Store:
        if (Object *object = reachFor(op, at(op.a), /*writes=*/true))
          memory.store(*object, at(op.a).bits + op.c, Part{0, op.width}.bytes(), at(op.b));
        break;
      case Opcode::Note:
        note(op, at(op.a), at(op.b));
        break;
      case Opcode::Require: {
        bool givesValue = static_cast<Promise>(op.detail) >= Promise::Aligned;
        Cell value = isStrict ? require(op, at(op.a), at(op.b).bits, at(op.c).bits) : at(op.a);
        if (givesValue)
          own[op.result] = value;
        break;
      }
      case Opcode::Jump:
        next = take(function, op.a, own);
        break;
      case Opcode::Branch: {
        const Cell &condition = at(op.a);
        if (!use(condition, "branches on"))
          break;
        bool holds = condition.bits != 0;
        if (condition.derivation != 0)
          recorder->noteFork(function.firstEdge + (holds ? op.c : op.b),
                             {condition.derivation, !holds});
        next = take(function, holds ? op.b : op.c, own);
        break;
      }
      case Opcode::Switch:
        if (!use(at(op.a), "branches on"))
          break;
        if (uint32_t edge = chooseCase(function, function.switches[op.b], at(op.a));
            edge != noIndex)
          next = take(function, edge, own);
        else
          undefined("jumps to no label", at(op.a));
        break;
      case Opcode::Call: {
        const CallSite &site = function.calls[op.a];
        frames.back().next = std::exchange(next, nullptr);
        frames.back().site = &site;
        arguments.clear();
        for (const Argument &argument : site.arguments)
          arguments.push_back(at(argument.slot));
        if (!site.model && use(at(site.callee), "calls")) {
          callee = at(site.callee).bits;
          culprit = at(site.callee).derivation;
        }
        if (stop == Stop::None)
          call(site);
        break;
      }
      case Opcode::Return:
        results.clear();
        for (uint32_t cell = 0; cell < op.b; ++cell)
          results.push_back(at(op.a + cell));
        next = nullptr;
        if (isStrict && !function.conduct.mayReturn)
          undefined("returns from a function that promised not to");
        leave();
        finishCall(results);
        break;
      case Opcode::Resume: {
        Exception thrown{at(op.a), typeOfException[at(op.a).bits]};
        next = nullptr;
        frames.back().site = nullptr;
        unwind(thrown);
        break;
      }
      case Opcode::Unreachable:
        undefined("reaches `unreachable`");
        break;
      case Opcode::Unsupported:
        halt(Stop::Unsupported, function.unsupported[op.a]);
        break;
      case Opcode::Watch: {
        // Watching is free, so that a run gets as far as it does unwatched.
        ++fuel;
        const Watch &watch = function.watches[op.a];
        if (watcher)
          watcher(watch, {&at(watch.slot), watch.parts.size()});
        break;
      }
      }
    }
  }
  return stop;
}

} // namespace phasewalk::check
