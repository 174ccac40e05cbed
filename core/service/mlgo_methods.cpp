// Episodes of the MLGO problems.
#include "core/mlgo/policy.h"
#include "core/service/methods.h"
#include "core/support/limits.h"

using namespace llvm;

namespace phasewalk::methods {
namespace {

using mlgo::Decision;
using mlgo::FeatureSpec;
using mlgo::Problem;

/// A PlayRequest, with what it names looked up.
struct Play {
  const Problem *problem = nullptr;
  Program *program = nullptr;
  std::vector<int64_t> decisions;
  std::optional<mlgo::Policy> policy;
  bool useDefs = false;
  bool verify = false;
};

Expected<Play> beginPlay(Call &call, const PlayRequest &request) {
  Play play{.decisions = request.decisions.value_or(std::vector<int64_t>()),
            .verify = request.verify.value_or(false)};
  TRY_SET(play.problem, mlgo::findProblem(request.problem));
  TRY_SET(play.program, call.program());
  if (request.policy) {
    TRY_SET(play.policy, mlgo::readPolicy(*request.policy, *play.problem, call.service.assets));
  }
  play.useDefs = request.useDefs.value_or(false) && !play.problem->useDefFeatures.empty();
  call.announce("The compilation");
  return play;
}

/// One feature of all the decisions, flat. `column` is its place in its table.
Tensor columnOf(const Problem &problem, const FeatureSpec &feature, size_t column,
                ArrayRef<Decision> decisions) {
  DType dtype = feature.dtype == DType::Float32 ? DType::Float32
                : feature.max == 1              ? DType::Int8
                                                : DType::Int32;
  size_t slots = feature.shape == FeatureSpec::PerUseDef ? mlgo::useDefSlots : 1;
  size_t size = feature.shape == FeatureSpec::Scalar ? 1 : mlgo::evictionPositions * slots;
  Tensor all{dtype, {decisions.size() * size}, {}};
  for (const Decision &decision : decisions) {
    std::vector<double> values(size);
    if (feature.shape == FeatureSpec::Scalar)
      values[0] = decision.rows[column];
    else if (feature.shape == FeatureSpec::PerPosition)
      for (auto [row, position] : enumerate(decision.legal))
        values[position] = decision.rows[(row * problem.features.size()) + column];
    else
      for (auto [row, position] : zip(decision.useDefs, decision.legal))
        for (auto [slot, useDef] : enumerate(row))
          values[(position * slots) + slot] = useDef[column];
    all.bytes += Tensor::of(dtype, values).bytes;
  }
  return all;
}

Columns columnsOf(const Play &play, ArrayRef<Decision> decisions) {
  const Problem &problem = *play.problem;
  Columns columns;
  for (auto table : {problem.features, play.useDefs ? problem.useDefFeatures : std::nullopt})
    for (auto [column, feature] : enumerate(table))
      columns[feature.name.str()] = columnOf(problem, feature, column, decisions);
  return columns;
}

EpisodeSummary summarise(const mlgo::Trace &trace) {
  EpisodeSummary summary{{}, mlgo::total(trace.costs), trace.costs, Hash::of(trace.code)};
  for (const Decision &decision : trace.decisions)
    summary.path.push_back({decision.key, decision.label, decision.action, decision.heuristic});
  return summary;
}

Expected<mlgo::Trace> playToTheEnd(const Play &play) {
  auto choose = [&](const Decision &decision) {
    return play.policy ? play.policy->choose(decision) : decision.heuristic;
  };
  auto watch = [&](size_t number, Decision &decision, const mlgo::Details &details) {
    if (play.useDefs && number < limits::useDefDecisions)
      decision.useDefs = details.useDefs();
    if (play.policy && play.policy->usesTrial())
      details.makeTrial();
  };
  TRY_SET(mlgo::Trace trace, runEpisode(*play.problem, *play.program,
                                        {play.decisions, choose, watch, {.verify = play.verify}}));
  if (play.useDefs && trace.decisions.size() > limits::useDefDecisions)
    return inputError("The lr_use_def features are limited to " + Twine(limits::useDefDecisions) +
                      " decisions, and this program has " + Twine(trace.decisions.size()) + ".");
  return trace;
}

Advice adviceOf(const mlgo::Policy &policy, const Decision &decision) {
  std::vector<double> probabilities(policy.problem->actions);
  for (auto [action, chance] : zip(decision.legal, mlgo::softmax(policy.scores(decision))))
    probabilities[action] = chance;
  return {policy.choose(decision), probabilities};
}

} // namespace

Expected<PlayedEpisode> playEpisode(Call &call, PlayRequest &request) {
  TRY_SET(Play play, beginPlay(call, request));
  TRY_SET(mlgo::Trace trace, playToTheEnd(play));
  PlayedEpisode played{summarise(trace), columnsOf(play, trace.decisions), {trace.code}};
  if (!trace.bitcode.empty())
    played.bitcode = Bytes{std::move(trace.bitcode)};
  return played;
}

Expected<PolicyEvaluation> evaluatePolicy(Call &call, PlayRequest &request) {
  TRY_SET(Play play, beginPlay(call, request));
  TRY_SET(mlgo::Trace trace, playToTheEnd(play));
  TRY_SET(double usual, defaultCost(*play.problem, *play.program));
  double cost = mlgo::total(trace.costs);
  return PolicyEvaluation{cost, usual, mlgo::rewardOf(cost, usual)};
}

Expected<ReplayedEpisode> replayDecisions(Call &call, ReplayRequest &request) {
  TRY_SET(Play play, beginPlay(call, request.episode));
  const Problem &problem = *play.problem;
  bool wantsScene = request.scene.value_or(false);

  ReplayedEpisode replayed;
  auto watch = [&](size_t number, Decision &decision, const mlgo::Details &details) {
    // A callee's first trial holds for its later calls, so the earlier decisions need theirs too.
    if (number <= play.decisions.size() && play.policy && play.policy->usesTrial())
      details.makeTrial();
    if (number != play.decisions.size())
      return;
    if (wantsScene)
      replayed.scene = details.scene();
    if (play.useDefs)
      decision.useDefs = details.useDefs();
  };
  TRY_SET(
      mlgo::Trace trace,
      runEpisode(problem, *play.program,
                 {play.decisions, {}, watch, {.keepNames = wantsScene, .verify = play.verify}}));
  TRY_SET(replayed.defaultCost, defaultCost(problem, *play.program));
  replayed.summary = summarise(trace);
  replayed.reward = mlgo::rewardOf(replayed.summary.cost, replayed.defaultCost);
  if (play.decisions.size() < trace.decisions.size()) {
    const Decision &next = trace.decisions[play.decisions.size()];
    replayed.next = {next.legal, columnsOf(play, next)};
    if (play.policy)
      replayed.advice = adviceOf(*play.policy, next);
  }
  if (request.assembly.value_or(false)) {
    TRY_SET(mlgo::Trace written,
            runEpisode(problem, *play.program,
                       {play.decisions, {}, {}, {.keepNames = wantsScene, .asAssembly = true}}));
    replayed.assembly = mlgo::markAssembly(written.code);
  }
  return replayed;
}

Expected<CollectedEpisode> collectTrajectories(Call &call, CollectRequest &request) {
  TRY_SET(Play play, beginPlay(call, request.episode));
  TRY_SET(mlgo::Trace trace, playToTheEnd(play));

  mlgo::RewardStatistics statistics =
      request.statistics.value_or(mlgo::startStatistics(trajectoryCosts(trace)));
  if (!request.statistics && play.policy) {
    TRY_SET(mlgo::Trace usual, runEpisode(*play.problem, *play.program));
    statistics = mlgo::startStatistics(trajectoryCosts(usual));
  }
  TRY_SET(auto rewards,
          rewardTrajectories(trajectoryCosts(trace), statistics, request.decay.value_or(1)));
  return CollectedEpisode{summarise(trace), columnsOf(play, trace.decisions), rewards, statistics};
}

} // namespace phasewalk::methods
