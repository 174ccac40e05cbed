// Making a state into an object that links, with the C library, to a WASI command.
#pragma once

#include "core/state/subject.h"

#include "llvm/Support/CodeGen.h"

namespace phasewalk {

/// The 64-bit variable that block counters add to. The engine reads it after a run.
constexpr llvm::StringLiteral counterName = "__phasewalk_executed";

/// Makes each block add its number of instructions to the counter, as it is entered.
void addBlockCounters(llvm::Module &module);

struct ExecutableOptions {
  std::optional<llvm::CodeGenOptLevel> level = std::nullopt;
  bool countsBlocks = false;
};

llvm::Expected<std::string> emitForLinking(const Subject &subject,
                                           const ExecutableOptions &options = {});

} // namespace phasewalk
