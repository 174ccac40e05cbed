// Exhaustive and beam exploration: a breadth-first walk of the graph of distinct states.
//
// Most sequences of one length end in the same few states, so each state is expanded once:
//
//   start --mem2reg--> 1 --mem2reg--> 1     self_pruned: nothing changed
//   start --sroa-----> 1                    cross_pruned: made earlier at this depth
//                      1 --reg2mem--> start back_pruned: known before this depth
#pragma once

#include "core/search/search_context.h"

namespace phasewalk {

std::vector<OptionSpec> exploreOptions();
MakeAlgorithm makeExplore;

} // namespace phasewalk
