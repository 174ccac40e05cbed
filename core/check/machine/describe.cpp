#include "core/check/machine/describe.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/JSON.h"

#include <bit>

using namespace llvm;

namespace phasewalk::check {
namespace {

std::string withOffset(const std::string &name, int64_t offset) {
  return offset == 0 ? name : name + (offset < 0 ? "[" : "[+") + std::to_string(offset) + "]";
}

std::vector<Part> partsOf(ArrayRef<Argument> arguments) {
  return {arguments.begin(), arguments.end()};
}

} // namespace

std::string readableName(StringRef symbol) {
  return symbol.empty() ? "(unnamed)" : json::fixUTF8(demangle(symbol));
}

std::string describePlace(Machine &machine, uint64_t address) {
  if (const FunctionCode *function = machine.functionAt(address))
    return readableName(function->name);
  const Object *object = machine.memory.objectAt(address);
  if (!object || object->home == Object::Device || address - object->base > object->size)
    return "0x" + utohexstr(address, /*LowerCase=*/true);
  auto offset = static_cast<int64_t>(address - object->base);
  if (object->global)
    return withOffset(readableName(object->global->name), offset);
  if (object->home != Object::InInput)
    return withOffset(object->home == Object::Stack ? "a local" : "a heap block", offset);
  uint32_t number = (static_cast<uint32_t>(address) - region::inputs) / inputObjectSpacing;
  return withOffset("object" + std::to_string(number + 1),
                    offset - static_cast<int64_t>(inputObjectLead - marginBytes));
}

std::string describeValue(Machine &machine, const Cell &value, Part part) {
  if (value.isPoison || value.unknown == lowBits(part.width))
    return value.isPoison ? "poison" : "an undefined value";
  if (part.kind == Kind::Pointer)
    return value.bits == 0 ? "null" : "&" + describePlace(machine, value.bits);
  if (part.kind != Kind::Float)
    return std::to_string(part.width == 1 ? static_cast<int64_t>(value.bits)
                                          : SignExtend64(value.bits, part.width));
  std::string text;
  raw_string_ostream(text) << (part.width == 32
                                   ? format("%.9g", double{std::bit_cast<float>(
                                                        static_cast<uint32_t>(value.bits))})
                                   : format("%.17g", std::bit_cast<double>(value.bits)));
  return text;
}

std::string describeValues(Machine &machine, ArrayRef<Cell> values, ArrayRef<Part> parts) {
  constexpr size_t mostShown = 8;
  std::vector<std::string> words;
  for (auto [value, part] : zip(values.take_front(mostShown), parts))
    words.push_back(describeValue(machine, value, part));
  return join(words, ", ") + (values.size() > mostShown ? ", …" : "");
}

std::string describeStop(Machine &machine) {
  switch (machine.stop) {
  case Stop::CallsUnknown:
    return "calls " + describePlace(machine, machine.callee) + "(" +
           describeValues(machine, machine.arguments, partsOf(machine.describeArguments())) + ")";
  case Stop::Returned:
    return machine.results.empty()
               ? "returns"
               : "returns " + describeValues(machine, machine.results, machine.entry->results);
  case Stop::Threw:
    return "lets an exception out";
  case Stop::Ended:
    return "ends the program";
  default:
    return json::fixUTF8(machine.reason);
  }
}

std::string describeAccess(Machine &machine, const Access &access) {
  if (access.what == Access::Fence)
    return "has a fence";
  if (access.what == Access::EndCatch)
    return "ends a catch";
  std::string place = access.address == 0 ? "a variable" : describePlace(machine, access.address);
  if (access.what == Access::Free)
    return "frees " + place;
  std::string how = access.isVolatile ? " as volatile" : " atomically";
  if (access.what == Access::Read)
    return "reads " + std::to_string(access.width) + " bits of " + place + how;
  return "sets " + place + " to " + describeValue(machine, access.value, {0, access.width}) + how;
}

std::string describeInput(Machine &machine, const Input &input, ArrayRef<Choice> choices) {
  std::string text = readableName(machine.entry->name);
  // A demangled name ends in the types of its parameters.
  text = StringRef(text).take_until([](char each) { return each == '('; }).str() + "(" +
         describeValues(machine, machine.entryArguments, partsOf(machine.entry->parameters)) + ")";
  for (uint64_t earlier : input.calls) {
    if (earlier == machine.entry->address)
      break;
    text += " after " + describePlace(machine, earlier);
  }

  constexpr size_t mostShown = 6;
  std::vector<std::string> memory;
  for (const Choice &choice : choices)
    if (choice.key < region::allocations)
      memory.push_back(describePlace(machine, machine.code.highBits + choice.key) + " = " +
                       describeValue(machine, {choice.value & lowBits(choice.width)},
                                     {0, choice.width, choice.kind}));
  if (memory.size() > mostShown) {
    memory.resize(mostShown);
    memory.emplace_back("…");
  }
  return memory.empty() ? text : text + ", with " + join(memory, ", ");
}

} // namespace phasewalk::check
