// `auto`, the default search. It evolves sequences of passes (evolve/), or for bytes it climbs on a
// whole recipe (recipes/).
#include "core/search/algorithms/evolve/evolve.h"
#include "core/search/algorithms/recipes/recipe_search.h"
#include "core/search/algorithms/sampling.h"
#include "core/support/error.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace phasewalk {
namespace {

struct AutoOptions {
  std::optional<ListText> start;
};

MadeAlgorithm makeAuto(SearchContext &search, const AutoOptions &options) {
  std::vector<Sequence> starts;
  std::string listed = options.start.value_or("");
  for (StringRef text : split(listed, '|')) {
    TRY_SET(Sequence steps, parseSequence(text));
    search.referee.exempt(steps);
    if (!steps.empty())
      starts.push_back(std::move(steps));
  }
  auto make = [starts](SearchContext &context) {
    return wantsRecipe(context) ? makeRecipeSearch(context, starts)
                                : makeEvolution(context, starts);
  };
  return onSampleIfLarge(search, make, starts);
}

} // namespace

AlgorithmSpec autoSpec() {
  return AlgorithmSpec{
      .name = "auto",
      .description = "Starts from -Oz and from what did well on other programs. For bytes, it also "
                     "tries LLVM's options, inlining decisions and passes for single functions.",
      .defaultActions = "all",
      .defaultSeconds = 3}
      .withOptions<AutoOptions>({{"start", &AutoOptions::start,
                                  "Sequences of your own to start from as well, separated by |."}},
                                makeAuto);
}

} // namespace phasewalk
