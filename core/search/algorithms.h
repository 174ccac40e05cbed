// The table of search algorithms.
#pragma once

#include "core/search/search_context.h"

namespace phasewalk {

struct AlgorithmSpec {
  llvm::StringLiteral name;
  /// The function of the API, and the subcommand, that runs it.
  llvm::StringLiteral command;
  llvm::StringLiteral description;
  llvm::StringLiteral defaultActions;
  /// Its time if it is given no budget. Zero lets it run to its own end.
  double defaultSeconds;
  /// Its own, after those that all of its command take.
  std::vector<OptionSpec> options;
  MakeAlgorithm *make;
};

llvm::ArrayRef<AlgorithmSpec> allAlgorithms();

} // namespace phasewalk
