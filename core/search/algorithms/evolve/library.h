// Sequences that did well on the training programs, for `auto` to start from. `npm run mine` writes
// the files of library/.
#pragma once

#include "core/passes/sequence.h"

namespace phasewalk {

/// What a part of the library was mined for.
enum class Goal : uint8_t { Instructions, InstructionsWithoutExtras, Bytes };

/// In each list, a sequence was chosen to help most where those before it helped least.
struct Library {
  /// To run from the start.
  std::vector<Sequence> openings;
  /// To add to a good sequence.
  std::vector<Sequence> endings;
};

Library minedLibrary(Goal goal);

/// Close to -Oz, in actions, so that a search can change what is inside it.
Sequence ozInParts();

} // namespace phasewalk
