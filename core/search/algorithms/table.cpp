#include "core/search/algorithms/table.h"

// Each row names a function that gives an AlgorithmSpec. It is defined in the algorithm's own file.
// The first, `auto`, is the default.
#define ALGORITHMS(ROW)                                                                            \
  ROW(autoSpec)                                                                                    \
  ROW(greedySpec)                                                                                  \
  ROW(randomSearchSpec)                                                                            \
  ROW(tabularQSpec)                                                                                \
  ROW(suggestSpec)                                                                                 \
  ROW(exploreSpec)                                                                                 \
  ROW(minimiseSpec)

namespace phasewalk {

#define DECLARE_SPEC(spec) AlgorithmSpec spec();
ALGORITHMS(DECLARE_SPEC)

llvm::ArrayRef<AlgorithmSpec> allAlgorithms() {
#define CALL_SPEC(spec) spec(),
  static const AlgorithmSpec table[] = {ALGORITHMS(CALL_SPEC)};
  return table;
}

} // namespace phasewalk
