// Greedy and ε-greedy search: try every action, and take the one that gains most.
//
//   start: sroa gains 9, mem2reg 9, dce 0     take the later of the two best
//   then:  instcombine gains 1                take it
//   then:  nothing gains                      stop
#pragma once

#include "core/search/search_context.h"

namespace phasewalk {

std::vector<OptionSpec> greedyOptions();
MakeAlgorithm makeGreedy;

} // namespace phasewalk
