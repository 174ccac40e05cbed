// What a model of a library function can do to the machine that called it.
//
// An operation that is undefined stops the machine and returns zero, so a model need not check for
// failure after each one. Only its loops must check `isRunning`, so that they end.
#pragma once

#include "core/check/machine/machine.h"

namespace phasewalk::check {

class LibraryCall {
public:
  LibraryCall(Machine &machine, const CallSite &site) : machine(machine), site(site) {}

  bool isRunning() const { return machine.stop == Stop::None; }
  bool takesOtherChoice() const { return machine.role == Role::OtherReference; }
  unsigned pointerBytes() const { return machine.code.pointerWidth / 8; }
  size_t argumentCount() const { return machine.arguments.size(); }
  /// The argument as it was passed, even if it is undefined. `number` and `signedNumber` instead
  /// stop the run on an undefined value.
  Cell argument(size_t index);
  uint64_t number(size_t index);
  int64_t signedNumber(size_t index);

  /// Reads a value that the function's result depends on, so an undefined one stops the run.
  Cell read(const Cell &pointer, uint64_t offset, unsigned bytes = 1);
  void write(const Cell &pointer, uint64_t offset, unsigned bytes, const Cell &value);
  /// Reads up to the string's terminator, or at most `limit` bytes.
  std::string readString(const Cell &pointer, uint64_t limit = UINT64_MAX);
  void writeBytes(const Cell &pointer, llvm::StringRef bytes);
  void copy(const Cell &to, const Cell &from, const Cell &bytes, bool mayOverlap);
  void fill(const Cell &to, const Cell &byte, const Cell &bytes);

  Cell allocate(const Cell &bytes);
  /// Returns how many bytes the block had.
  uint64_t sizeOfBlock(const Cell &pointer);
  void free(const Cell &pointer);
  void setAlive(const Cell &pointer, bool isAlive);
  void print(const Cell &stream, llvm::StringRef text);

  /// A derivation for a result that is zero if the goals are met.
  uint32_t deriveFrom(llvm::ArrayRef<Goal> goals);
  Cell variableArguments() const { return machine.frames.back().variableArguments; }
  std::vector<Exception> &caught() { return machine.caught; }
  uint64_t typeOfException(const Cell &pointer) { return machine.typeOfException[pointer.bits]; }
  void undefined(const llvm::Twine &what, const Cell &cause = {}) {
    machine.undefined(what, cause);
  }
  void halt(Stop why, const llvm::Twine &what) { machine.halt(why, what); }

  Machine &machine;
  /// A model sets this to throw an exception instead of returning.
  std::optional<Exception> thrown;

private:
  /// Takes fuel for the bytes. Returns false if there is nothing to do, or no fuel to do it with.
  bool charge(const Cell &bytes);

  const CallSite &site;
};

inline Cell operator+(Cell pointer, uint64_t offset) {
  pointer.bits += offset;
  return pointer;
}

} // namespace phasewalk::check
