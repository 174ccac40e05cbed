// What every search has: a program, a reward, actions, a budget, and the best state so far.
#pragma once

#include "core/rewards/rewards.h"
#include "core/search/evaluation.h"
#include "core/search/options.h"
#include "core/search/scheduler.h"
#include "core/search/task.h"

namespace phasewalk {

/// An evaluation's result: none if it failed, or if the search was cut short first.
struct Outcome {
  std::optional<Evaluation> evaluation;
  bool cancelled = false;
  int worker = Scheduler::anyWorker;
};

struct Candidate {
  Sequence steps;
  double cost = 0;
  Hash fingerprint;
};

class SearchContext {
public:
  SearchContext(Options options, const Reward &reward, Sequence actions, size_t workers)
      : options(std::move(options)), reward(reward), actions(std::move(actions)), workers(workers) {
  }

  const Options options;
  const Reward &reward;
  const Sequence actions;
  const size_t workers;
  Scheduler scheduler;

  /// The start, and the cost at each baseline that the search has asked for.
  Evaluation start;
  std::map<Baseline, double> baselines;
  Candidate best;
  uint64_t evaluations = 0;
  /// Since the search began, as last told by the caller.
  double seconds = 0;
  /// Time is up, or the user said to stop: take what has come, and return.
  bool stopping = false;

  uint64_t submit(EvaluationRequest request, int preferredWorker = Scheduler::anyWorker);
  /// Awaits a ticket of `submit`. A failure is reported, and the search goes on.
  Task<Outcome> outcome(uint64_t ticket);

  /// The sum of an episode's rewards when it ends at this cost.
  double rewardAt(double cost) const;
  /// Takes the state as the best if its reward is higher and not merely close.
  bool offer(const Evaluation &evaluation, llvm::function_ref<Sequence()> steps);

  /// Adds a line to the text that the search prints.
  void log(const llvm::Twine &line);
  void warn(const llvm::Twine &message);
  std::vector<std::string> takeLog() { return std::exchange(lines, {}); }
  /// Each distinct warning, with how often it was given.
  llvm::json::Array describeWarnings() const;

private:
  std::vector<std::string> lines;
  std::vector<std::pair<std::string, uint64_t>> warnings;
};

/// One way of searching. It lives as long as its run, and after it.
class Algorithm {
public:
  explicit Algorithm(SearchContext &search) : search(search) {}
  virtual ~Algorithm() = default;

  /// The context's start and baselines are known by then.
  virtual Task<llvm::Error> run() = 0;
  /// Adds its own fields to a progress report, or to the result.
  virtual void describe(llvm::json::Object & /*report*/, bool /*isResult*/) const {}

protected:
  SearchContext &search;
};

} // namespace phasewalk
