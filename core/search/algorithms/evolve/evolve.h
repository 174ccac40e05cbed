// `auto` for sequences of passes: evolution from good openings.
#pragma once

#include "core/search/runtime/algorithm.h"

namespace phasewalk {

/// `starts` are the user's own sequences, which are tried before the openings.
std::unique_ptr<Algorithm> makeEvolution(SearchContext &search,
                                         const std::vector<Sequence> &starts);

} // namespace phasewalk
