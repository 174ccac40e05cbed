// What a search algorithm is, and the row that describes one.
#pragma once

#include "core/search/runtime/search_context.h"

namespace phasewalk {

/// One way of searching. It lives as long as its run, and reports after it.
class Algorithm {
public:
  explicit Algorithm(SearchContext &search) : search(search) {}
  virtual ~Algorithm() = default;

  /// It is called once the context's start and baselines are known. For each candidate, await
  /// `countEvaluation` and then `offer` it. Skip the actions that the referee has banned, and
  /// return once the search `isOver`. The best is checked and replayed afterwards. A long search
  /// should also await `referee.review` between its rounds, so that it does not build on wrong
  /// code.
  virtual Task<llvm::Error> run() = 0;
  /// After `run`, has the referee check the sequences that the result lists besides its best.
  virtual Task<bool> checkOtherAnswers() { co_return true; }
  /// Takes the place of checkOtherAnswers, and of the rest of `run`, if the search is abandoned.
  virtual void dropOtherAnswers() {}
  /// Adds its own fields to a progress report, or to the result.
  virtual void describe(SearchReport & /*report*/, bool /*isResult*/) {}

protected:
  SearchContext &search;
};

using MadeAlgorithm = llvm::Expected<std::unique_ptr<Algorithm>>;

/// The function of the API, and the subcommand, that runs an algorithm.
enum class Command : uint8_t { Search, Explore, Minimise };
SPELLINGS(Command, "search", "explore", "minimise")

struct AlgorithmSpec {
  llvm::StringLiteral name;
  Command command = Command::Search;
  llvm::StringLiteral description;
  llvm::StringLiteral defaultActions = "compilergym";
  /// Its time if it is given no budget. Zero lets it run to its own end.
  double defaultSeconds = 0;
  /// Its evaluations, unless it is given their number. Zero is no bound.
  uint64_t defaultEvaluations = 0;

  /// `withOptions` sets these two, so call it even for an algorithm that has no options.
  std::vector<OptionSpec> ownOptions = {};
  std::function<MadeAlgorithm(SearchContext &, const GivenOptions &)> make = {};

  /// `create` is given the algorithm's own options. It checks what only the algorithm understands.
  template <typename Options>
  AlgorithmSpec withOptions(OptionRows<Options> rows,
                            MadeAlgorithm (*create)(SearchContext &, const Options &)) && {
    ownOptions.assign(rows.begin(), rows.end());
    make = [rows, create](SearchContext &search, const GivenOptions &given) {
      return create(search, fillOptions(rows, given));
    };
    return std::move(*this);
  }

  /// The rows of the common options that its command takes.
  OptionRows<CommonOptions> commonOptions() const;
  /// The common options, and then its own.
  std::vector<OptionSpec> allOptions() const;
};

/// The `create` of an algorithm whose constructor cannot fail.
template <typename Made, typename Options>
MadeAlgorithm construct(SearchContext &search, const Options &options) {
  return std::make_unique<Made>(search, options);
}

} // namespace phasewalk
