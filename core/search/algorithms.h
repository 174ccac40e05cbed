// The table of search algorithms.
#pragma once

#include "core/search/search_context.h"

namespace phasewalk {

struct AlgorithmSpec {
  llvm::StringLiteral name;
  llvm::StringLiteral description;
  /// Its own, after those that all algorithms take.
  std::vector<OptionSpec> options;
  std::unique_ptr<Algorithm> (*make)(SearchContext &);
};

llvm::ArrayRef<AlgorithmSpec> allAlgorithms();

} // namespace phasewalk
