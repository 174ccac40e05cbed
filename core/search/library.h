// Sequences that did well on the training programs, for `auto` to start from. `npm run mine` writes
// library.def.
#pragma once

#include "core/actions/sequence.h"

namespace phasewalk {

/// What a part of the library was mined for.
enum class Goal : uint8_t { Instructions, Bytes, InstructionsWithoutExtras };

/// Each was chosen to help most on the programs that those before it served worst.
std::vector<Sequence> minedSequences(Goal goal);

/// Close to -Oz, in actions, so that a search can change what is inside it.
Sequence ozInParts();

} // namespace phasewalk
