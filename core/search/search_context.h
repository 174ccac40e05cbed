// What every search has: a program, a reward, actions, a budget, and the best state so far.
#pragma once

#include "core/rewards/rewards.h"
#include "core/search/evaluation.h"
#include "core/search/options.h"
#include "core/search/referee.h"

#include <cmath>

namespace phasewalk {

struct Improvement : Candidate {
  double seconds = 0;
  uint64_t evaluations = 0;
};

class SearchContext {
public:
  /// `named` are the steps that the user named one by one.
  SearchContext(Options options, const Reward &reward, Sequence actions, Sequence named,
                size_t workers)
      : options(std::move(options)), reward(reward), actions(std::move(actions)), workers(workers),
        referee(*this, std::move(named)) {}

  const Options options;
  const Reward &reward;
  const Sequence actions;
  const size_t workers;
  Scheduler scheduler;
  Referee referee;

  /// The start, and each baseline that has been measured.
  Candidate start;
  std::map<Baseline, Candidate> baselines;
  Candidate best;
  std::vector<Improvement> improvements;
  uint64_t evaluations = 0;
  /// Since the search began, as last told by the caller.
  double seconds = 0;
  /// The user said to stop, or a limit was met.
  bool stopped = false;

  /// Lets the search go on for this long and this many more evaluations. Zero is no bound.
  void grant(double moreSeconds, uint64_t moreEvaluations);
  /// The search should return with what it has. Its jobs may come back cancelled.
  bool isOver() const { return stopped || seconds >= lastSecond || isSpent(); }
  /// It has had all its evaluations, so even replies that have come must not count.
  bool isSpent() const { return evaluations >= lastEvaluation; }
  bool hasTimeLimit() const { return lastSecond != INFINITY; }
  /// How much of its budget it has used, from 0 to 1. Evaluations count if there is a bound on
  /// them.
  double shareUsed() const;
  void stopAtLimit(const llvm::Twine &reason);

  Ticket evaluate(EvaluationRequest request, int preferredWorker = Scheduler::anyWorker);
  /// An exact cost that the search needs even if its time is up.
  Ticket measure(Sequence steps, int preferredWorker = Scheduler::anyWorker);
  Ticket trace(TraceRequest request, int preferredWorker = Scheduler::anyWorker);
  /// To be awaited: now and then it lets progress out and a stop in, even if no worker is needed.
  Scheduler::Pause countEvaluation();

  /// The sum of an episode's rewards when it ends at this cost.
  double rewardAt(double cost) const;
  bool isBetter(double cost, double than) const;
  /// Takes the state as the best if its reward is higher and not merely close, unless one of its
  /// steps is banned.
  bool offer(double cost, Hash fingerprint, llvm::function_ref<Sequence()> steps);
  /// Goes back to the latest best that has no banned step.
  void forgetBanned();

  /// Adds a line to the text that the search prints.
  void log(const llvm::Twine &line);
  void warn(const llvm::Twine &message);
  std::vector<std::string> takeLog() { return std::exchange(lines, {}); }
  /// Each distinct warning, with how often it was given.
  llvm::json::Array describeWarnings() const;
  /// {actions, cost, reward}.
  llvm::json::Object describeScored(const Sequence &steps, double cost) const;

private:
  double firstSecond = 0;
  double lastSecond = INFINITY;
  uint64_t lastEvaluation = UINT64_MAX;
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
  /// After `run`: has the referee check the sequences that the result lists besides its best.
  virtual Task<bool> checkOtherAnswers() { co_return true; }
  /// Adds its own fields to a progress report, or to the result.
  virtual void describe(llvm::json::Object & /*report*/, bool /*isResult*/) {}

protected:
  SearchContext &search;
};

/// Checks the options that only the algorithm understands.
using MakeAlgorithm = llvm::Expected<std::unique_ptr<Algorithm>>(SearchContext &);

} // namespace phasewalk
