#include "core/search/search_run.h"

#include "core/passes/clang_flags.h"
#include "core/support/invariant.h"
#include "core/support/names.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace phasewalk {
namespace {

/// From this many instructions, a check and a replay can take over a second.
constexpr uint64_t slowToFinish = 10'000;

} // namespace

Expected<std::unique_ptr<SearchRun>>
SearchRun::start(StringRef algorithm, const json::Object &given, const SearchSetting &setting) {
  TRY_SET(const AlgorithmSpec *spec, findRow(allAlgorithms(), "algorithm", algorithm));
  TRY_SET(GivenOptions checked, readOptions(spec->allOptions(), given));
  CommonOptions options = fillOptions(spec->commonOptions(), checked);
  if (!options.evaluations && spec->defaultEvaluations > 0)
    options.evaluations = spec->defaultEvaluations;
  if (!options.seconds && !options.evaluations && spec->defaultSeconds > 0)
    options.seconds = spec->defaultSeconds;
  static const Reward ownReward{"own", "", &ownCost(), Reward::Plain};
  TRY_SET(const Reward *reward, setting.hasOwnReward ? &ownReward : findReward(options.reward));
  TRY_SET(Sequence excluded, parseSequence(options.exclude.value_or("")));

  StringRef listed = StringRef(options.actions).trim();
  TRY_SET(Sequence actions, parseActionSet(listed));
  if (actions.empty()) {
    listed = spec->defaultActions;
    TRY_SET(actions, parseActionSet(listed));
  }
  NamedSet set = namedSetIn(listed);
  bool areNamedOneByOne = set == NamedSet::None && listed != spec->defaultActions;
  if (!areNamedOneByOne)
    llvm::erase_if(actions, [](const Step &step) { return step.has(Action::ChangesMeaning); });

  Form form = reward->cost->needsMinsize ? Form::Any : Form::Passes;
  if (options.form && !readSpelling(StringRef(*options.form).trim().lower(), form))
    return unknownName("form", *options.form, {"passes", "flags", "any"});
  if (form == Form::Flags && (spec->defaultActions != "all" || set != NamedSet::All))
    return inputError(
        "Only `auto` and `suggest` can give flags, and only with their default actions.");

  std::unique_ptr<SearchRun> run(new SearchRun(options, *reward, {actions, set, form}, setting));
  if (areNamedOneByOne)
    run->search.referee.exempt(actions);
  for (const Step &step : excluded)
    run->search.referee.ban(step);
  run->command = spec->command;
  TRY_SET(run->algorithm, spec->make(run->search, checked));
  run->task = std::make_unique<Task<Error>>(run->run(*spec));
  return run;
}

Task<Error> SearchRun::awaitBaseline(Baseline baseline, Ticket ticket) {
  const JobReply &reply = co_await ticket;
  if (std::optional<Evaluation> evaluation = reply.read<Evaluation>())
    search.baselines[baseline] = {search.baselineSteps(baseline), evaluation->cost,
                                  evaluation->fingerprint, reply.worker};
  else if (!reply.wasCancelled())
    co_return inputError("Could not measure the program at -" + nameOf(baseline) + ": " +
                         reply.error);
  co_return Error::success();
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): the search's best may change meanwhile.
Task<Error> SearchRun::exportLine(Candidate candidate) {
  std::string error;
  // The short form is another pipeline than the steps were, so it may abort where they did not.
  for (bool tryShortForm : {true, false}) {
    Ticket ticket = search.scheduler.submit(
        ExportRequest{candidate.steps, candidate.fingerprint, tryShortForm});
    const JobReply &reply = co_await ticket;
    if (std::optional<ExportedLine> exported = reply.read<ExportedLine>()) {
      line = *exported;
      co_return Error::success();
    }
    error = reply.error;
  }
  co_return stepError("Could not replay the best sequence: " + error);
}

/// Falls back on earlier bests, further back each time, until one can be replayed.
Task<Error> SearchRun::verifyBest() {
  std::vector<Improvement> &earlier = search.improvements;
  for (size_t stride = 1;;) {
    // The replay and the check run side by side.
    Candidate exported = search.best;
    Task<Error> exporting = exportLine(exported);
    co_await search.referee.settle();
    Error error = co_await exporting;
    if (search.best.steps != exported.steps) {
      consumeError(std::move(error));
      continue;
    }
    if (error)
      co_return error;
    if (line.verified)
      co_return Error::success();
    search.warn("A fresh replay of the best sequence gave other code: one of its passes is not "
                "deterministic.");
    if (earlier.size() < 2)
      co_return Error::success();
    earlier.resize(earlier.size() - std::min(stride, earlier.size() - 1));
    search.best = static_cast<const Candidate &>(earlier.back());
    search.warn("An earlier best is given in its place.");
    stride *= 2;
  }
}

Task<Error> SearchRun::run(const AlgorithmSpec &spec) {
  if (search.instructions >= slowToFinish)
    search.log(
        formatv("This program has {0:N} instructions. Its baselines are measured before the "
                "time for searching, and the answer is checked and replayed after it. Each of "
                "those takes about as long as compiling the program.",
                search.instructions));
  // -O3 is slow, so the search does not wait for it unless its reward needs it.
  std::optional<Ticket> lateO3;
  std::vector<std::pair<Baseline, Ticket>> needed;
  bool isSearch = spec.command == Command::Search;
  for (Baseline baseline : {Baseline::Oz, Baseline::O0, Baseline::O3}) {
    if (baseline == Baseline::O0 || baseline == search.reward.baseline ||
        (isSearch && baseline == Baseline::Oz))
      needed.emplace_back(baseline, search.evaluate({.steps = search.baselineSteps(baseline)}));
    else if (isSearch)
      lateO3 = search.measure(search.baselineSteps(baseline));
  }
  for (const auto &[baseline, ticket] : needed)
    if (Error error = co_await awaitBaseline(baseline, ticket))
      co_return error;
  search.best = search.start = search.baselines[Baseline::O0];
  search.improvements.push_back({search.start, search.seconds});
  if (auto caveat =
          search.reward.caveat(search.start.cost, search.baselines[search.reward.baseline].cost))
    search.warn(*caveat);

  phase = SearchPhase::Searching;
  search.grant(search.options.seconds.value_or(0), search.options.evaluations.value_or(0));
  if (search.stopped)
    search.scheduler.close(/*sparesOutlasting=*/false);
  Task<Error> measuringO3 =
      awaitBaseline(Baseline::O3, lateO3.value_or(Scheduler::answeredTicket()));
  if (Error error = co_await algorithm->run())
    co_return error;

  phase = SearchPhase::Verifying;
  search.scheduler.close(/*sparesOutlasting=*/true);
  search.scheduler.reopen();
  co_await algorithm->checkOtherAnswers();
  Error failure = co_await verifyBest();
  if (Error error = co_await measuringO3)
    search.warn(toString(std::move(error)));
  co_return failure;
}

void SearchRun::advance(double seconds) {
  search.advanceTo(seconds);
  if (isAbandoned)
    return;
  if (phase == SearchPhase::Searching && search.isOver())
    search.scheduler.close(/*sparesOutlasting=*/!search.stopped);
  search.scheduler.wake();
}

void SearchRun::stop() {
  // Minimising has nothing to fall back on that would keep the reward of the user's sequence.
  isAbandoned =
      command != Command::Minimise && search.instructions >= slowToFinish && !task->await_ready();
  if (phase != SearchPhase::Verifying || isAbandoned)
    search.stopped = true;
}

Error SearchRun::abandon() {
  if (phase == SearchPhase::Baselines)
    return inputError("The search was stopped before the program had been measured.");
  // -Oz is what the user would build anyway, so it is a better last resort than no passes at all.
  const Candidate &fallback =
      search.baselines[command == Command::Search ? Baseline::Oz : Baseline::O0];
  auto isSafe = [&](const Candidate &each) {
    return search.referee.allows(each.steps) &&
           (search.referee.hasPassed(each) || each.steps == fallback.steps);
  };
  if (!isSafe(search.best)) {
    if (!search.best.steps.empty())
      search.warn(formatv("There was no time to check the best so far, of {0} {1}: {2}",
                          json::Value(search.best.cost), search.reward.cost->unit,
                          join(search.best.steps, ",")));
    std::vector<Improvement> &earlier = search.improvements;
    while (earlier.size() > 1 && !isSafe(earlier.back()))
      earlier.pop_back();
    search.best = isSafe(earlier.back()) ? earlier.back() : search.start;
  }
  if (search.actionSet == NamedSet::All && isSafe(fallback) && fallback.cost < search.best.cost)
    search.improvements.push_back({search.best = fallback, search.seconds});
  algorithm->dropOtherAnswers();
  line = {};
  if (all_of(search.best.steps, std::mem_fn(&Step::isKnownToOpt)))
    line.pipeline = joinPipeline(search.best.steps, Analyses::Fresh);
  return Error::success();
}

SearchReport SearchRun::describe(bool isResult) {
  SearchReport report{.phase = isResult ? SearchPhase::Done : phase,
                      .evaluations = search.evaluations,
                      .seconds = search.seconds,
                      .stopped = search.stopped,
                      .warnings = search.describeWarnings()};
  if (phase == SearchPhase::Baselines)
    return report;

  auto costAt = [&](Baseline baseline) -> std::optional<double> {
    auto measured = search.baselines.find(baseline);
    return measured == search.baselines.end() ? std::nullopt : std::optional(measured->second.cost);
  };
  report.baselines = {costAt(Baseline::O0), costAt(Baseline::O3), costAt(Baseline::Oz)};
  std::vector<CurvePoint> &curve = report.curve.emplace();
  for (const Improvement &point : search.improvements)
    curve.push_back({point.seconds, point.evaluations, point.cost});
  Scored leader = search.scored(search.best.steps, search.best.cost);
  report.best = leader;
  if (isResult) {
    INVARIANT(search.referee.allows(leader.actions), "An answer has no step that was banned.");
    report.best = Best{leader.actions, leader.cost,   leader.reward,
                       line.pipeline,  line.verified, clangFlagsOf(leader.actions)};
    search.referee.describe(report);
  }
  algorithm->describe(report, isResult);
  return report;
}

Expected<SearchReport> SearchRun::result() {
  TRY(isAbandoned ? abandon() : task->await_resume());
  return describe(/*isResult=*/true);
}

} // namespace phasewalk
