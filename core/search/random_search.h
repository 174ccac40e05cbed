// Random search with patience: agents take random actions, and start again after too many in a row
// that set no record of their own.
#pragma once

#include "core/search/search_context.h"

namespace phasewalk {

std::vector<OptionSpec> randomSearchOptions();
MakeAlgorithm makeRandomSearch;

} // namespace phasewalk
