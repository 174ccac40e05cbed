#include "core/search/runtime/algorithm.h"

namespace phasewalk {

OptionRows<CommonOptions> AlgorithmSpec::commonOptions() const {
  OptionRows<CommonOptions> rows = {
      {"reward", &CommonOptions::reward, "What to maximise."},
      {"validate", &CommonOptions::validate, "Give only an answer that has passed the check."},
      {"exclude", &CommonOptions::exclude, "Steps that the answer must not have."}};
  if (command != Command::Minimise) {
    rows.push_back({"actions", &CommonOptions::actions,
                    "The steps to choose from: a list of passes, compilergym for CompilerGym's 124 "
                    "actions, or all."});
    rows.back().defaultValue = defaultActions.str();
  }
  if (command == Command::Search)
    rows.push_back({"form", &CommonOptions::form,
                    "What the answer may be: passes for opt, flags for plain clang, or any recipe. "
                    "It is any for the CodeSize rewards, and passes for the others."});
  if (command != Command::Explore)
    rows.insert(rows.end(),
                {{"seconds", &CommonOptions::seconds, "How long to search, in seconds.", 0.001},
                 {"evaluations", &CommonOptions::evaluations,
                  "How many candidates to try. With a seed, this fixes the answer.", 1},
                 {"seed", &CommonOptions::seed, "The seed of the search's random choices."}});
  for (OptionSpec &row : rows)
    if (row.name == "evaluations" && defaultEvaluations > 0)
      row.defaultValue = static_cast<double>(defaultEvaluations);
  return rows;
}

std::vector<OptionSpec> AlgorithmSpec::allOptions() const {
  std::vector<OptionSpec> specs;
  llvm::append_range(specs, commonOptions());
  llvm::append_range(specs, ownOptions);
  return specs;
}

} // namespace phasewalk
