// The models of <string.h>, and of reading integers from text.
#include "core/check/machine/c_library.h"

#include "core/check/machine/library_call.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;

namespace phasewalk::check {
namespace {

std::string stringAt(LibraryCall &call, size_t argument, uint64_t limit = UINT64_MAX) {
  return call.readString(call.argument(argument), limit);
}

Cell pointerOrNull(LibraryCall &call, size_t position) {
  return position == std::string::npos ? Cell() : call.argument(0) + position;
}

/// Only the sign of the result is specified.
Cell compareBytes(LibraryCall &call, uint64_t limit, bool stopsAtZero) {
  Cell left = call.argument(0), right = call.argument(1);
  uint64_t offset = 0;
  Cell a, b;
  for (; offset < limit && a.bits == b.bits && call.isRunning(); ++offset) {
    a = call.read(left, offset);
    b = call.read(right, offset);
    if (stopsAtZero && a.bits == 0)
      break;
  }
  int64_t sign = a.bits < b.bits ? -1 : a.bits != b.bits;
  Cell result{static_cast<uint64_t>(call.takesOtherChoice() ? sign * 77 : sign)};

  // While inputs are being made, record which bytes of the input would make the two sides equal.
  if ((a.derivation | b.derivation) != 0) {
    constexpr uint64_t longestMatch = 32;
    if (a.derivation == 0)
      std::swap(left, right);
    Memory &memory = call.machine.memory;
    Object *changed = memory.objectAt(left.bits), *held = memory.objectAt(right.bits);
    SmallVector<Goal> goals;
    for (uint64_t at = 0; at < std::min(limit, longestMatch); ++at) {
      if (!changed || !held || !changed->holds(left.bits + at, 1) ||
          !held->holds(right.bits + at, 1))
        break;
      uint64_t wanted = memory.load(*held, right.bits + at, {0, 8}).bits;
      goals.push_back({memory.load(*changed, left.bits + at, {0, 8}).derivation, wanted});
      if (stopsAtZero && wanted == 0)
        break;
    }
    result.derivation = call.deriveFrom(goals);
  }
  return result;
}

/// LLVM may load all the bytes at once, so all must be there, even past the first difference.
Cell compareMemory(LibraryCall &call) {
  uint64_t bytes = call.number(2);
  for (uint64_t offset = 0; offset < bytes && call.isRunning(); ++offset)
    for (size_t side : {0, 1})
      call.read(call.argument(side), offset);
  return compareBytes(call, bytes, /*stopsAtZero=*/false);
}

Cell findByte(LibraryCall &call, bool fromEnd) {
  uint64_t wanted = call.number(1) & 0xFF, bytes = call.number(2);
  for (uint64_t count = 0; count < bytes && call.isRunning(); ++count)
    if (uint64_t offset = fromEnd ? bytes - 1 - count : count;
        call.read(call.argument(0), offset).bits == wanted)
      return call.argument(0) + offset;
  return {};
}

Cell stringLength(LibraryCall &call) {
  Cell length{stringAt(call, 0).size()};
  // Tie the length to the first byte, so that a goal of another length changes that byte.
  if (Cell first = call.read(call.argument(0), 0); first.derivation != 0)
    length.derivation = call.deriveFrom(Goal{first.derivation, 0});
  return length;
}

/// Returns the address of the terminator.
Cell copyString(LibraryCall &call, const Cell &to, uint64_t limit = UINT64_MAX) {
  uint64_t length = stringAt(call, 1, limit).size();
  call.copy(to, call.argument(1), {length}, /*mayOverlap=*/false);
  call.write(to, length, 1, {});
  return to + length;
}

/// Returns the address of the first byte of padding.
Cell copyPadded(LibraryCall &call) {
  uint64_t room = call.number(2), length = stringAt(call, 1, room).size();
  call.copy(call.argument(0), call.argument(1), {length}, /*mayOverlap=*/false);
  call.fill(call.argument(0) + length, {}, call.argument(2) + -length);
  return call.argument(0) + length;
}

Cell appendString(LibraryCall &call, uint64_t limit) {
  copyString(call, call.argument(0) + stringAt(call, 0).size(), limit);
  return call.argument(0);
}

Cell duplicateString(LibraryCall &call, uint64_t limit) {
  std::string text = stringAt(call, 0, limit) + '\0';
  Cell block = call.allocate({text.size()});
  call.writeBytes(block, text);
  return block;
}

template <bool MayOverlap> Cell copyMemory(LibraryCall &call) {
  call.copy(call.argument(0), call.argument(1), call.argument(2), MayOverlap);
  return call.argument(0);
}

Cell fillMemory(LibraryCall &call) {
  call.fill(call.argument(0), call.argument(1), call.argument(2));
  return call.argument(0);
}

/// Models `atoi`, `strtol` and their like. A number that does not fit in a signed 32-bit integer is
/// returned as undefined, whatever the function's result type.
Cell parseInteger(LibraryCall &call) {
  bool hasBase = call.argumentCount() == 3;
  std::string text = stringAt(call, 0);
  uint64_t base = hasBase ? call.number(2) : 10;
  if (base == 1 || base > 36) {
    call.halt(Stop::Unsupported, "a base that strtol does not have");
    return {};
  }
  char *end = nullptr;
  int64_t value = std::strtoll(text.c_str(), &end, static_cast<int>(base));
  if (hasBase && call.number(1) != 0)
    call.write(call.argument(1), 0, call.pointerBytes(), call.argument(0) + (end - text.c_str()));
  return {static_cast<uint64_t>(value), isInt<32>(value) ? 0 : UINT64_MAX};
}

} // namespace

Model findStringModel(StringRef name) {
  using Call = LibraryCall;
  // The checked forms take the same arguments, and then the size of the destination.
  if (name.starts_with("__") && name.consume_back("_chk"))
    name = name.drop_front(2);
  return StringSwitch<Model>(name)
      .Case("memcpy", copyMemory<false>)
      .Case("memmove", copyMemory<true>)
      .Case("mempcpy", [](Call &call) { return copyMemory<false>(call) + call.number(2); })
      .Case("memset", fillMemory)
      .Case("bcopy",
            [](Call &call) {
              call.copy(call.argument(1), call.argument(0), call.argument(2), /*mayOverlap=*/true);
              return Cell();
            })
      .Case("bzero",
            [](Call &call) {
              call.fill(call.argument(0), {}, call.argument(1));
              return Cell();
            })
      .Cases("memcmp", "bcmp", compareMemory)
      .Case("strcmp", [](Call &call) { return compareBytes(call, UINT64_MAX, true); })
      .Case("strncmp", [](Call &call) { return compareBytes(call, call.number(2), true); })
      .Case("strlen", stringLength)
      .Case("strnlen", [](Call &call) { return Cell{stringAt(call, 0, call.number(1)).size()}; })
      .Case("memchr", [](Call &call) { return findByte(call, /*fromEnd=*/false); })
      .Case("memrchr", [](Call &call) { return findByte(call, /*fromEnd=*/true); })
      .Case("strchr",
            [](Call &call) {
              auto wanted = static_cast<char>(call.number(1));
              return pointerOrNull(call, (stringAt(call, 0) + '\0').find(wanted));
            })
      .Case("strrchr",
            [](Call &call) {
              auto wanted = static_cast<char>(call.number(1));
              return pointerOrNull(call, (stringAt(call, 0) + '\0').rfind(wanted));
            })
      .Case("strstr",
            [](Call &call) {
              std::string text = stringAt(call, 0);
              return pointerOrNull(call, text.find(stringAt(call, 1)));
            })
      .Case("strpbrk",
            [](Call &call) {
              std::string text = stringAt(call, 0);
              return pointerOrNull(call, text.find_first_of(stringAt(call, 1)));
            })
      .Case("strspn",
            [](Call &call) {
              std::string text = stringAt(call, 0);
              return Cell{std::min(text.find_first_not_of(stringAt(call, 1)), text.size())};
            })
      .Case("strcspn",
            [](Call &call) {
              std::string text = stringAt(call, 0);
              return Cell{std::min(text.find_first_of(stringAt(call, 1)), text.size())};
            })
      .Case("stpcpy", [](Call &call) { return copyString(call, call.argument(0)); })
      .Case("strcpy",
            [](Call &call) {
              copyString(call, call.argument(0));
              return call.argument(0);
            })
      .Case("stpncpy", copyPadded)
      .Case("strncpy",
            [](Call &call) {
              copyPadded(call);
              return call.argument(0);
            })
      .Case("strcat", [](Call &call) { return appendString(call, UINT64_MAX); })
      .Case("strncat", [](Call &call) { return appendString(call, call.number(2)); })
      .Case("strdup", [](Call &call) { return duplicateString(call, UINT64_MAX); })
      .Case("strndup", [](Call &call) { return duplicateString(call, call.number(1)); })
      .Cases("atoi", "atol", "atoll", "strtol", "strtoll", "strtoul", "strtoull", parseInteger)
      .Default(nullptr);
}

} // namespace phasewalk::check
