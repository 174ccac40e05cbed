// Running a pass that a user has written in JavaScript.
//
// The interpreter is the engine's, since it is downloaded only when a program has such a pass. It
// holds no IR. Whatever the pass does to the module, it does by asking a PassSession:
//
//   dce.pass.js        the interpreter            PassSession
//   I.use_empty()  ->  [14, "h390"]           ->  checks that handle 390 is a Value that still
//   lives true           <-  true                   <-  calls LLVM
//
// docs/passes.md is the manual for users.
#pragma once

#include "core/support/message.h"

#include "llvm/IR/ValueHandle.h"

#include <functional>

namespace llvm {
class Module;
} // namespace llvm

namespace phasewalk {

class PassSession;

struct PassFile {
  /// It ends in NAME.pass.js.
  std::string name;
  std::string source;
  MESSAGE_FIELDS(PassFile, name, source)
};

/// Runs the file's default export. Returns why that failed, or an empty text.
using PassInterpreter = std::function<std::string(const PassFile &, PassSession &)>;

/// The passes among a program's files.
class UserPasses {
public:
  UserPasses(std::vector<PassFile> files, PassInterpreter interpreter)
      : files(std::move(files)), interpreter(std::move(interpreter)) {}
  /// The file of `pass<NAME>`, in any folder and any letter case, or null.
  const PassFile *find(llvm::StringRef name) const;

  const std::vector<PassFile> files;
  const PassInterpreter interpreter;
};

struct PassNote {
  /// It is null once the value has been erased.
  llvm::WeakVH value;
  std::string text;
};

struct PassReport {
  /// What it gave to `console.log`.
  std::string output = {};
  std::vector<PassNote> notes = {};
  /// Why it failed. The module is then as the pass left it, and may be invalid.
  std::optional<std::string> fault = std::nullopt;
  /// It ran to its end, and the fault is the verifier's complaint.
  bool leftInvalidIr = false;
};

PassReport runUserPass(llvm::Module &module, llvm::StringRef name, const UserPasses *passes);

} // namespace phasewalk
