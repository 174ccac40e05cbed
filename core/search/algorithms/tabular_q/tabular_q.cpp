// Tabular Q-learning on one program. A situation is a few Autophase features and the step number.
// After each step, the entry for its situation and action moves towards what the step showed:
//
//   Q = (1 - learningRate) Q + learningRate (reward + discount V)
//
// V is the most that any action is worth in the next situation.
#include "core/observations/autophase.h"
#include "core/search/algorithms/tabular_q/q_table.h"
#include "core/search/graph/state_graph.h"
#include "core/search/runtime/algorithm.h"
#include "core/support/limits.h"
#include "core/support/names.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace phasewalk {
namespace {

struct TabularQOptions {
  uint64_t episodes = 2000;
  uint64_t episodeLength = 5;
  uint64_t logEvery = 50;
  double learningRate = 0.008;
  double discount = 1;
  double epsilon = 0.2;
  ListText featuresIndices = "19,22,51";
  std::optional<std::string> table;
};

class TabularQ final : public Algorithm {
public:
  TabularQ(SearchContext &search, TabularQOptions options, QTable table,
           std::vector<uint64_t> features)
      : Algorithm(search), options(std::move(options)), table(std::move(table)),
        graph(search, /*takesAllActions=*/false, std::move(features)) {}
  Task<Error> run() override;
  Task<bool> checkOtherAnswers() override;
  void dropOtherAnswers() override { bestSeen = search.best; }
  void describe(SearchReport &report, bool isResult) override;

private:
  struct Rollout {
    Candidate reached;
    std::vector<GreedyStep> path = {};
  };

  Task<Visit *> step(Visit &from, size_t action);
  Task<bool> learnEpisode();
  Task<Rollout> rollOut();
  void closeBanned() {
    table.closeActions([&](const Step &action) { return search.referee.isBanned(action); });
  }

  const TabularQOptions options;
  const uint64_t length = options.episodeLength;
  QTable table;
  StateGraph graph;
  Visit *start = nullptr;
  /// Where each step that was taken led. Null if it failed.
  DenseMap<std::pair<const Visit *, size_t>, Visit *> transitions;
  Random training{search.options.seed};
  uint64_t episodes = 0;
  std::vector<LearningPoint> learning;
  std::optional<Rollout> finalRollout;
  Candidate bestSeen;
};

/// Null if the step fails, or the search is cut short.
Task<Visit *> TabularQ::step(Visit &from, size_t action) {
  if (auto known = transitions.find({&from, action}); known != transitions.end())
    co_return known->second;
  Reached reached = co_await graph.step(from, action, /*willExpand=*/true);
  if (reached.wasCancelled())
    co_return nullptr;

  Visit *to = nullptr;
  if (!reached.visit) {
    search.warn(reached.error);
  } else if (from.pieces && reached.visit->pieces == from.pieces) {
    to = &from;
  } else {
    to = &graph.keep(std::move(*reached.visit));
    search.offer(to->cost, to->fingerprint, [&] { return graph.pathTo(*to); });
  }
  transitions[{&from, action}] = to;
  if (transitions.size() == limits::exploredStates)
    search.stopAtLimit(
        formatv("Stopped at the limit of {0:N} distinct steps.", transitions.size()));
  co_return to;
}

/// Returns whether it ran to its end.
Task<bool> TabularQ::learnEpisode() {
  double rate = options.learningRate;
  double discount = options.discount;
  double epsilon = options.epsilon;
  Visit *state = start;
  for (uint64_t t = 0; t < length; ++t) {
    if (search.isOver() || table.openActions().empty())
      co_return false;
    QTable::Situation situation{state->features, t};
    size_t action = training.chance(epsilon) ? training.pick(table.openActions())
                                             : table.bestAction(situation, training);
    double &q = table.entry(situation, action);
    Visit *next = co_await step(*state, action);
    co_await search.countEvaluation();
    if (!next)
      co_return !search.isOver();
    double reward = search.rewardAt(next->cost) - search.rewardAt(state->cost);
    double ahead = t + 1 == length ? 0 : table.valueOf({next->features, t + 1});
    q = ((1 - rate) * q) + (rate * (reward + (discount * ahead)));
    state = next;
  }
  co_return true;
}

/// It has a random stream of its own, so that how often one logs does not change what is learnt.
Task<TabularQ::Rollout> TabularQ::rollOut() {
  Random ties(search.options.seed, 1 + episodes);
  Rollout rollout{search.start};
  Visit *state = start;
  for (uint64_t t = 0; t < length && !table.openActions().empty(); ++t) {
    QTable::Situation situation{state->features, t};
    size_t action = table.bestAction(situation, ties);
    state = co_await step(*state, action);
    if (!state)
      break;
    rollout.path.push_back({situation.features, table.valuesAt(situation), search.actions[action]});
    rollout.reached.steps.push_back(search.actions[action]);
    rollout.reached.cost = state->cost;
    rollout.reached.fingerprint = state->fingerprint;
  }
  co_return rollout;
}

Task<Error> TabularQ::run() {
  double began = search.seconds;
  Reached first = co_await graph.start();
  if (!first.visit)
    co_return first.wasCancelled() ? Error::success() : stepError(first.error);
  start = &graph.keep(std::move(*first.visit));

  closeBanned();
  uint64_t logEvery = options.logEvery;
  while (episodes < options.episodes && co_await learnEpisode()) {
    if (co_await search.referee.review())
      closeBanned();
    if (++episodes; logEvery == 0 || episodes % logEvery != 0)
      continue;
    double reward = search.rewardAt((co_await rollOut()).reached.cost);
    double change = table.takeMeanChange();
    learning.push_back({episodes, reward, table.size(), change});
    search.log(
        formatv("episode={0,4}, cur_reward={1:F5}, Q-table_entries={2,5}, Q-table_diff={3:F7}",
                episodes, reward, table.size(), change));
  }
  search.log(formatv("Training took {0:F2} s", search.seconds - began));

  search.grant(0, 0);
  Rollout &rollout = finalRollout.emplace(Rollout{search.start});
  do {
    closeBanned();
    rollout = co_await rollOut();
  } while (!co_await search.referee.passes(rollout.reached));
  search.log(formatv("Resulting sequence:  {0} total reward {1}",
                     join(map_range(rollout.reached.steps, std::mem_fn(&Step::flag)), ","),
                     json::Value(search.rewardAt(rollout.reached.cost))));
  co_return Error::success();
}

/// The answer of a finished table is its own choice, even if a better sequence was seen.
Task<bool> TabularQ::checkOtherAnswers() {
  co_await search.referee.settle();
  bestSeen = search.best;
  if (finalRollout && episodes == options.episodes &&
      co_await search.referee.passes(finalRollout->reached))
    search.best = finalRollout->reached;
  co_return true;
}

void TabularQ::describe(SearchReport &report, bool isResult) {
  report.episodes = episodes;
  report.learning = learning;
  if (!isResult)
    return;
  report.bestSeen = search.scored(bestSeen.steps, bestSeen.cost);
  report.greedyPath = finalRollout ? finalRollout->path : std::vector<GreedyStep>();
  report.table = table.save();
}

/// Reads indices or names, separated by commas or spaces.
Expected<std::vector<uint64_t>> parseFeatures(StringRef text) {
  SmallVector<StringRef> words;
  SplitString(text, words, ",; \t\r\n[]");
  ArrayRef<Feature> features = autophaseFeatures();
  std::vector<uint64_t> indices;
  for (StringRef word : words) {
    uint64_t index = 0;
    if (word.getAsInteger(10, index)) {
      TRY_SET(const Feature *feature, findRow(features, "Autophase feature", word));
      index = feature - features.begin();
    }
    if (index >= features.size())
      return inputError("The Autophase features have the indices 0 to " +
                        Twine(features.size() - 1) + ", not " + word + ".");
    indices.push_back(index);
  }
  return indices;
}

MadeAlgorithm makeTabularQ(SearchContext &search, const TabularQOptions &options) {
  TRY_SET(std::vector<uint64_t> features, parseFeatures(options.featuresIndices));
  QTable table(search.actions, features);
  if (options.table)
    TRY(table.load(*options.table));
  return std::make_unique<TabularQ>(search, options, std::move(table), std::move(features));
}

} // namespace

AlgorithmSpec tabularQSpec() {
  using Options = TabularQOptions;
  return AlgorithmSpec{
      .name = "tabular-q",
      .description = "Learns a table of what each action is worth, by a few features of the state "
                     "and the step number.",
      .defaultActions =
          "break-crit-edges,early-cse-memssa,gvn-hoist,gvn,instcombine,instsimplify,jump-threading,"
          "loop-reduce,loop-rotate,loop-versioning,mem2reg,newgvn,reg2mem,simplifycfg,sroa"}
      .withOptions<Options>(
          {{"episodes", &Options::episodes, "How many episodes to learn from."},
           {"episodeLength", &Options::episodeLength, "The steps in an episode.", 1,
            limits::sequenceSteps},
           {"logEvery", &Options::logEvery,
            "How many episodes go between two tries of what has been learnt. 0 makes none."},
           {"learningRate", &Options::learningRate,
            "How far an entry moves towards what a step showed.", 0, 1},
           {"discount", &Options::discount, "What later rewards count for.", 0, 1},
           {"epsilon", &Options::epsilon, "The chance of a random action at each step.", 0, 1},
           {"featuresIndices", &Options::featuresIndices,
            "The Autophase features that tell states apart, by index or name."},
           {"table", &Options::table, "A saved table to go on from, as JSON."}},
          makeTabularQ);
}

} // namespace phasewalk
