// The interpreter's calls, returns and exceptions, and how it makes up what unknown functions do.
#include "core/check/machine/library_call.h"

using namespace llvm;

namespace phasewalk::check {
namespace {

constexpr size_t deepestCalls = 10'000;
constexpr size_t mostRegisters = 4'000'000;
/// The size of an object that an unknown function allocates, and the most that it writes to a
/// buffer.
constexpr uint64_t unknownObjectBytes = 32 << 10;
constexpr uint64_t mostOutputBytes = 1024;

/// Numbers for the keys of the values that an unknown call makes up. The cells of its result are
/// numbered from zero, so these start well above.
enum MadeUp : uint16_t { Throws = 5000, ThrownType, ThrownObject, NewObject, FirstOutput };

bool haveSameWidths(const auto &passed, const auto &expected, bool mayPassMore) {
  return (mayPassMore ? passed.size() >= expected.size() : passed.size() == expected.size()) &&
         std::equal(expected.begin(), expected.end(), passed.begin(),
                    [](const Part &a, const Part &b) { return a.width == b.width; });
}

} // namespace

Cell Machine::readMadeUp(uint64_t identity, uint64_t number, Part part) {
  Cell value = memory.readInput(keyOf(identity, number), part);
  value.bits &= lowBits(part.width);
  return value;
}

void Machine::begin(const FunctionCode &function) {
  stop = Stop::None;
  uint64_t identity = identityOfCall(function, callCounts[~function.address]++);
  if (recorder)
    recorder->function = &function;
  arguments.clear();
  for (auto [index, parameter] : enumerate(function.parameters))
    arguments.push_back(readMadeUp(identity, index, parameter));
  entry = &function;
  entryArguments = arguments;
  enter(function, function.parameters);
  if (function.isVariadic && stop == Stop::None)
    frames.back().variableArguments = readMadeUp(
        identity, arguments.size(), {0, static_cast<uint8_t>(code.pointerWidth), Kind::Pointer});
}

/// Puts variable arguments in memory as the stack would hold them. `va_start` says that the
/// registers are used up, so code for any target looks for them here.
Cell Machine::spillArguments(ArrayRef<Argument> passed, size_t first) {
  uint64_t word = code.pointerWidth / 8, size = 0, start = 0;
  SmallVector<uint64_t> offsets;
  for (const Argument &argument : passed.drop_front(first)) {
    if (argument.alignment != 0)
      start = alignTo(size, std::max<uint64_t>(word, argument.alignment));
    offsets.push_back(start + argument.offset);
    size = offsets.back() + std::max(argument.bytes(), argument.copiedBytes);
  }
  Cell area = allocate(Object::Stack, alignTo(size, 16));
  for (auto [offset, argument, value] :
       zip(offsets, passed.drop_front(first), drop_begin(arguments, first))) {
    if (stop != Stop::None)
      break;
    Object &object = *memory.objectAt(area.bits);
    if (argument.copiedBytes == 0)
      memory.store(object, area.bits + offset, argument.bytes(), value);
    else if (Object *source = reach(value, 0, argument.copiedBytes, /*writes=*/false))
      memory.copy(object, area.bits + offset, *source, value.bits, argument.copiedBytes);
  }
  return area;
}

/// While the function runs, nothing else may use what its `restrict` parameters point to.
void Machine::restrictParameters(const FunctionCode &function) {
  for (auto [parameter, value] : zip(function.parameters, arguments)) {
    Object *object = parameter.use.isNoAlias ? memory.objectAt(value.bits) : nullptr;
    if (!object)
      continue;
    ++object->restrictCount;
    restricted.push_back(object->base);
    for (auto [other, otherValue] : zip(function.parameters, arguments)) {
      bool overlaps = frames.size() == 1 ? memory.objectAt(otherValue.bits) == object
                                         : otherValue.bits == value.bits;
      if (&other != &parameter && other.kind == Kind::Pointer && overlaps &&
          object->home == Object::InInput)
        undefined("is given `restrict` pointers that overlap", otherValue, /*isAddress=*/true);
    }
  }
}

void Machine::enter(const FunctionCode &function, ArrayRef<Argument> passed) {
  size_t firstRegister =
      frames.empty() ? 0 : frames.back().firstRegister + frames.back().function->registerCount;
  size_t needed = firstRegister + function.registerCount + 1;
  if (frames.size() == deepestCalls || needed > mostRegisters)
    return halt(Stop::OutOfFuel, "recurses too deeply");
  registers.resize(std::max(registers.size(), needed));
  bool isPure = !function.conduct.writesMemory || (!frames.empty() && frames.back().isPure);
  frames.push_back({.function = &function,
                    .firstRegister = firstRegister,
                    .firstLocal = locals.size(),
                    .firstRestricted = restricted.size(),
                    .isPure = isPure});
  entered.insert(&function);
  fuel -= 4;

  if (isReference())
    restrictParameters(function);
  if (function.isVariadic)
    frames.back().variableArguments = spillArguments(passed, function.parameters.size());
  for (auto [parameter, value] : zip(function.parameters, arguments)) {
    Cell &received = registers[firstRegister + parameter.slot] = value;
    if (parameter.copiedBytes == 0)
      continue;
    received = allocate(Object::Stack, parameter.copiedBytes);
    Object *source = reach(value, 0, parameter.copiedBytes, /*writes=*/false);
    if (source && stop == Stop::None)
      memory.copy(*locals.back(), received.bits, *source, value.bits, parameter.copiedBytes);
  }
  frames.back().next = take(function, 0, &registers[firstRegister]);
}

void Machine::leave() {
  const Frame &frame = frames.back();
  for (uint64_t address : drop_begin(restricted, frame.firstRestricted))
    if (Object *object = memory.objectAt(address); object && object->restrictCount > 0)
      --object->restrictCount;
  restricted.resize(frame.firstRestricted);
  for (Object *local : drop_begin(locals, frame.firstLocal))
    memory.release(*local);
  locals.resize(frame.firstLocal);
  frames.pop_back();
}

void Machine::finishCall(ArrayRef<Cell> values) {
  if (frames.empty())
    return halt(Stop::Returned, "");
  const Frame &frame = frames.back();
  for (auto [cell, part] : enumerate(frame.site->results)) {
    Cell &result = registers[frame.firstRegister + frame.site->result + cell];
    result = cell < values.size() ? values[cell] : undefinedCell(part.width);
    result.bits &= lowBits(part.width);
    result.unknown &= lowBits(part.width);
  }
}

void Machine::callMathFunction(const Computation &what) {
  std::array<const Cell *, 3> operands = {};
  size_t next = 0;
  for (auto [operand, width] : zip(operands, what.operandWidths))
    operand = arguments.data() + std::exchange(next, next + cellsFor(width));
  std::array<Cell, 2> result;
  fuel -= 20;
  compute(what, operands, result.data(), role == Role::OtherReference);
  result[0].derivation = derive({Opcode::Compute}, arguments[0], {});
  finishCall(result);
}

void Machine::call(const CallSite &site) {
  Model model = site.model;
  const FunctionCode *function = model ? nullptr : functionAt(callee);
  if (function && (function->hasBody() || function->model || function->mathFunction)) {
    if (site.convention != function->convention ||
        !haveSameWidths(site.arguments, function->parameters, function->isVariadic) ||
        !haveSameWidths(function->results, site.results, site.results.empty()))
      return undefined("calls " + function->name + " as a function of another type",
                       {.derivation = culprit}, /*isAddress=*/true);
    if (function->hasBody())
      return enter(*function, site.arguments);
    if (function->mathFunction)
      return callMathFunction(*function->mathFunction);
    model = function->model;
  }
  if (model) {
    LibraryCall libraryCall(*this, site);
    Cell result = model(libraryCall);
    if (libraryCall.thrown && stop == Stop::None)
      return unwind(*libraryCall.thrown);
    return finishCall(result);
  }

  // A made-up pointer that is called is an unknown function.
  const Object *target = memory.objectAt(callee);
  if (!function && (!target || target->home != Object::InInput))
    return undefined("calls what is not a function", {.derivation = culprit}, /*isAddress=*/true);
  callUnknown(site);
}

Conduct Machine::conductOfCall() const {
  Conduct conduct = frames.back().site->conduct;
  if (const FunctionCode *function = functionAt(callee)) {
    const Conduct &declared = function->conduct;
    conduct.writesMemory &= declared.writesMemory;
    conduct.readsArguments &= declared.readsArguments;
    conduct.readsOtherMemory &= declared.readsOtherMemory;
    conduct.mayThrow &= declared.mayThrow;
    conduct.mayReturn &= declared.mayReturn;
    conduct.returnsNewObject |= declared.returnsNewObject;
    conduct.returnedArgument = std::min(conduct.returnedArgument, declared.returnedArgument);
  }
  return conduct;
}

std::vector<Argument> Machine::describeArguments() const {
  std::vector<Argument> described = frames.back().site->arguments;
  if (const FunctionCode *function = functionAt(callee))
    for (auto [argument, parameter] : zip(described, function->parameters)) {
      argument.use.reads &= parameter.use.reads;
      argument.use.writes &= parameter.use.writes;
      argument.use.captures &= parameter.use.captures;
    }
  return described;
}

void Machine::callUnknown(const CallSite &site) {
  fuel -= 20;
  Conduct conduct = conductOfCall();
  if (conduct.writesMemory) {
    if (isReference() && frames.back().isPure)
      undefined("has an effect in a function that promised none");
    return halt(Stop::CallsUnknown, "");
  }

  // Passes move, merge and drop calls that write no memory, so such a call is not a stop. Its
  // made-up result depends only on the callee and on those arguments that are the same in every
  // version.
  uint64_t identity = callee;
  for (auto [argument, value] : zip(site.arguments, arguments)) {
    if (isReference() && !use(value, "passes"))
      return;
    const Object *object = argument.kind == Kind::Pointer ? memory.objectAt(value.bits) : nullptr;
    identity = scramble(identity) + (object && object->isMovable ? 0 : value.bits);
  }
  conduct.mayReturn = true;
  answer({identity, conduct});
}

std::optional<Exception> Machine::chooseException(uint64_t identity) {
  std::vector<uint64_t> types = {1};
  const Frame *catcher = nullptr;
  for (const Frame &frame : reverse(frames)) {
    if (frame.site->unwindEdge != noIndex) {
      catcher = catcher ? catcher : &frame;
      append_range(types, frame.site->pad.types);
    } else if (!frame.site->conduct.mayThrow) {
      break;
    }
    if (!frame.function->conduct.mayThrow)
      break;
  }
  // Throw only if a landing pad would run. Otherwise the exception would test no more code.
  if (!catcher)
    return std::nullopt;

  constexpr uint64_t throwingValue = 7;
  Cell roll = readMadeUp(identity, Throws, {0, 8});
  if (roll.bits != throwingValue) {
    if (recorder)
      recorder->noteFork(catcher->function->firstEdge + catcher->site->unwindEdge,
                         {roll.derivation, throwingValue});
    return std::nullopt;
  }
  Cell pointer = readMadeUp(identity, ThrownObject,
                            {0, static_cast<uint8_t>(code.pointerWidth), Kind::Pointer});
  return Exception{pointer, types[readMadeUp(identity, ThrownType, {0, 8}).bits % types.size()]};
}

Answer Machine::decideAnswer() {
  Answer decided{scramble(callee) + callCounts[callee]++, conductOfCall()};
  if (decided.conduct.mayThrow)
    decided.exception = chooseException(decided.identity);

  // Given a pointer to a local or a heap block, the unknown function writes its undefined bytes, or
  // all of it if it has at most 8 bytes. Writing more would only destroy what the caller set up.
  for (auto [index, argument, value] : enumerate(describeArguments(), arguments)) {
    Object *object = argument.kind == Kind::Pointer && argument.use.writes && value.isMovable
                         ? memory.objectAt(value.bits)
                         : nullptr;
    if (!object || object->home == Object::Global || !object->isAlive ||
        !object->holds(value.bits, 1) || object->inputKey || object->restrictCount > 0)
      continue;
    uint64_t room = std::min(object->end() - value.bits, mostOutputBytes);
    fuel -= static_cast<int64_t>(room / 8);
    for (uint32_t offset = 0; offset < room; ++offset) {
      uint64_t address = value.bits + offset;
      if (object->size > 8 && memory.pageAt(*object, address).unknown[address % pageBytes] != 0xFF)
        continue;
      Answer::Output *last = decided.outputs.empty() ? nullptr : &decided.outputs.back();
      if (last && last->argument == index && last->offset + last->bytes == offset)
        ++last->bytes;
      else
        decided.outputs.push_back({static_cast<uint32_t>(index), offset, 1});
    }
  }
  return decided;
}

void Machine::answer(const Answer &given) {
  stop = Stop::None;
  for (auto [argument, offset, bytes] : given.outputs)
    if (Object *object = reach(arguments[argument], offset, bytes, /*writes=*/true))
      memory.fillFromInput(*object, arguments[argument].bits + offset, bytes,
                           keyOf(given.identity, FirstOutput + argument) + offset);
  if (given.exception)
    return unwind(*given.exception);
  if (!given.conduct.mayReturn)
    return halt(Stop::Ended, "");
  if (given.conduct.returnedArgument < arguments.size())
    return finishCall(arguments[given.conduct.returnedArgument]);

  SmallVector<Cell, 2> values;
  for (auto [index, part] : enumerate(frames.back().site->results))
    values.push_back(readMadeUp(given.identity, index, part));
  if (given.conduct.returnsNewObject && values.size() == 1 && values[0].bits != 0) {
    Cell block = allocate(Object::Heap, unknownObjectBytes);
    if (Object *object = memory.objectAt(block.bits))
      object->inputKey = keyOf(given.identity, NewObject);
    block.derivation = values[0].derivation;
    values[0] = block;
  }
  finishCall(values);
}

/// The selector that the landing pad gets for an exception of this type, or nothing if the pad lets
/// the exception pass.
std::optional<uint64_t> Machine::selectorOf(const LandingPad &pad, uint64_t type) {
  // Collect the type's base classes. The `type_info` of a class with one base has three words, and
  // the last points to the base's `type_info`.
  SmallVector<uint64_t> ancestors = {0, type};
  uint64_t word = code.pointerWidth / 8;
  for (Object *info = memory.objectAt(type); info && ancestors.size() < 32;
       info = memory.objectAt(ancestors.back())) {
    if (!info->global || !info->global->hasInitializer || info->size != 3 * word)
      break;
    ancestors.push_back(
        memory.load(*info, info->base + (2 * word), {0, static_cast<uint8_t>(8 * word)}).bits);
  }
  for (uint64_t caughtType : pad.types)
    if (is_contained(ancestors, caughtType))
      return caughtType & UINT32_MAX;
  if (pad.hasFilter)
    return UINT32_MAX;
  return pad.isCleanup ? std::optional<uint64_t>(1) : std::nullopt;
}

void Machine::unwind(Exception thrown) {
  typeOfException[thrown.pointer.bits] = thrown.type;
  for (; !frames.empty(); leave()) {
    Frame &frame = frames.back();
    const CallSite *site = frame.site;
    if (site && site->unwindEdge != noIndex) {
      if (std::optional<uint64_t> selector = selectorOf(site->pad, thrown.type)) {
        Cell *own = &registers[frame.firstRegister];
        frame.next = take(*frame.function, site->unwindEdge, own);
        own[site->pad.result] = thrown.pointer;
        own[site->pad.result + 1] = {*selector};
        return;
      }
    }
    if (isReference() && (!frame.function->conduct.mayThrow || (site && !site->conduct.mayThrow)))
      return undefined("throws from a function that promised not to");
  }
  exception = thrown;
  halt(Stop::Threw, "");
}

Stop Machine::resume() {
  while (canResume()) {
    if (frames.empty()) {
      uint64_t address = constructorsBegun < code.constructors.size()
                             ? code.constructors[constructorsBegun++]
                             : input->calls[callsBegun++];
      const FunctionCode *function = functionAt(address);
      if (function && function->hasBody())
        begin(*function);
      else
        halt(Stop::Unsupported, "a constructor that is defined elsewhere");
    }
    // `globalopt` may have done a constructor's work beforehand, so its end is not a stop.
    if (run() != Stop::Returned || callsBegun > 0)
      break;
    stop = Stop::None;
  }
  return stop;
}

Stop Machine::runAlone(const Input &given, int64_t givenFuel, Recorder *givenRecorder) {
  for (reset(given, givenFuel, givenRecorder); canResume();)
    if (resume() == Stop::CallsUnknown)
      answer(decideAnswer());
  return stop;
}

} // namespace phasewalk::check
