#include "core/search/algorithms.h"

#include "core/search/evolve.h"
#include "core/search/explore.h"
#include "core/search/greedy.h"
#include "core/search/minimise.h"
#include "core/search/random_search.h"
#include "core/search/tabular_q.h"

using namespace llvm;

namespace phasewalk {
namespace {

std::vector<AlgorithmSpec> withCommonOptions(std::vector<AlgorithmSpec> table) {
  for (AlgorithmSpec &algorithm : table) {
    std::vector<OptionSpec> common = {
        {"reward", OptionSpec::Text, defaultReward, "What to maximise."},
        {"validate", OptionSpec::Flag, true, "Give only an answer that has passed the check."},
        {"exclude", OptionSpec::Text, nullptr, "Steps that the answer must not have."}};
    if (algorithm.command != "minimise")
      common.push_back({"actions", OptionSpec::Text, algorithm.defaultActions,
                        "The steps to choose from: a list, compilergym for the 124, or all."});
    if (algorithm.command != "explore")
      common.insert(common.end(),
                    {{"seconds", OptionSpec::Real, nullptr, "How long to search.", 0.001},
                     {"evaluations", OptionSpec::Integer, nullptr,
                      "How many candidates to try. With a seed, this fixes the answer.", 1},
                     {"seed", OptionSpec::Integer, 0, "For its random choices."}});
    algorithm.options.insert(algorithm.options.begin(), common.begin(), common.end());
  }
  return table;
}

} // namespace

ArrayRef<AlgorithmSpec> allAlgorithms() {
  static const std::vector<AlgorithmSpec> table = withCommonOptions({
      {"auto", "search",
       "Starts from -Oz and from sequences that did well on other programs, and evolves them.",
       "all", 3, evolveOptions(), makeEvolve},
      {"greedy", "search",
       "Tries every action, takes the one that gains most, and repeats until none gains.",
       "compilergym", 0, greedyOptions(), makeGreedy},
      {"random", "search", "Takes random actions, and starts again when they stop setting records.",
       "compilergym", 600, randomSearchOptions(), makeRandomSearch},
      {"tabular-q", "search",
       "Learns a table of what each action is worth, by a few features of the state and the step "
       "number.",
       tabularQActions, 0, tabularQOptions(), makeTabularQ},
      {"explore", "explore",
       "Tries every sequence up to a length, or a beam of them, and visits each state once.",
       "compilergym", 0, exploreOptions(), makeExplore},
      {"minimise", "minimise", "Drops the steps of a sequence that its reward does not need.", "",
       0, minimiseOptions(), makeMinimise},
  });
  return table;
}

} // namespace phasewalk
