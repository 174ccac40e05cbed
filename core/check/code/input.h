// One test of a module: the functions to call, and every value that comes from outside.
//
// Those values are the arguments, the memory that they lead to, the variables that a caller could
// have set, and what unknown functions give. All are bytes of one sparse image, in which memory is
// found under its own address and the rest under a hash. So any version of the module can be run
// on the input, in whatever order and widths it reads.
#pragma once

#include "core/check/code/cell.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallVector.h"

namespace phasewalk::check {

/// The place of a byte in an input's image.
using Key = uint32_t;

/// A place for values that are not in memory, such as the result of the third call of `getc`.
inline Key keyOf(uint64_t owner, uint64_t number) {
  return 0x8000'0000 | (scramble(scramble(owner) + number) & 0x7FFF'FFC0);
}

/// One value that a run read from its input.
struct Choice {
  Key key = 0;
  uint8_t width = 0;
  Kind kind = Kind::Integer;
  uint64_t value = 0;

  unsigned bytes() const { return Part{0, width}.bytes(); }
};

enum class Reach : uint8_t {
  /// As a caller outside the module could: only entries are called, and internal variables start
  /// from their initializers. Every right version behaves the same on such an input.
  FromOutside,
  /// Any function is called, and internal variables are made up and compared. This holds only
  /// across passes that do not rely on knowing all the uses of an internal symbol.
  Direct,
};

class Input {
public:
  /// The addresses of the functions, in order.
  llvm::SmallVector<uint64_t, 2> calls;
  Reach reach = Reach::FromOutside;
  /// No variable that has an initializer is made up, as when a program starts.
  bool startsFromInitializers = false;
  /// How many objects its pointers have been given.
  uint32_t objectCount = 0;

  /// Bytes that were never chosen are junk that depends only on their place.
  uint64_t read(Key key, unsigned bytes) const {
    auto wordAt = [&](uint32_t index) {
      auto word = words.find(index);
      return word != words.end() ? word->second.bits : scramble(index);
    };
    uint64_t value = wordAt(key / 8) >> (8 * (key % 8));
    if ((key % 8) + bytes > 8)
      value |= wordAt((key + 8) / 8) << (64 - (8 * (key % 8)));
    return value & lowBits(8 * bytes);
  }

  /// With `keepsChosen`, only the bytes that have not been chosen before are written.
  void write(const Choice &choice, bool keepsChosen = false) {
    for (unsigned byte = 0; byte < choice.bytes(); ++byte) {
      Key at = choice.key + byte;
      Word &word = words.try_emplace(at / 8, Word{scramble(at / 8)}).first->second;
      unsigned shift = 8 * (at % 8);
      if (keepsChosen && (word.chosen >> (at % 8) & 1) != 0)
        continue;
      word.bits &= ~(uint64_t{0xFF} << shift);
      word.bits |= (choice.value >> (8 * byte) & 0xFF) << shift;
      word.chosen |= 1 << (at % 8);
    }
  }

  bool hasChosen(Key key, unsigned bytes) const {
    auto has = [&](Key at) { return (words.lookup(at / 8).chosen >> (at % 8) & 1) != 0; };
    return has(key) && has(key + bytes - 1);
  }

  /// Keeps these choices alone.
  void rewrite(llvm::ArrayRef<Choice> choices) {
    words.shrink_and_clear();
    for (const Choice &choice : choices)
      write(choice);
  }

private:
  struct Word {
    uint64_t bits = 0;
    /// One bit for each byte.
    uint8_t chosen = 0;
  };
  llvm::DenseMap<uint32_t, Word> words;
};

} // namespace phasewalk::check
