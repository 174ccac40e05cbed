// Where the interpreter puts things. Addresses are cut into ranges of 64 KiB, and no two objects
// share a range, so an address says which object it belongs to.
//
//   The first global is at 0x04001000, in the range 0x0400. If it is small, the next one is at
//   0x04011000, in the range 0x0401.
//
// A symbol has the same address in every version of a module that was lowered with one
// AddressSpace, so an input that was made for one version fits the others.
#pragma once

#include "llvm/ADT/StringMap.h"

#include <cstdint>
#include <optional>

namespace phasewalk::check {

constexpr unsigned rangeBits = 16;
constexpr uint64_t rangeBytes = uint64_t{1} << rangeBits;
/// The unused bytes before each object. This is also the alignment that every object gets.
constexpr uint64_t marginBytes = 4096;

/// How many ranges an object takes, with its margin and the address just past its end.
inline uint64_t rangesFor(uint64_t bytes) { return ((marginBytes + bytes) >> rangeBits) + 1; }

/// The low 32 bits of the addresses in each region.
namespace region {
constexpr uint32_t functions = 0x0100'0000;
constexpr uint32_t labels = 0x0300'0000;
constexpr uint32_t globals = 0x0400'0000;
constexpr uint32_t inputs = 0x6000'0000;
/// The stack and the heap.
constexpr uint32_t allocations = 0x7000'0000;
constexpr uint32_t end = 0xE000'0000;
} // namespace region

constexpr uint32_t functionSpacing = 16;
/// An object that a made-up pointer leads to has no declared size, so each is given this many
/// bytes. The pointer points `inputObjectLead` bytes in, since code may use negative offsets.
constexpr uint32_t inputObjectSpacing = 4 * rangeBytes;
constexpr uint32_t inputObjectLead = rangeBytes;
constexpr uint32_t mostInputObjects = (region::allocations - region::inputs) / inputObjectSpacing;

class AddressSpace {
public:
  explicit AddressSpace(unsigned pointerWidth)
      : pointerWidth(pointerWidth), highBits(pointerWidth == 64 ? uint64_t{0x5500} << 32 : 0) {}

  /// These two return the symbol's address, or nothing if its region is full. A symbol without a
  /// name gets a new address each time.
  std::optional<uint64_t> placeFunction(llvm::StringRef name) {
    return place(name, nextFunction, functionSpacing, region::labels);
  }
  std::optional<uint64_t> placeGlobal(llvm::StringRef name, uint64_t bytes) {
    return place(name, nextGlobal, rangesFor(bytes) * rangeBytes, region::inputs);
  }

  unsigned pointerWidth;
  /// These bits are set in every address, so that a 64-bit pointer that was wrongly truncated to 32
  /// bits is not a valid address.
  uint64_t highBits;

private:
  std::optional<uint64_t> place(llvm::StringRef name, uint64_t &next, uint64_t bytes,
                                uint64_t end) {
    if (auto known = addresses.find(name); known != addresses.end())
      return known->second;
    if (bytes > end || next + bytes > end)
      return std::nullopt;
    uint64_t address = highBits | next;
    next += bytes;
    if (!name.empty())
      addresses[name] = address;
    return address;
  }

  llvm::StringMap<uint64_t> addresses;
  uint64_t nextFunction = region::functions;
  uint64_t nextGlobal = region::globals + marginBytes;
};

} // namespace phasewalk::check
