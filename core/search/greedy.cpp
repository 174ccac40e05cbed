#include "core/search/greedy.h"

#include "core/search/state_graph.h"
#include "core/support/limits.h"
#include "core/support/random.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace phasewalk {
namespace {

class Greedy final : public Algorithm {
public:
  explicit Greedy(SearchContext &search)
      : Algorithm(search), graph(search, /*takesAllActions=*/true) {}
  Task<Error> run() override;

private:
  Task<std::optional<Visit>> bestOf(Visit &from, size_t first, size_t end);

  StateGraph graph;
  bool wasCutShort = false;
};

/// Tries a range of the actions. Ties go to the highest index.
Task<std::optional<Visit>> Greedy::bestOf(Visit &from, size_t first, size_t end) {
  std::deque<Task<Reached>> tries;
  for (size_t action = first; action < end; ++action)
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
  Random random(search.options.integer("seed"));
  Visit *state = &graph.keep({search.start.fingerprint, search.start.cost});
  for (size_t length = 1; !search.isOver(); ++length) {
    bool explores = random.chance(search.options.real("epsilon"));
    size_t first = explores ? random.below(search.actions.size()) : 0;
    std::optional<Visit> next =
        co_await bestOf(*state, first, explores ? first + 1 : search.actions.size());
    if (wasCutShort)
      break;
    if (!next || (!explores && next->cost >= state->cost)) {
      search.best = {graph.pathTo(*state), state->cost, state->fingerprint};
      break;
    }
    state = &graph.keep(std::move(*next));
    search.log(formatv("step {0}: {1}{2}, reward {3:F4}", length,
                       flagOf(search.actions[state->action]), explores ? " (at random)" : "",
                       search.rewardAt(state->cost)));
    if (length == limits::sequenceSteps)
      search.stopAtLimit(formatv("Stopped at the limit of {0:N} steps.", length));
  }
  co_return Error::success();
}

} // namespace

std::vector<OptionSpec> greedyOptions() {
  return {{"epsilon", OptionSpec::Real, 0, "The chance of a random action at each step.", 0, 1}};
}

Expected<std::unique_ptr<Algorithm>> makeGreedy(SearchContext &search) {
  return std::make_unique<Greedy>(search);
}

} // namespace phasewalk
