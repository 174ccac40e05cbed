#include "core/search/search_run.h"

#include "core/search/algorithms.h"
#include "core/support/names.h"

using namespace llvm;

namespace phasewalk {

Expected<std::unique_ptr<SearchRun>> SearchRun::start(StringRef algorithm,
                                                      const json::Object &given, size_t workers) {
  TRY_SET(const AlgorithmSpec *spec, findRow(allAlgorithms(), "algorithm", algorithm));
  TRY_SET(Options options, Options::read(spec->options, given));
  TRY_SET(const Reward *reward, findReward(options.text("reward")));
  TRY_SET(Sequence actions, parseActionSet(options.text("actions")));
  if (actions.empty()) {
    TRY_SET(actions, parseActionSet(cantFail(Options::read(spec->options, {})).text("actions")));
  }

  std::unique_ptr<SearchRun> run(
      new SearchRun(std::move(options), *reward, std::move(actions), workers));
  run->algorithm = spec->make(run->search);
  run->task = std::make_unique<Task<Error>>(run->run());
  return run;
}

Task<Error> SearchRun::measureBaselines() {
  std::vector<std::pair<Baseline, uint64_t>> tickets;
  for (Baseline baseline : allBaselines)
    if (baseline == Baseline::O0 || baseline == search.reward.baseline)
      tickets.emplace_back(baseline, search.submit({.steps = stepsOf(baseline)}));

  for (auto [baseline, ticket] : tickets) {
    JobReply reply = co_await search.scheduler.reply(ticket);
    Evaluation evaluation;
    if (json::Path::Root root; !fromJSON(reply.result, evaluation, root))
      co_return inputError("Could not measure the program at -" + nameOf(baseline) + ": " +
                           reply.error);
    search.baselines[baseline] = evaluation.cost;
    if (baseline == Baseline::O0)
      search.start = evaluation;
  }
  search.best = {{}, search.start.cost, search.start.fingerprint};
  if (auto caveat =
          search.reward.caveat(search.start.cost, search.baselines[search.reward.baseline]))
    search.warn(*caveat);
  co_return Error::success();
}

Task<Error> SearchRun::verifyBest() {
  JobReply reply;
  // The short form is another pipeline than the steps were, so it may abort where they did not.
  for (bool tryShortForm : {true, false}) {
    json::Object request{{"steps", search.best.steps},
                         {"tryShortForm", tryShortForm},
                         {"expected", search.best.fingerprint}};
    reply = co_await search.scheduler.reply(search.scheduler.submit("export", std::move(request)));
    if (const json::Object *line = reply.result.getAsObject()) {
      pipeline = line->getString("pipeline").value_or("");
      verified = line->getBoolean("verified").value_or(false);
      if (!verified)
        search.warn("A fresh replay of the best sequence gave other code: one of its passes is not "
                    "deterministic.");
      co_return Error::success();
    }
  }
  co_return stepError("Could not replay the best sequence: " + reply.error);
}

Task<Error> SearchRun::run() {
  if (Error error = co_await measureBaselines())
    co_return error;
  phase = Phase::Searching;
  if (Error error = co_await algorithm->run())
    co_return error;
  phase = Phase::Verifying;
  co_return co_await verifyBest();
}

void SearchRun::advance(double seconds) {
  search.seconds = seconds;
  search.scheduler.wake();
}

void SearchRun::stop() {
  if (phase == Phase::Verifying || search.stopping)
    return;
  search.stopping = true;
  if (phase == Phase::Searching)
    search.scheduler.cancelAll();
}

json::Object SearchRun::describe(bool isResult) const {
  static constexpr StringLiteral phaseNames[] = {"baselines", "searching", "verifying"};
  json::Object report{
      {"phase", isResult ? StringLiteral("done") : phaseNames[static_cast<size_t>(phase)]},
      {"evaluations", search.evaluations},
      {"seconds", search.seconds},
      {"stopped", search.stopping},
      {"warnings", search.describeWarnings()}};
  if (phase == Phase::Baselines)
    return report;

  json::Object baselines;
  for (auto [baseline, cost] : search.baselines)
    baselines[nameOf(baseline)] = cost;
  json::Object best{{"actions", search.best.steps},
                    {"cost", search.best.cost},
                    {"reward", search.rewardAt(search.best.cost)}};
  if (isResult) {
    best["pipeline"] = pipeline;
    best["verified"] = verified;
  }
  report["baselines"] = std::move(baselines);
  report["best"] = std::move(best);
  algorithm->describe(report, isResult);
  return report;
}

Expected<json::Object> SearchRun::result() {
  TRY(task->await_resume());
  return describe(/*isResult=*/true);
}

} // namespace phasewalk
