// Random search with patience. Several agents each take random actions. An agent starts again from
// the unoptimised program once too many steps in a row have set no record of its own:
//
//   patience 2:   sroa 90 (record), dce 90, gvn 88 (record), dce 88, licm 88, sink 88, start again
#include "core/search/runtime/algorithm.h"
#include "core/support/random.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace phasewalk {
namespace {

/// An agent's actions do not depend on what they do, so a worker can take several in one job.
constexpr size_t stepsPerJob = 16;

struct Agent {
  Random random;
  Candidate record = {{}, INFINITY, {}};
  /// This episode's steps, less those that had no effect.
  Sequence steps = {};
  uint64_t stepsSinceRecord = 0;
  /// Drawn, and not yet taken.
  std::deque<Step> upcoming = {};
  /// One of `upcoming` fails, so they go singly to find out which.
  bool goesSingly = false;
  int worker = Scheduler::anyWorker;
  Ticket ticket = {};
};

struct RandomOptions {
  uint64_t patience = 0;
  uint64_t agents = 8;
};

class RandomSearch final : public Algorithm {
public:
  RandomSearch(SearchContext &search, const RandomOptions &options)
      : Algorithm(search), options(options) {}
  Task<Error> run() override;
  void describe(SearchReport &report, bool /*isResult*/) override { report.episodes = episodes; }

private:
  void submit(Agent &agent);
  void take(Agent &agent, const JobReply &reply);
  void beginEpisode(Agent &agent);
  void dropBanned(Agent &agent);

  const RandomOptions options;
  const uint64_t patience = options.patience > 0 ? options.patience : search.actions.size();
  /// Those that have not been banned.
  Sequence actions = search.referee.withoutBanned(search.actions);
  uint64_t episodes = 0;
};

void RandomSearch::beginEpisode(Agent &agent) {
  ++episodes;
  agent.steps.clear();
  agent.stepsSinceRecord = 0;
  agent.goesSingly = false;
}

/// An agent whose job has a banned step starts a new episode, and forgets a record that has one.
void RandomSearch::dropBanned(Agent &agent) {
  const Referee &referee = search.referee;
  if (!referee.allows(agent.record.steps))
    agent.record = {{}, INFINITY, {}};
  if (referee.allows(agent.steps) && referee.allows(to_vector(agent.upcoming)))
    return;
  agent.upcoming.clear();
  beginEpisode(agent);
  submit(agent);
}

void RandomSearch::submit(Agent &agent) {
  while (agent.upcoming.size() < stepsPerJob)
    agent.upcoming.push_back(agent.random.pick(actions));
  // No more than the episode is sure to take, so that no work is thrown away.
  uint64_t count =
      agent.goesSingly ? 1 : std::min<uint64_t>(stepsPerJob, patience + 1 - agent.stepsSinceRecord);
  TraceRequest request{.steps = agent.steps, .from = agent.steps.size(), .measuresEach = true};
  std::copy_n(agent.upcoming.begin(), count, std::back_inserter(request.steps));
  agent.ticket = search.trace(std::move(request), agent.worker);
}

void RandomSearch::take(Agent &agent, const JobReply &reply) {
  agent.worker = reply.worker;
  if (!reply.error.empty() && std::exchange(agent.goesSingly, true)) {
    ++search.evaluations;
    search.warn(reply.error);
    agent.upcoming.pop_front();
    beginEpisode(agent);
  }
  for (const TracedStep &traced : reply.read<Trace>().value_or(Trace())) {
    if (search.isSpent())
      return;
    ++search.evaluations;
    if (traced.hadEffect)
      agent.steps.push_back(agent.upcoming.front());
    agent.upcoming.pop_front();

    double cost = traced.cost.value_or(INFINITY);
    if (cost >= agent.record.cost) {
      if (++agent.stepsSinceRecord > patience)
        beginEpisode(agent);
      continue;
    }
    agent.record = {agent.steps, cost, traced.fingerprint};
    agent.stepsSinceRecord = 0;
    if (search.offer(cost, traced.fingerprint, [&] { return agent.steps; }))
      search.log(formatv("{0:F3},{1},{2},{3},{4:F6}", search.seconds, episodes, search.evaluations,
                         agent.steps.size(), search.rewardAt(cost)));
  }
}

Task<Error> RandomSearch::run() {
  search.log("runtime_seconds,total_episode_count,total_step_count,num_passes,reward");
  if (actions.empty())
    co_return Error::success();
  std::vector<Agent> agents;
  while (agents.size() < options.agents) {
    agents.push_back({Random(search.options.seed, agents.size())});
    beginEpisode(agents.back());
    submit(agents.back());
  }

  // Replies are taken in turn. Once time is up, one more round takes those that have come.
  for (bool isLastRound = false; !isLastRound;) {
    if (co_await search.referee.review()) {
      actions = search.referee.withoutBanned(std::move(actions));
      if (actions.empty())
        break;
      for (Agent &agent : agents)
        dropBanned(agent);
    }
    isLastRound = search.isOver();
    for (Agent &agent : agents) {
      if (search.isSpent())
        break;
      Ticket ticket = std::exchange(agent.ticket, Scheduler::answeredTicket());
      take(agent, co_await ticket);
      if (!search.isOver())
        submit(agent);
    }
  }

  for (const Agent &agent : reverse(agents))
    if (agent.record.cost == search.best.cost && !search.best.steps.empty() &&
        search.referee.allows(agent.record.steps))
      search.best = agent.record;
  co_return Error::success();
}

} // namespace

AlgorithmSpec randomSearchSpec() {
  return AlgorithmSpec{.name = "random",
                       .description =
                           "Takes random actions, and starts again when they stop setting records.",
                       .defaultSeconds = 600}
      .withOptions<RandomOptions>(
          {{"patience", &RandomOptions::patience,
            "How many steps an episode may go without a record. 0 is the number of actions."},
           {"agents", &RandomOptions::agents,
            "How many agents search side by side, whatever the number of workers.", 1, 1024}},
          construct<RandomSearch>);
}

} // namespace phasewalk
