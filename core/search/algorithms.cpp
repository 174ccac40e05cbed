#include "core/search/algorithms.h"

#include "core/search/explore.h"

using namespace llvm;

namespace phasewalk {
namespace {

std::vector<OptionSpec> withCommonOptions(StringRef defaultActions, std::vector<OptionSpec> own) {
  own.insert(own.begin(), {{"actions", OptionSpec::Text, defaultActions,
                            "The steps to choose from: a list, compilergym for the 124, or all."},
                           {"reward", OptionSpec::Text, defaultReward, "What to maximise."}});
  return own;
}

} // namespace

ArrayRef<AlgorithmSpec> allAlgorithms() {
  static const AlgorithmSpec table[] = {
      {"explore",
       "Tries every sequence up to a length, or a beam of them, and visits each state once.",
       withCommonOptions("compilergym", exploreOptions()), makeExplore},
  };
  return table;
}

} // namespace phasewalk
