// Spaces as JSON.
#pragma once

#include "core/spaces/space.h"

#include "llvm/Support/JSON.h"

namespace phasewalk {

/// All of a space, as web/engine/spaces.ts holds it. An infinite bound is "inf" or "-inf".
llvm::json::Value describeSpace(const Space &space);

} // namespace phasewalk
