#include "core/check/machine/library_call.h"

using namespace llvm;

namespace phasewalk::check {

Cell LibraryCall::argument(size_t index) {
  if (index < argumentCount())
    return machine.arguments[index];
  undefined("passes too few arguments");
  return {};
}

uint64_t LibraryCall::number(size_t index) {
  Cell value = argument(index);
  return machine.use(value, "passes") ? value.bits : 0;
}

int64_t LibraryCall::signedNumber(size_t index) {
  uint64_t bits = number(index);
  return isRunning() ? SignExtend64(bits, site.arguments[index].width) : 0;
}

bool LibraryCall::charge(const Cell &bytes) {
  if (!machine.use(bytes, "takes a size from") || bytes.bits == 0)
    return false;
  machine.fuel -= static_cast<int64_t>(bytes.bits / 16) + 2;
  if (machine.fuel < 0 && isRunning()) {
    machine.culprit = bytes.derivation;
    machine.isCulpritAnAddress = false;
    halt(Stop::OutOfFuel, "does not finish");
  }
  return isRunning();
}

Cell LibraryCall::read(const Cell &pointer, uint64_t offset, unsigned bytes) {
  if (!charge({bytes}))
    return {};
  Part part{0, static_cast<uint8_t>(8 * bytes)};
  Object *object = machine.reach(pointer, offset, bytes, /*writes=*/false);
  Cell value = object ? machine.memory.load(*object, pointer.bits + offset, part)
                      : undefinedCell(part.width);
  return machine.use(value, "gives the C library") && isRunning() ? value : Cell();
}

void LibraryCall::write(const Cell &pointer, uint64_t offset, unsigned bytes, const Cell &value) {
  if (Object *object = machine.reach(pointer, offset, bytes, /*writes=*/true))
    machine.memory.store(*object, pointer.bits + offset, bytes, value);
}

std::string LibraryCall::readString(const Cell &pointer, uint64_t limit) {
  std::string text;
  while (text.size() < limit) {
    uint64_t byte = read(pointer, text.size()).bits;
    if (byte == 0)
      break;
    text += static_cast<char>(byte);
  }
  return text;
}

void LibraryCall::writeBytes(const Cell &pointer, StringRef bytes) {
  for (size_t offset = 0; offset < bytes.size() && charge({1}); ++offset)
    write(pointer, offset, 1, {static_cast<uint8_t>(bytes[offset])});
}

void LibraryCall::copy(const Cell &to, const Cell &from, const Cell &bytes, bool mayOverlap) {
  if (!charge(bytes))
    return;
  Object *source = machine.reach(from, 0, bytes.bits, /*writes=*/false);
  Object *target = machine.reach(to, 0, bytes.bits, /*writes=*/true);
  uint64_t distance = std::max(to.bits, from.bits) - std::min(to.bits, from.bits);
  if (!mayOverlap && distance != 0 && distance < bytes.bits)
    undefined("copies between bytes that overlap", bytes);
  else if (source && target)
    machine.memory.copy(*target, to.bits, *source, from.bits, bytes.bits);
  else if (target)
    machine.memory.fill(*target, to.bits, bytes.bits, undefinedCell(8));
}

void LibraryCall::fill(const Cell &to, const Cell &byte, const Cell &bytes) {
  if (charge(bytes))
    if (Object *target = machine.reach(to, 0, bytes.bits, /*writes=*/true))
      machine.memory.fill(*target, to.bits, bytes.bits, byte);
}

/// An allocation never returns null, since a pass that removes one assumes that it succeeded.
Cell LibraryCall::allocate(const Cell &bytes) {
  if (!machine.use(bytes, "takes a size from"))
    return {};
  machine.culprit = bytes.derivation;
  machine.isCulpritAnAddress = false;
  return machine.allocate(Object::Heap, bytes.bits);
}

uint64_t LibraryCall::sizeOfBlock(const Cell &pointer) {
  const Object *object = machine.reach(pointer, 0, 0, /*writes=*/true);
  return object ? object->end() - pointer.bits : 0;
}

void LibraryCall::free(const Cell &pointer) {
  if (!machine.use(pointer, "frees") || pointer.bits == 0)
    return;
  Object *object = machine.reach(pointer, 0, 0, /*writes=*/true);
  if (object && object->home == Object::InInput) {
    object->isAlive = false;
    machine.accesses.push_back({.what = Access::Free, .address = pointer.bits});
  } else if (object && object->home == Object::Heap && object->base == pointer.bits) {
    machine.memory.release(*object);
  } else {
    machine.undefined("frees what was not allocated", pointer, /*isAddress=*/true);
  }
}

void LibraryCall::setAlive(const Cell &pointer, bool isAlive) {
  Object *object = machine.memory.objectAt(pointer.bits);
  if (!object || object->home != Object::Stack || object->base != pointer.bits)
    return;
  machine.memory.forget(*object);
  object->isAlive = isAlive;
  object->isVisible = false;
}

void LibraryCall::print(const Cell &stream, StringRef text) {
  if (text.empty() || !machine.use(stream, "prints to"))
    return;
  if (machine.isReference() && machine.frames.back().isPure)
    undefined("prints in a function that promised no effect");
  uint64_t identity = stream.isMovable ? 1 : stream.bits;
  if (machine.printed.empty() || machine.printed.back().first != identity)
    machine.printed.emplace_back(identity, "");
  machine.printed.back().second += text;
}

uint32_t LibraryCall::deriveFrom(ArrayRef<Goal> goals) {
  return machine.recorder ? machine.recorder->derivations.addJointGoals(goals) : 0;
}

} // namespace phasewalk::check
