// The changes that the search for recipes tries, the most promising first. `npm run mine` ranks
// them for each back end on the training programs, and writes library/.
#pragma once

#include "core/search/algorithms/recipes/recipe.h"
#include "core/search/jobs/recipe_jobs.h"

namespace phasewalk {

struct Levers {
  /// The options that nearly always help, as one change, and then each option by itself.
  std::vector<Change> options;
  /// Passes to run after the core: on the functions that they shrink, or on the whole module.
  std::vector<Change> passes;
};

Levers minedLevers(llvm::StringRef backEnd);

/// Reverses what the inliner did with each callee. With `byCaller`, it does so in one caller at a
/// time.
std::vector<Change> inliningChanges(std::vector<Callee> callees, bool byCaller);

} // namespace phasewalk
