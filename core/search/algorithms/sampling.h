// Searching a large program through a sample of its functions (state/sample.h).
//
// One evaluation of SQLite takes twenty seconds, and one of a sample under a second. So the
// algorithm runs on the sample, and only its best answers are measured and checked on the whole
// program:
//
//   sample   40 evaluations ... 80 ............ 120 ......
//   whole    -Oz                  the best so far           the best
#pragma once

#include "core/search/runtime/algorithm.h"

namespace phasewalk {

using MakeAlgorithm = std::function<std::unique_ptr<Algorithm>(SearchContext &)>;

/// The algorithm that `make` gives, on a sample if the program is large for the search's budget.
/// `starts` are measured on the whole program too, so that the answer is no worse than they are.
std::unique_ptr<Algorithm> onSampleIfLarge(SearchContext &search, MakeAlgorithm make,
                                           std::vector<Sequence> starts = {});

} // namespace phasewalk
