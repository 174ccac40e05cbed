// One test of a module: the functions to call, and every value that comes from outside.
//
// Those values are the arguments, the memory that they point to, the variables that a caller could
// have set, and the results of unknown functions (those with neither a body nor a model). All are
// stored as bytes of one sparse image. Memory is keyed by its own address and everything else by a
// hash. So any version of the module can run on the same input, whatever order and widths it reads
// the values in.
#pragma once

#include "core/check/code/cell.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallVector.h"

namespace phasewalk::check {

/// The place of a byte in an input's image.
using Key = uint32_t;

/// The key of a value that is not in memory, such as the result of the third call of `getc`.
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

/// Which functions a test may call, and which variables it may set.
enum class Reach : uint8_t {
  /// Does only what a caller outside the module could: it calls entries (see
  /// FunctionCode::isEntry), and internal variables start from their initializers. Every correct
  /// version of the module behaves the same on such an input.
  FromOutside,
  /// Calls any function, and makes up and compares internal variables too. This is valid only
  /// across passes that do not rely on knowing all the uses of an internal symbol.
  Direct,
};

class Input {
public:
  /// The addresses of the functions to call, in order.
  llvm::SmallVector<uint64_t, 2> calls;
  Reach reach = Reach::FromOutside;
  /// If set, variables keep their initializers, as when a program starts, and are not made up.
  bool startsFromInitializers = false;
  /// How many objects have been made up for its pointers to point to.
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

  /// Forgets every chosen byte except those of these choices.
  void rewrite(llvm::ArrayRef<Choice> choices) {
    words.shrink_and_clear();
    for (const Choice &choice : choices)
      write(choice);
  }

private:
  struct Word {
    uint64_t bits = 0;
    /// A bit for each byte, set if that byte has been chosen.
    uint8_t chosen = 0;
  };
  llvm::DenseMap<uint32_t, Word> words;
};

} // namespace phasewalk::check
