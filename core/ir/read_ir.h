// Reading one file of IR, from any version of LLVM, into a valid module without debug information.
#pragma once

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <memory>
#include <set>
#include <string>
#include <vector>

namespace llvm {
class LLVMContext;
class Module;
} // namespace llvm

namespace phasewalk {

struct IrFile {
  /// For messages.
  llvm::StringRef name;
  /// Text, bitcode, or an object file that holds bitcode.
  llvm::StringRef data;
  /// Whether the bundled Clang produced it, in which case rewrites are not reported to the user.
  bool isCompiled = false;
  /// Of its debug information, the line tables stay.
  bool keepsLines = false;
};

struct ReadModule {
  std::unique_ptr<llvm::Module> module;
  /// The spellings of other versions that were rewritten.
  std::set<std::string> rewritten;
  /// What else the user should know of how the file was read.
  std::vector<std::string> notes;
  bool hadDebugInfo = false;
};

llvm::Expected<ReadModule> readIr(const IrFile &file, llvm::LLVMContext &context);

/// Fails if a program of that many instructions is too large.
llvm::Error checkInstructions(llvm::StringRef name, size_t instructions);

} // namespace phasewalk
