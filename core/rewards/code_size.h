// A state's machine code, and its size in bytes.
#pragma once

#include "core/observations/subject.h"
#include "core/program/emit.h"

namespace phasewalk {

/// Generates code for a copy of the state.
llvm::Expected<std::string> emitCode(const Subject &subject, const EmitOptions &options = {});

} // namespace phasewalk
