// The table of search algorithms. Its rows are in table.cpp.
#pragma once

#include "core/search/runtime/algorithm.h"

namespace phasewalk {

llvm::ArrayRef<AlgorithmSpec> allAlgorithms();

} // namespace phasewalk
