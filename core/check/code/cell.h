// The values of the checker's interpreter. Every value of IR is a row of cells:
//
//   i32 is one cell, i128 is two, and { <4 x float>, ptr } is five.
#pragma once

#include "llvm/Support/MathExtras.h"

#include <cstdint>

namespace phasewalk::check {

struct Cell {
  /// Zero above the value's width.
  uint64_t bits = 0;
  /// A mask of the bits that are undefined, such as those loaded from memory that was never
  /// written.
  uint64_t unknown = 0;
  /// Identifies how the value was computed from the input (see machine/derivations.h). Zero if that
  /// is not recorded, or the value does not depend on the input.
  uint32_t derivation = 0;
  bool isPoison = false;
  /// Whether the value comes from the address of something that another version of the module may
  /// put elsewhere: a local, a heap block or an internal symbol.
  bool isMovable = false;

  bool isDefined() const { return unknown == 0 && !isPoison; }
};

/// What a cell is used as, which says what values are worth making up for it.
enum class Kind : uint8_t { Integer, Boolean, Pointer, Float };

/// Describes one cell of a value of some type.
struct Part {
  /// In bytes from the start of the value, when it is in memory.
  uint32_t offset = 0;
  /// In bits, from 1 to 64.
  uint8_t width = 0;
  Kind kind = Kind::Integer;

  unsigned bytes() const { return (width + 7U) / 8; }
};

/// The lowest `width` bits, for a width from 1 to 64.
inline uint64_t lowBits(unsigned width) { return ~uint64_t{0} >> (64 - width); }

/// What undefined bits hold. It is not zero, so that code that relies on them goes wrong.
constexpr uint64_t junk = 0xA5A5'A5A5'A5A5'A5A5;

inline Cell undefinedCell(unsigned width) { return {junk & lowBits(width), lowBits(width)}; }

/// Mixes the bits of a number (SplitMix64's last step). It stands in for Random where seeding a
/// generator for each value would be too slow.
inline uint64_t scramble(uint64_t value) {
  value = (value ^ (value >> 30)) * 0xBF58'476D'1CE4'E5B9;
  value = (value ^ (value >> 27)) * 0x94D0'49BB'1331'11EB;
  return value ^ (value >> 31);
}

} // namespace phasewalk::check
