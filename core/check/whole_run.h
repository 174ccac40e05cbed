// Running a program from `main` to its end in the interpreter, which needs no linker.
#pragma once

#include "core/support/hash.h"
#include "core/support/message.h"

namespace llvm {
class Module;
} // namespace llvm

namespace phasewalk::check {

struct WholeRun {
  /// The instructions of all the blocks that it entered.
  int64_t executed = 0;
  /// A hash of what it printed, and of its exit code.
  Hash behaviour;
  MESSAGE_FIELDS(WholeRun, executed, behaviour)
};

/// Gives nothing unless the run is the very one that a linked program would make. So the program
/// may call only functions that the interpreter has models of, and must end within its fuel. The
/// original must also be free of undefined behaviour.
std::optional<WholeRun> runMain(const llvm::Module &module, bool isOriginal);

} // namespace phasewalk::check
