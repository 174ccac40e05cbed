// Episodes of the MLGO problems. Their requests and results are typed in web/engine/mlgo-core.ts.
#include "core/mlgo/policy.h"
#include "core/mlgo/runner.h"
#include "core/service/methods.h"
#include "core/support/limits.h"

using namespace llvm;

namespace phasewalk::methods {
namespace {

using mlgo::Decision;
using mlgo::FeatureSpec;
using mlgo::Problem;

/// What every request about an episode holds.
struct EpisodeRequest {
  const Problem *problem = nullptr;
  Program *program = nullptr;
  std::vector<int64_t> decisions;
  std::optional<mlgo::Policy> policy;
  bool useDefs = false;
  bool verify = false;
};

/// The policy, if there is one, is the first blob.
Expected<EpisodeRequest> readEpisode(Service::Call &call) {
  Fields in(call.request);
  auto problem = in.get<std::string>("problem");
  EpisodeRequest request{.decisions = in.get("decisions", std::vector<int64_t>()),
                         .useDefs = in.get("useDefs", false),
                         .verify = in.get("verify", false)};
  TRY(in.check());
  TRY_SET(request.problem, mlgo::findProblem(problem));
  TRY_SET(request.program, call.program());
  if (!call.input.empty()) {
    TRY_SET(request.policy,
            mlgo::readPolicy(call.input.front(), *request.problem, call.service.assets));
  }
  request.useDefs &= !request.problem->useDefFeatures.empty();
  if (call.service.listener)
    call.service.listener("The compilation");
  return request;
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

json::Value describeColumns(const EpisodeRequest &request, ArrayRef<Decision> decisions,
                            Blobs &blobs) {
  const Problem &problem = *request.problem;
  Dictionary columns;
  for (auto table : {problem.features, request.useDefs ? problem.useDefFeatures : std::nullopt})
    for (auto [column, feature] : enumerate(table))
      columns.emplace_back(feature.name.str(),
                           Datum{columnOf(problem, feature, column, decisions)});
  return encodeDatum({std::move(columns)}, blobs);
}

json::Object describeTrace(const mlgo::Trace &trace) {
  json::Array path;
  path.reserve(trace.decisions.size());
  for (const Decision &decision : trace.decisions)
    path.push_back(json::Object{{"key", decision.key},
                                {"label", decision.label},
                                {"action", decision.action},
                                {"heuristic", decision.heuristic}});
  return json::Object{{"path", std::move(path)},
                      {"cost", mlgo::total(trace.costs)},
                      {"costs", mlgo::objectOf(trace.costs)},
                      {"fingerprint", Hash::of(trace.code)}};
}

Expected<mlgo::Trace> playToTheEnd(const EpisodeRequest &request) {
  auto choose = [&](const Decision &decision) {
    return request.policy ? request.policy->choose(decision) : decision.heuristic;
  };
  auto watch = [&](size_t number, Decision &decision, const mlgo::Details &details) {
    if (request.useDefs && number < limits::useDefDecisions)
      decision.useDefs = details.useDefs();
  };
  TRY_SET(mlgo::Trace trace,
          runEpisode(*request.problem, *request.program,
                     {request.decisions, choose, watch, {.verify = request.verify}}));
  if (request.useDefs && trace.decisions.size() > limits::useDefDecisions)
    return inputError("The lr_use_def features are limited to " + Twine(limits::useDefDecisions) +
                      " decisions, and this program has " + Twine(trace.decisions.size()) + ".");
  return trace;
}

json::Value describeAdvice(const mlgo::Policy &policy, const Decision &decision) {
  std::vector<double> probabilities(policy.problem->actions);
  for (auto [action, chance] : zip(decision.legal, mlgo::softmax(policy.scores(decision))))
    probabilities[action] = chance;
  return json::Object{{"action", policy.choose(decision)}, {"probabilities", probabilities}};
}

} // namespace

Expected<json::Value> traceDecisions(Service::Call &call) {
  TRY_SET(EpisodeRequest request, readEpisode(call));
  TRY_SET(mlgo::Trace trace, playToTheEnd(request));
  json::Object reply = describeTrace(trace);
  reply["columns"] = describeColumns(request, trace.decisions, call.output);
  reply["object"] = encodeDatum(Datum::bytes(std::move(trace.code)), call.output);
  if (!trace.bitcode.empty())
    reply["bitcode"] = encodeDatum(Datum::bytes(std::move(trace.bitcode)), call.output);
  return reply;
}

Expected<json::Value> evaluatePolicy(Service::Call &call) {
  TRY_SET(EpisodeRequest request, readEpisode(call));
  TRY_SET(mlgo::Trace trace, playToTheEnd(request));
  TRY_SET(double usual, defaultCost(*request.problem, *request.program));
  double cost = mlgo::total(trace.costs);
  return json::Object{
      {"cost", cost}, {"default_cost", usual}, {"reward", mlgo::rewardOf(cost, usual)}};
}

/// Here the policy only advises, and the heuristic finishes.
Expected<json::Value> replayDecisions(Service::Call &call) {
  Fields in(call.request);
  bool wantsScene = in.get("scene", false);
  bool wantsAssembly = in.get("assembly", false);
  TRY(in.check());
  TRY_SET(EpisodeRequest request, readEpisode(call));
  const Problem &problem = *request.problem;

  std::optional<json::Value> scene;
  auto watch = [&](size_t number, Decision &decision, const mlgo::Details &details) {
    if (number != request.decisions.size())
      return;
    if (wantsScene)
      scene = details.scene();
    if (request.useDefs)
      decision.useDefs = details.useDefs();
  };
  TRY_SET(mlgo::Trace trace,
          runEpisode(
              problem, *request.program,
              {request.decisions, {}, watch, {.keepNames = wantsScene, .verify = request.verify}}));
  TRY_SET(double usual, defaultCost(problem, *request.program));

  json::Object reply = describeTrace(trace);
  reply["defaultCost"] = usual;
  reply["reward"] = mlgo::rewardOf(mlgo::total(trace.costs), usual);
  if (scene)
    reply["scene"] = std::move(*scene);
  if (request.decisions.size() < trace.decisions.size()) {
    const Decision &next = trace.decisions[request.decisions.size()];
    reply["legal"] = next.legal;
    reply["columns"] = describeColumns(request, next, call.output);
    if (request.policy)
      reply["advice"] = describeAdvice(*request.policy, next);
  }
  if (wantsAssembly) {
    TRY_SET(mlgo::Trace written,
            runEpisode(problem, *request.program,
                       {request.decisions, {}, {}, {.keepNames = wantsScene, .asAssembly = true}}));
    reply["assembly"] = mlgo::markAssembly(written.code);
  }
  return reply;
}

Expected<json::Value> collectTrajectories(Service::Call &call) {
  Fields in(call.request);
  auto given = in.get<std::optional<mlgo::RewardStatistics>>("statistics");
  double decay = in.get("decay", 1.0);
  TRY(in.check());
  TRY_SET(EpisodeRequest request, readEpisode(call));
  TRY_SET(mlgo::Trace trace, playToTheEnd(request));

  mlgo::RewardStatistics statistics = given.value_or(mlgo::startStatistics(trajectoryCosts(trace)));
  if (!given && request.policy) {
    TRY_SET(mlgo::Trace usual, runEpisode(*request.problem, *request.program));
    statistics = mlgo::startStatistics(trajectoryCosts(usual));
  }
  TRY_SET(auto rewards, rewardTrajectories(trajectoryCosts(trace), statistics, decay));

  json::Object reply = describeTrace(trace);
  reply["columns"] = describeColumns(request, trace.decisions, call.output);
  reply["rewards"] = rewards;
  reply["statistics"] = mlgo::objectOf(statistics);
  return reply;
}

} // namespace phasewalk::methods
