// The search makes one change at a time to its recipe (recipe.h), and keeps it if the whole object
// shrinks. It has three kinds of change (levers.h), each with a share of the budget:
//
//   [clang<Oz>]                                                              1,000 bytes
//   [clang<Oz>, option<disable-lsr=true>]                                      980  LLVM's options
//   [forbid-inline<f>, clang<Oz>, option<disable-lsr=true>]                    968  inlining
//   [forbid-inline<f>, clang<Oz>, only<g>(sink), option<disable-lsr=true>]     962  more passes
//
// A pass is tried on every function in one compilation, and is then kept for those that it shrank.
// Changes interact, so those that had any effect are tried again in further rounds. When a round
// gains nothing, the rest of the budget goes to trying several near misses at once.
#include "core/search/algorithms/recipes/recipe_search.h"

#include "core/check/checker.h"
#include "core/check/step_kinds.h"
#include "core/passes/clang_flags.h"
#include "core/search/algorithms/evolve/library.h"
#include "core/search/algorithms/recipes/levers.h"
#include "core/search/runtime/shortening.h"
#include "core/search/runtime/trial_window.h"
#include "core/support/random.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <unordered_set>

using namespace llvm;

namespace phasewalk {
namespace {

/// The share of the budget that goes to dropping needless steps at the end.
constexpr double shorteningShare = 0.05;
/// Near misses are drawn from this many changes, those that lost least.
constexpr size_t mostNearMisses = 24;

/// Changes of one kind, which wait until a share of the budget is used if others go before them.
struct Stage {
  double endsAtShare;
  std::deque<Change> changes = {};
};

using Names = std::vector<std::string>;

class RecipeSearch final : public Algorithm {
public:
  RecipeSearch(SearchContext &search, std::vector<Sequence> starts)
      : Algorithm(search), starts(std::move(starts)) {}
  Task<Error> run() override;

private:
  struct Weighed {
    Recipe recipe;
    Weight weight = {};
    int worker = Scheduler::anyWorker;
    double cost() const { return weight.cost.value_or(INFINITY); }
  };
  struct Trial {
    Change change;
    std::shared_ptr<const Weighed> parent;
    Ticket ticket;
  };
  /// A change that had an effect, and by how much it changed the cost when it was last tried.
  struct Effect {
    Change change;
    double loss;
  };

  Task<bool> adopt(Recipe recipe);
  void lead(Weighed next);
  Task<bool> fillFirstRound();
  void fillNextRound();
  std::vector<Change> changesByLoss() const;
  Change nextChange();
  Change combineNearMisses();
  std::optional<Trial> startTrial();
  void judge(const Trial &trial, const JobReply &reply);
  void keepWhereItShrinks(const Trial &probe, const Weight &weight);

  const std::vector<Sequence> starts;
  const bool takesPasses = search.form != Form::Flags;
  Random random{search.options.seed};

  std::shared_ptr<const Weighed> leader;
  /// Changes that go first: gains that were made on an earlier leader, and what probes found.
  std::deque<Change> urgent;
  Stage options{0.55}, inlining{0.7}, passes{1};
  std::vector<Change> byCaller;
  std::map<std::string, Effect> effects;
  bool hasRoundGained = false;
  /// No trial waits for a worker, since a gain made meanwhile would leave it out of date.
  TrialWindow<Trial> trials{
      search, {.inOrder = 4, .againstClock = search.workers}, shorteningShare};
  std::unordered_set<Hash> triedSequences;
  /// The functions in which a pass that clang never runs can find evidence, and the job that lists
  /// them. That starts with the first probe.
  StringSet<> checkedFunctions;
  std::optional<Ticket> reach;
};

Task<Verdict> failsAtOnce() { co_return Verdict::Fails; }

void RecipeSearch::lead(Weighed next) {
  leader = std::make_shared<Weighed>(std::move(next));
  hasRoundGained = true;
  Sequence steps = leader->recipe.steps();
  // Taking back a step that has gained seldom helps, so every new option is tried before that.
  std::ranges::stable_partition(options.changes, [&](const Change &change) {
    return !is_contained(steps, change.steps.front());
  });
  if (search.offer(leader->cost(), leader->weight.fingerprint, [&] { return steps; }))
    search.log(formatv("{0,6:F2} s: {1} {2} in {3} step{4}", search.seconds,
                       json::Value(leader->cost()), search.reward.cost->unit, steps.size(),
                       steps.size() == 1 ? "" : "s"));
}

/// Makes the recipe the leader, if there is none or it is better.
// NOLINTNEXTLINE(performance-unnecessary-value-param): a coroutine outlives its call.
Task<bool> RecipeSearch::adopt(Recipe recipe) {
  Ticket ticket = search.scheduler.submitBeyondBudget(
      WeighRequest{recipe.steps(), search.reward.cost->name.str()},
      search.baselines[Baseline::Oz].worker);
  const JobReply &reply = co_await ticket;
  std::optional<Weight> weight = search.readOrWarn<Weight>(reply);
  if (weight && (!leader || weight->cost < leader->weight.cost))
    lead({std::move(recipe), *weight, reply.worker});
  co_return leader != nullptr;
}

Task<bool> RecipeSearch::fillFirstRound() {
  Levers levers = minedLevers(search.backEnd);
  append_range(options.changes, levers.options);
  if (takesPasses) {
    append_range(passes.changes, levers.passes);
    for (const MinedSequence &opening : minedLibrary(Goal::Bytes).openings)
      inlining.changes.push_back({Change::ReplaceCore, opening.steps});
  }
  Ticket ticket = search.scheduler.submit(CalleesRequest{leader->recipe.steps()}, leader->worker);
  const JobReply &reply = co_await ticket;
  auto callees = reply.read<std::vector<Callee>>().value_or(std::vector<Callee>());
  append_range(inlining.changes, inliningChanges(callees, /*byCaller=*/false));
  if (takesPasses)
    byCaller = inliningChanges(callees, /*byCaller=*/true);
  co_return true;
}

std::vector<Change> RecipeSearch::changesByLoss() const {
  std::vector<Effect> sorted;
  append_range(sorted, make_second_range(effects));
  stable_sort(sorted, [](const Effect &a, const Effect &b) { return a.loss < b.loss; });
  std::vector<Change> changes;
  changes.reserve(sorted.size());
  for (Effect &effect : sorted)
    changes.push_back(std::move(effect.change));
  return changes;
}

void RecipeSearch::fillNextRound() {
  hasRoundGained = false;
  for (Change &change : changesByLoss()) {
    Stage &stage = change.kind == Change::Probe || change.kind == Change::Append ? passes
                   : change.steps.front().kind() == Step::Kind::Option           ? options
                                                                                 : inlining;
    stage.changes.push_back(std::move(change));
  }
  append_range(inlining.changes, std::exchange(byCaller, {}));
}

Change RecipeSearch::combineNearMisses() {
  std::vector<Change> misses = changesByLoss();
  llvm::erase_if(misses, [](const Change &change) { return change.kind != Change::Toggle; });
  misses.resize(std::min(misses.size(), mostNearMisses));
  Change combined;
  for (size_t count = misses.empty() ? 0 : 2 + random.below(3); count > 0; --count)
    append_range(combined.steps, random.pick(misses).steps);
  return combined;
}

Change RecipeSearch::nextChange() {
  auto take = [](std::deque<Change> &changes) {
    Change first = std::move(changes.front());
    changes.pop_front();
    return first;
  };
  if (!urgent.empty())
    return take(urgent);
  std::array stages = {&options, &inlining, &passes};
  auto isEmpty = [](const Stage *stage) { return stage->changes.empty(); };
  if (all_of(stages, isEmpty) && (hasRoundGained || !byCaller.empty()))
    fillNextRound();
  for (double used : {search.shareUsed(), 0.0})
    for (Stage *stage : stages)
      if (!isEmpty(stage) && used < stage->endsAtShare)
        return take(stage->changes);
  return combineNearMisses();
}

/// Returns nothing if it keeps coming to sequences that have already been tried.
std::optional<RecipeSearch::Trial> RecipeSearch::startTrial() {
  constexpr int mostRepeats = 1000;
  for (int repeats = 0; repeats < mostRepeats; ++repeats) {
    Change change = nextChange();
    if (change.kind == Change::ReplaceCore)
      change.steps = search.referee.withoutBanned(std::move(change.steps));
    Sequence steps = leader->recipe.with(change).steps();
    if (change.steps.empty() || !search.referee.allows(steps) ||
        !triedSequences.insert(Hash::of(join(steps, " "))).second)
      continue;
    WeighRequest request{std::move(steps), search.reward.cost->name.str()};
    if (change.actsOnlyOnBodies())
      request.unlessBodies = leader->weight.bodies;
    if (change.kind == Change::Probe && search.options.validate && !reach)
      reach = search.scheduler.submit(check::ReachRequest{leader->recipe.steps()}, leader->worker);
    return Trial{std::move(change), leader, search.scheduler.submit(request)};
  }
  return std::nullopt;
}

/// The outliner makes the sizes of functions depend on each other, so this too must be tried whole.
void RecipeSearch::keepWhereItShrinks(const Trial &probe, const Weight &weight) {
  bool needsEvidence = search.options.validate && !all_of(probe.change.steps, check::isRunByClang);
  std::vector<std::pair<uint64_t, Step>> gains;
  for (const auto &[name, before] : probe.parent->weight.functions)
    if (auto after = weight.functions.find(name);
        after != weight.functions.end() && after->second < before &&
        (!needsEvidence || checkedFunctions.contains(name)))
      gains.emplace_back(before - after->second, Step::only(name, probe.change.steps));
  if (gains.empty())
    return;
  stable_sort(gains, [](const auto &a, const auto &b) { return a.first > b.first; });
  Change change{Change::Append, {}};
  append_range(change.steps, make_second_range(gains));
  urgent.push_back(std::move(change));
}

void RecipeSearch::judge(const Trial &trial, const JobReply &reply) {
  ++search.evaluations;
  const Change &change = trial.change;
  std::optional<Weight> weight = search.readOrWarn<Weight>(reply);
  if (!weight)
    return;
  Weighed tried{trial.parent->recipe.with(change), *weight, reply.worker};
  if (!weight->cost) {
    // It changed no code. If it took a step away, the shorter recipe is the better one.
    tried.weight = trial.parent->weight;
    tried.weight.fingerprint = weight->fingerprint;
  }
  double loss = tried.cost() - trial.parent->cost();
  bool isConfirmation = change.steps.front().kind() == Step::Kind::Only;
  if (loss != 0 && !isConfirmation && (change.kind != Change::Toggle || change.steps.size() == 1))
    effects[change.text()] = {change, std::abs(loss)};

  if (change.kind == Change::Probe)
    return keepWhereItShrinks(trial, tried.weight);
  Sequence steps = tried.recipe.steps();
  bool isShorter = loss == 0 && steps.size() < trial.parent->recipe.steps().size();
  if (!search.referee.allows(steps))
    return;
  if (loss >= 0 && !isShorter) {
    if (isConfirmation && change.steps.size() > 1)
      urgent.push_back(
          {Change::Append, ArrayRef(change.steps).take_front(change.steps.size() / 2)});
  } else if (trial.parent == leader) {
    lead(std::move(tried));
  } else {
    search.offer(tried.cost(), weight->fingerprint, [&] { return steps; });
    urgent.push_back(change);
  }
}

Task<Error> RecipeSearch::run() {
  co_await adopt({.core = search.referee.withoutBanned(stepsOf(Baseline::Oz, LevelsOf::Clang))});
  for (const Sequence &start : starts)
    if (takesPasses || clangFlagsOf(start))
      co_await adopt(Recipe::of(search.referee.withoutBanned(start)));
  if (!leader)
    co_return Error::success();
  co_await fillFirstRound();

  for (;;) {
    if (co_await search.referee.review()) {
      leader = nullptr;
      if (!co_await adopt(Recipe::of(search.best.steps)))
        break;
    }
    if (!trials.fill([&] { return startTrial(); }))
      break;
    std::optional<Trial> done = trials.takeAnswered();
    if (!done) {
      co_await search.scheduler.nextTurn();
      continue;
    }
    if (done->change.kind == Change::Probe && reach && checkedFunctions.empty()) {
      const JobReply &reached = co_await *reach;
      for (const std::string &name : reached.read<Names>().value_or(Names()))
        checkedFunctions.insert(name);
    }
    if (const JobReply &reply = co_await done->ticket; !reply.wasCancelled())
      judge(*done, reply);
  }

  trials.beginShortening();
  // Of recipes that are equally good, the leader is the shortest.
  if (leader && leader->cost() == search.best.cost && search.referee.allows(leader->recipe.steps()))
    search.best = {leader->recipe.steps(), leader->cost(), leader->weight.fingerprint};
  search.referee.startCheck();
  Predicate holds = keepsBest(search);
  co_await sweepBackwards(search.best.steps, [&](Sequence steps) {
    return takesPasses || clangFlagsOf(steps) ? holds(std::move(steps)) : failsAtOnce();
  });
  co_return Error::success();
}

} // namespace

bool wantsRecipe(const SearchContext &search) {
  return search.form == Form::Flags ||
         (search.form == Form::Any && search.reward.cost->needsMinsize &&
          search.actionSet == NamedSet::All);
}

std::unique_ptr<Algorithm> makeRecipeSearch(SearchContext &search, std::vector<Sequence> starts) {
  return std::make_unique<RecipeSearch>(search, std::move(starts));
}

} // namespace phasewalk
