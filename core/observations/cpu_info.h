// Describes the host's processor. The core cannot see it, so the host sends what it knows as the
// asset `cpu-info`.
#pragma once

#include "core/spaces/space.h"
#include "core/state/subject.h"

namespace phasewalk {

Space cpuInfoSpace();

/// A number that the host left out is -1, and a name is empty.
llvm::Expected<Datum> cpuInfo(const Subject &subject);

} // namespace phasewalk
