// What a model of a library function can do to the machine that called it.
//
// An operation that is undefined stops the machine and gives zero, so a model may go on without
// asking after each one. Only its loops must end when the machine has stopped.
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
  /// As it was passed, even if it is undefined.
  Cell argument(size_t index);
  uint64_t number(size_t index);
  int64_t signedNumber(size_t index);

  /// A value that the function's result depends on, and so must be defined.
  Cell read(const Cell &pointer, uint64_t offset, unsigned bytes = 1);
  void write(const Cell &pointer, uint64_t offset, unsigned bytes, const Cell &value);
  /// Up to its terminator, or to `limit` bytes.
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
  /// Set to throw in place of returning.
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
