// LLVM's own account of a step: what it did, and what it declined to do and why.
//
//   missed  inline  main  "'parse' not inlined into 'main' because too costly to inline ..."
#pragma once

#include "core/passes/step.h"
#include "core/support/message.h"

#include "llvm/Support/Error.h"

#include <cstdint>
#include <string>
#include <vector>

namespace llvm {
class Module;
} // namespace llvm

namespace phasewalk {

struct Remark {
  enum Kind : uint8_t { Passed, Missed, Analysis };

  Kind kind = Passed;
  std::string pass;
  /// LLVM's name for this sort of remark, such as "TooCostly".
  std::string name;
  std::string function;
  std::string block;
  /// "file:line:column", if the module has line tables.
  std::string location;
  std::string message;
  /// How many times it was made, word for word.
  unsigned count = 1;
  MESSAGE_FIELDS(Remark, kind, pass, name, function, block, location, message, count)
};

SPELLINGS(Remark::Kind, "passed", "missed", "analysis")

/// Runs `step` on `module`, and gives its remarks in the order in which they were first made. Some
/// passes annotate the code when asked for remarks, so the module must be a copy to throw away.
llvm::Expected<std::vector<Remark>> collectRemarks(llvm::Module &module, const Step &step);

} // namespace phasewalk
