// `suggest`: an answer with no search. It tries only the few sequences of which the step policy
// (evolve/library.h) expects most on this program, and gives -Oz if none of them beats that:
//
//   the likeliest openings               58 instructions     most of the evaluations
//   the likeliest ending, each in turn   56                  the rest, each on the best so far
//
// For bytes, it takes the first changes of the search for recipes, which were ranked in training.
#include "core/search/algorithms/evolve/library.h"
#include "core/search/algorithms/recipes/recipe_search.h"
#include "core/search/algorithms/sampling.h"

using namespace llvm;

namespace phasewalk {
namespace {

/// Chosen on the validation split of debian-v1.
constexpr double shareForOpenings = 0.7;

class Suggest final : public Algorithm {
public:
  using Algorithm::Algorithm;
  Task<Error> run() override;

private:
  struct Described : Candidate {
    std::vector<double> features = {};
  };

  Sequence allowedPartOf(Sequence steps) const;
  Task<std::optional<Described>> describeState(Sequence steps, int worker);
  Task<bool> consider(std::optional<Described> candidate);
  Task<bool> tryOpenings();
  Task<bool> tryEndings();
  Task<bool> dropIdleSteps();

  const Sequence allowed = stepsAllowedIn(search);
  Library library = libraryFor(search);
  /// The best of the policy's own sequences that has passed the check. Endings gain more on it
  /// than on -Oz, even where -Oz is smaller.
  Described parent;
};

// Coroutines take their arguments by value, since they outlive the call.
// NOLINTBEGIN(performance-unnecessary-value-param)

Sequence Suggest::allowedPartOf(Sequence steps) const {
  llvm::erase_if(steps, [&](const Step &step) { return !is_contained(allowed, step); });
  return search.referee.withoutBanned(std::move(steps));
}

Task<std::optional<Suggest::Described>> Suggest::describeState(Sequence steps, int worker) {
  Ticket ticket = search.evaluate(withFeatures(steps), worker);
  const JobReply &reply = co_await ticket;
  std::optional<Evaluation> found = search.readOrWarn<Evaluation>(reply);
  if (!found)
    co_return std::nullopt;
  co_return Described{{steps, found->cost, found->fingerprint, reply.worker}, found->features};
}

/// Makes the candidate the parent if it is better and passes the check. If it fails, it gets
/// another evaluation without the step that is to blame.
Task<bool> Suggest::consider(std::optional<Described> candidate) {
  while (candidate && candidate->cost < parent.cost) {
    if (co_await search.referee.passes(*candidate)) {
      parent = std::move(*candidate);
      search.offer(parent.cost, parent.fingerprint, [&] { return parent.steps; });
      co_return true;
    }
    if (search.isOver())
      break;
    candidate = co_await describeState(allowedPartOf(candidate->steps), candidate->worker);
    ++search.evaluations;
  }
  co_return false;
}

// NOLINTEND(performance-unnecessary-value-param)

Task<bool> Suggest::tryOpenings() {
  auto count =
      std::lround(shareForOpenings * static_cast<double>(search.options.evaluations.value_or(1)));
  std::deque<Task<std::optional<Described>>> tries;
  for (const MinedSequence &opening : ArrayRef(library.openings).take_front(count))
    tries.push_back(describeState(allowedPartOf(opening.steps), Scheduler::anyWorker));
  std::vector<Described> results;
  for (auto &tried : tries)
    if (std::optional<Described> result = co_await tried)
      results.push_back(std::move(*result));
  search.evaluations += tries.size();

  stable_sort(results, [](const Described &a, const Described &b) { return a.cost < b.cost; });
  for (const Described &result : results)
    co_await consider(result);
  co_return true;
}

Task<bool> Suggest::tryEndings() {
  std::vector<MinedSequence> &untried = library.endings;
  while (!search.isOver() && !untried.empty()) {
    rankByPolicy(untried, parent.features);
    Sequence steps = parent.steps;
    append_range(steps, allowedPartOf(untried.front().steps));
    untried.erase(untried.begin());
    std::optional<Described> longer = co_await describeState(steps, parent.worker);
    ++search.evaluations;
    co_await consider(longer);
  }
  co_return true;
}

/// The state stays the very same, so this is no further evaluation.
Task<bool> Suggest::dropIdleSteps() {
  Ticket ticket = search.scheduler.submitBeyondBudget(
      TraceRequest{search.best.steps, search.reward.cost->name.str()}, parent.worker);
  const JobReply &reply = co_await ticket;
  std::optional<Trace> traced = reply.read<Trace>();
  if (!traced)
    co_return false;
  Sequence needed;
  for (auto [step, state] : zip(search.best.steps, *traced))
    if (state.hadEffect)
      needed.push_back(step);
  search.best.steps = std::move(needed);
  co_return true;
}

Task<Error> Suggest::run() {
  std::optional<Described> start = co_await describeState({}, search.start.worker);
  parent = start.value_or(Described{search.start});
  rankByPolicy(library.openings, parent.features);

  if (search.actionSet == NamedSet::All) {
    const Candidate &oz = search.baselines[Baseline::Oz];
    search.offer(oz.cost, oz.fingerprint, [&] { return oz.steps; });
  }
  co_await tryOpenings();
  co_await tryEndings();
  co_await dropIdleSteps();
  co_return Error::success();
}

struct SuggestOptions {};

MadeAlgorithm makeSuggest(SearchContext &search, const SuggestOptions & /*options*/) {
  search.referee.mendsFailures = false;
  return onSampleIfLarge(search, [](SearchContext &context) -> std::unique_ptr<Algorithm> {
    if (wantsRecipe(context))
      return makeRecipeSearch(context, {});
    return std::make_unique<Suggest>(context);
  });
}

} // namespace

AlgorithmSpec suggestSpec() {
  return AlgorithmSpec{.name = "suggest",
                       .description =
                           "Makes no search. It tries only the few sequences that a trained "
                           "policy expects to suit this program.",
                       .defaultActions = "all",
                       .defaultEvaluations = 10}
      .withOptions<SuggestOptions>({}, makeSuggest);
}

} // namespace phasewalk
