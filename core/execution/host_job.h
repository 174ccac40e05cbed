// Asking the engine to link or run a state, which the core cannot do: it has no linker or clock.
#pragma once

#include "core/state/subject.h"

namespace phasewalk {

/// Gives the engine's answer, or ends with NeedsHost if there is none yet. Only then is
/// `makeObject` called. If it fails, its error is the answer.
llvm::Expected<HostAnswer> askHost(const Subject &subject, HostTask task,
                                   llvm::function_ref<llvm::Expected<std::string>()> makeObject);

} // namespace phasewalk
