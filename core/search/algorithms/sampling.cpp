#include "core/search/algorithms/sampling.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace phasewalk {
namespace {

/// In instructions. A sample grows with the time, so that it gets over a hundred evaluations.
constexpr double sampledPerSecond = 200;
constexpr double smallestSample = 3000;
/// The seconds that are assumed of a budget of evaluations.
constexpr double untimedSeconds = 25;
/// A program is sampled only if it is larger than this, and than several samples.
constexpr uint64_t largestUnsampled = 20'000;
constexpr uint64_t fewestSamples = 2;
/// The sample's search gets this share of the time. It then takes some more to shorten its answer.
constexpr double sampleShare = 0.9;
/// Between two confirmations, the search goes on this many times as long as one takes.
constexpr double restPerConfirmation = 3;

class SampleSearch final : public Algorithm {
public:
  SampleSearch(SearchContext &search, uint64_t size, MakeAlgorithm make,
               std::vector<Sequence> starts)
      : Algorithm(search), sample(search.searchSample(size)), make(std::move(make)),
        starts(std::move(starts)) {}
  Task<Error> run() override;
  void dropOtherAnswers() override;
  void describe(SearchReport &report, bool /*isResult*/) override {
    report.evaluations += sample.evaluations;
  }

private:
  Task<bool> measureBaselines();
  Task<bool> confirm(Sequence steps);
  bool hasUnconfirmed() const {
    return sample.best.steps != confirmed && sample.best.cost < sample.baselines[Baseline::Oz].cost;
  }

  SearchContext &sample;
  const MakeAlgorithm make;
  const std::vector<Sequence> starts;
  std::unique_ptr<Algorithm> algorithm;
  Sequence confirmed;
};

/// Returns false if no sample can be made.
Task<bool> SampleSearch::measureBaselines() {
  std::map<Baseline, Ticket> tickets;
  for (Baseline level : {Baseline::O0, Baseline::Oz, search.reward.baseline})
    if (!tickets.contains(level))
      tickets[level] = sample.measure(sample.baselineSteps(level));
  for (const auto &[level, ticket] : tickets) {
    const JobReply &reply = co_await ticket;
    std::optional<Evaluation> found = reply.read<Evaluation>();
    if (!found)
      co_return false;
    sample.baselines[level] = {sample.baselineSteps(level), found->cost, found->fingerprint,
                               reply.worker};
  }
  sample.best = sample.start = sample.baselines[Baseline::O0];
  sample.improvements.push_back({sample.start, sample.seconds});
  co_return true;
}

/// Measures the steps on the whole program, and has them checked if they are its best.
// NOLINTNEXTLINE(performance-unnecessary-value-param): a coroutine outlives its call.
Task<bool> SampleSearch::confirm(Sequence steps) {
  Ticket ticket = search.measure(steps, search.baselines[Baseline::Oz].worker);
  const JobReply &reply = co_await ticket;
  std::optional<Evaluation> found = search.readOrWarn<Evaluation>(reply);
  if (!found || !search.offer(found->cost, found->fingerprint, [&] { return steps; }))
    co_return false;
  search.best.worker = reply.worker;
  search.log(formatv("{0,6:F2} s: {1} {2} for the whole program", search.seconds,
                     json::Value(found->cost), search.reward.cost->unit));
  co_return co_await search.referee.passes(search.best);
}

void SampleSearch::dropOtherAnswers() {
  if (hasUnconfirmed())
    search.warn("There was no time to try the sample's best on the whole program: " +
                join(sample.best.steps, ","));
}

Task<Error> SampleSearch::run() {
  double began = search.seconds;
  if (!co_await measureBaselines()) {
    algorithm = make(search);
    co_return co_await algorithm->run();
  }
  // A stop can give only what has been checked, so -Oz is checked first.
  std::deque<Task<bool>> confirmations;
  if (search.actionSet == NamedSet::All)
    confirmations.push_back(confirm(search.baselines[Baseline::Oz].steps));

  sample.grant(sampleShare * search.secondsLeft(), search.options.evaluations.value_or(0));
  algorithm = make(sample);
  Task<Error> searching = algorithm->run();
  // The baselines took about as long as a confirmation will.
  double rest = restPerConfirmation * began;
  for (double next = began + rest; !searching.await_ready();) {
    co_await search.scheduler.nextTurn();
    for (const std::string &line : sample.takeLog())
      search.log(line + ", for the sample");
    if (search.seconds >= next && search.secondsLeft() > rest / 2 && hasUnconfirmed()) {
      confirmations.push_back(confirm(confirmed = sample.best.steps));
      next = search.seconds + began + rest;
    }
  }
  for (const std::string &warning : sample.describeWarnings())
    search.warn(warning);

  if (hasUnconfirmed() || search.actionSet != NamedSet::All)
    confirmations.push_back(confirm(sample.best.steps));
  for (const Sequence &start : starts)
    confirmations.push_back(confirm(start));
  for (Task<bool> &confirmation : confirmations)
    co_await confirmation;
  confirmed = sample.best.steps;
  co_return co_await searching;
}

} // namespace

std::unique_ptr<Algorithm> onSampleIfLarge(SearchContext &search, MakeAlgorithm make,
                                           std::vector<Sequence> starts) {
  auto size = static_cast<uint64_t>(
      std::max(smallestSample, sampledPerSecond * search.options.seconds.value_or(untimedSeconds)));
  if (!search.reward.cost->addsUp ||
      search.instructions <= std::max(largestUnsampled, fewestSamples * size))
    return make(search);
  return std::make_unique<SampleSearch>(search, size, std::move(make), std::move(starts));
}

} // namespace phasewalk
