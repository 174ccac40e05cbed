// What every search has: a program, a reward, actions, a budget, and the best state so far.
#pragma once

#include "core/rewards/rewards.h"
#include "core/search/jobs/evaluation.h"
#include "core/search/runtime/options.h"
#include "core/search/runtime/referee.h"

#include <cmath>

namespace phasewalk {

struct Improvement : Candidate {
  double seconds = 0;
  uint64_t evaluations = 0;
};

/// The options that algorithms share. algorithm.cpp has their rows.
struct CommonOptions {
  std::string reward = defaultReward.str();
  bool validate = true;
  std::optional<ListText> exclude;
  ListText actions;
  std::optional<std::string> form;
  std::optional<double> seconds;
  std::optional<uint64_t> evaluations;
  uint64_t seed = 0;
};

/// What an answer may be: text for `opt`, arguments for clang, or any recipe.
enum class Form : uint8_t { Passes, Flags, Any };
SPELLINGS(Form, "passes", "flags", "any")

/// The steps that a search may choose from.
struct ActionChoice {
  Sequence steps;
  NamedSet set = NamedSet::None;
  Form form = Form::Passes;
};

/// What the engine knows and the coordinator cannot see, since it has no program of its own.
struct SearchSetting {
  size_t workers = 1;
  /// As Program::isIr.
  bool isIr = true;
  /// The back end of its target, as in targets.def.
  std::string backEnd = {};
  /// The user computes the reward, in place of the one that the options name.
  bool hasOwnReward = false;
  /// The program's size at the start.
  uint64_t instructions = 0;
};

class SearchContext {
public:
  SearchContext(CommonOptions options, const Reward &reward, ActionChoice choice,
                const SearchSetting &setting)
      : options(std::move(options)), reward(reward), actions(std::move(choice.steps)),
        actionSet(choice.set), form(choice.form), workers(setting.workers),
        backEnd(setting.backEnd), instructions(setting.instructions), referee(*this),
        isIr(setting.isIr) {}

  /// Starts a second search with the same options and clock, whose jobs run on a sample of the
  /// program. Its answers are not checked, so it leaves out the steps that would need evidence.
  SearchContext &searchSample(uint64_t sampleSize);
  /// Moves the clock on, and passes that and any stop to the search of the sample.
  void advanceTo(double now);

  const CommonOptions options;
  const Reward &reward;
  const Sequence actions;
  /// The set that `actions` came from, if they were not listed.
  const NamedSet actionSet;
  const Form form;
  const size_t workers;
  const std::string backEnd;
  const uint64_t instructions;
  Scheduler scheduler;
  Referee referee;

  /// The start, and each baseline that has been measured.
  Candidate start;
  std::map<Baseline, Candidate> baselines;
  Candidate best;
  std::vector<Improvement> improvements;
  uint64_t evaluations = 0;
  /// The time since the search began. The core has no clock, so the engine sends it with each turn.
  double seconds = 0;
  /// The user said to stop, or a limit was met.
  bool stopped = false;

  Sequence baselineSteps(Baseline level) const { return reward.cost->baselineSteps(level, isIr); }

  /// Lets the search go on for this long and this many more evaluations. Zero is no bound.
  void grant(double moreSeconds, uint64_t moreEvaluations);
  /// The search should return with what it has. Its jobs may come back cancelled.
  bool isOver() const { return stopped || seconds >= lastSecond || isSpent(); }
  /// It has had all its evaluations, so even replies that have come must not count.
  bool isSpent() const { return evaluations >= lastEvaluation; }
  bool hasTimeLimit() const { return lastSecond != INFINITY; }
  /// It is 0 if there is no time limit.
  double secondsLeft() const { return hasTimeLimit() ? std::max(lastSecond - seconds, 1e-3) : 0; }
  /// How much of its budget it has used, from 0 to 1. The budget is its evaluations if they are
  /// bounded, and otherwise its time.
  double shareUsed() const;
  void stopAtLimit(const llvm::Twine &reason);

  Ticket evaluate(EvaluationRequest request, int preferredWorker = Scheduler::anyWorker);
  /// An exact cost that the search needs even if its time is up.
  Ticket measure(Sequence steps, int preferredWorker = Scheduler::anyWorker);
  Ticket trace(TraceRequest request, int preferredWorker = Scheduler::anyWorker);
  /// Await its result. Now and then that pauses the search, so that it can report progress and be
  /// stopped even while it needs no worker.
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
  /// The job's result. If the job failed there is none, and the reason becomes a warning.
  template <typename Result> std::optional<Result> readOrWarn(const JobReply &reply) {
    if (!reply.error.empty())
      warn(reply.error);
    return reply.read<Result>();
  }
  std::vector<std::string> takeLog() { return std::exchange(lines, {}); }
  /// Each distinct warning, with how often it was given.
  std::vector<std::string> describeWarnings() const;
  Scored scored(const Sequence &steps, double cost) const { return {steps, cost, rewardAt(cost)}; }

private:
  bool isIr;
  std::unique_ptr<SearchContext> ofSample;
  double firstSecond = 0;
  double lastSecond = INFINITY;
  uint64_t lastEvaluation = UINT64_MAX;
  std::vector<std::string> lines;
  std::vector<std::pair<std::string, uint64_t>> warnings;
};

} // namespace phasewalk
