// Loading a file of IR, and making from it the module that every episode starts with.
#pragma once

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <string>
#include <vector>

namespace phasewalk {

struct ProgramOptions {
  /// Marks functions as `clang -Oz` does.
  bool minsize = false;
  /// If there are any, all other symbols become internal.
  std::vector<std::string> exports;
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
};

/// `data` is textual IR or bitcode, and `name` is its file's, for messages.
llvm::Expected<PreparedProgram> prepareProgram(llvm::StringRef name, llvm::StringRef data,
                                               const ProgramOptions &options = {});

} // namespace phasewalk
