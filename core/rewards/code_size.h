// A state's machine code, and its size in bytes.
#pragma once

#include "core/codegen/emit.h"
#include "core/state/subject.h"

namespace phasewalk {

/// Generates code for a copy of the state.
llvm::Expected<std::string> emitCode(const Subject &subject, const EmitOptions &options = {});

/// The state's object file. The latest is kept, since a total is often followed by a question about
/// its parts. It is valid until the next call.
llvm::Expected<llvm::StringRef> objectOf(const Subject &subject);

/// CodeSizeBytes, exactly.
llvm::Expected<uint64_t> measureCodeSize(const Subject &subject);

/// An estimate of CodeSizeBytes that generates code only for function bodies that it has not seen
/// in this program. The result depends on the state alone, and never on what was seen earlier, so a
/// search that uses it as a filter stays reproducible. docs/observations.md says how close it is.
llvm::Expected<double> estimateCodeSize(const Subject &subject);

/// How many function bodies estimates have had to generate code for.
uint64_t functionsEstimated(Program &program);

} // namespace phasewalk
