// Loading files of IR, and making from them the module that every episode starts with.
#pragma once

#include "core/ir/read_ir.h"

#include "llvm/ADT/ArrayRef.h"

#include <string>
#include <vector>

namespace phasewalk {

struct ProgramOptions {
  /// Marks functions as `clang -Oz` does.
  bool minsize = false;
  /// If there are any, all other symbols become internal.
  std::vector<std::string> exports;
  /// The processor to compile for, and features to turn on (+name) or off (-name).
  std::string cpu;
  std::vector<std::string> features;
  /// As -ffunction-sections and -fdata-sections.
  bool functionSections = false;
  bool dataSections = false;
};

struct PreparedProgram {
  /// With local names, and with the order of uses.
  std::string bitcode;
  std::string triple;
  unsigned instructions = 0;
  /// What was changed that the user should know of, a sentence each.
  std::vector<std::string> notes;
  /// Whether passes might treat the input differently, so that exported commands must start from
  /// the prepared module.
  bool differsFromInput = false;
  bool isPositionIndependent = false;
  bool hasFunctionSections = false;
  bool hasDataSections = false;
  /// A sentence, if the module alone shows that it cannot be run.
  std::optional<std::string> whyNotRunnable;
};

/// Links the files, of which there must be at least one, into one module.
llvm::Expected<PreparedProgram> prepareProgram(llvm::ArrayRef<IrFile> files,
                                               const ProgramOptions &options);

/// `data` is textual IR or bitcode, and `name` is its file's, for messages.
llvm::Expected<PreparedProgram> prepareProgram(llvm::StringRef name, llvm::StringRef data,
                                               const ProgramOptions &options = {});

} // namespace phasewalk
