// Greedy and ε-greedy search: try every action, and take the one that gains most.
//
//   start: sroa gains 9, mem2reg 9, dce 0     take the later of the two best
//   then:  instcombine gains 1                take it
//   then:  nothing gains                      stop
#include "core/search/graph/state_graph.h"
#include "core/search/runtime/algorithm.h"
#include "core/support/limits.h"
#include "core/support/random.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace phasewalk {
namespace {

struct GreedyOptions {
  double epsilon = 0;
};

class Greedy final : public Algorithm {
public:
  Greedy(SearchContext &search, const GreedyOptions &options)
      : Algorithm(search), options(options), graph(search, /*takesAllActions=*/true) {}
  Task<Error> run() override;

private:
  Task<std::optional<Visit>> bestOf(Visit &from, size_t first, size_t end);

  const GreedyOptions options;
  StateGraph graph;
  bool wasCutShort = false;
};

/// Tries a range of the actions. Ties go to the highest index.
Task<std::optional<Visit>> Greedy::bestOf(Visit &from, size_t first, size_t end) {
  std::deque<Task<Reached>> tries;
  for (size_t action = first; action < end; ++action)
    if (!search.referee.isBanned(search.actions[action]))
      tries.push_back(graph.step(from, action, /*willExpand=*/false));

  std::optional<Visit> best;
  for (Task<Reached> &tried : tries) {
    if (search.isSpent()) {
      wasCutShort = true;
      break;
    }
    Reached reached = co_await tried;
    if (reached.wasCancelled()) {
      wasCutShort = true;
      continue;
    }
    co_await search.countEvaluation();
    if (!reached.visit) {
      search.warn(reached.error);
      continue;
    }
    const Visit &visit = *reached.visit;
    search.offer(visit.cost, visit.fingerprint, [&] { return graph.pathTo(visit); });
    if (!best || visit.cost <= best->cost)
      best = std::move(reached.visit);
  }
  co_return best;
}

Task<Error> Greedy::run() {
  Random random(search.options.seed);
  std::vector<Visit *> path = {&graph.keep({search.start.fingerprint, search.start.cost})};
  auto goBackBeforeBanned = [&] {
    path.erase(std::find_if(path.begin() + 1, path.end(),
                            [&](const Visit *visit) {
                              return search.referee.isBanned(search.actions[visit->action]);
                            }),
               path.end());
  };
  while (!search.isOver()) {
    if (co_await search.referee.review())
      goBackBeforeBanned();
    Visit &state = *path.back();
    bool explores = random.chance(options.epsilon);
    size_t first = explores ? random.below(search.actions.size()) : 0;
    explores &= !search.referee.isBanned(search.actions[first]);
    std::optional<Visit> next =
        co_await bestOf(state, explores ? first : 0, explores ? first + 1 : search.actions.size());
    if (wasCutShort)
      break;
    if (!next || (!explores && next->cost >= state.cost)) {
      search.best = {graph.pathTo(state), state.cost, state.fingerprint};
      if (co_await search.referee.passes(search.best))
        break;
      goBackBeforeBanned();
      continue;
    }
    const Visit &taken = *path.emplace_back(&graph.keep(std::move(*next)));
    size_t length = path.size() - 1;
    search.log(formatv("step {0}: {1}{2}, reward {3:F4}", length,
                       search.actions[taken.action].flag(), explores ? " (at random)" : "",
                       search.rewardAt(taken.cost)));
    if (length == limits::sequenceSteps)
      search.stopAtLimit(formatv("Stopped at the limit of {0:N} steps.", length));
  }
  co_return Error::success();
}

} // namespace

AlgorithmSpec greedySpec() {
  return AlgorithmSpec{
      .name = "greedy",
      .description =
          "Tries every action, takes the one that gains most, and repeats until none gains."}
      .withOptions<GreedyOptions>({{"epsilon", &GreedyOptions::epsilon,
                                    "The chance of a random action at each step.", 0, 1}},
                                  construct<Greedy>);
}

} // namespace phasewalk
