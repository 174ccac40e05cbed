// Training policies, and preprocessing for those who train elsewhere. The requests and results are
// typed in web/engine/mlgo-core.ts.
#include "core/mlgo/trainer.h"
#include "core/service/methods.h"
#include "core/support/names.h"

using namespace llvm;

namespace phasewalk::methods {
namespace {

/// A feature and its values, which come as the one blob, in float32.
struct Column {
  const mlgo::FeatureSpec *feature;
  std::vector<double> values;
};

Expected<Column> readColumn(Service::Call &call) {
  Fields in(call.request);
  auto problemName = in.get<std::string>("problem");
  auto name = in.get<std::string>("feature");
  TRY(in.check());
  TRY_SET(const mlgo::Problem *problem, mlgo::findProblem(problemName));
  bool isUseDef = StringRef(name).starts_with("lr_use_def_");
  TRY_SET(const mlgo::FeatureSpec *feature,
          findRow(isUseDef ? problem->useDefFeatures : problem->features, "feature", name));
  return Column{feature, Tensor{DType::Float32, {}, join(call.input, "")}.elements()};
}

/// A rollout's reply, as the worker wrote it.
Expected<mlgo::Trainer::Result> readRolloutReply(StringRef text) {
  TRY_SET(json::Value reply, json::parse(text));
  Fields in(reply);
  auto trace = in.get<std::optional<mlgo::Trace>>("result");
  auto error = in.get("error", std::map<std::string, std::string>());
  TRY(in.check());
  return trace ? mlgo::Trainer::Result(std::move(*trace)) : error["message"];
}

json::Value describeTurn(const Service::Call &call, const mlgo::Trainer &trainer) {
  json::Array jobs;
  jobs.reserve(trainer.jobs().size());
  for (const auto &[program, rollout] : trainer.jobs())
    jobs.push_back(json::Object{{"program", program}, {"rollout", rollout}});
  return json::Object{{"jobs", std::move(jobs)},
                      {"candidate", encodeDatum(Datum::text(trainer.candidate()), call.output)},
                      {"isDone", trainer.isDone()},
                      {"progress", trainer.progress()}};
}

} // namespace

/// Null for a feature that is not normalised.
Expected<json::Value> buildQuantiles(Service::Call &call) {
  TRY_SET(Column column, readColumn(call));
  if (!isNormalised(*column.feature))
    return nullptr;
  return mlgo::buildQuantiles(std::move(column.values));
}

Expected<json::Value> preprocess(Service::Call &call) {
  Fields in(call.request);
  auto quantiles = in.get("quantiles", mlgo::Quantiles());
  mlgo::ChannelOptions options{in.get("withSqrt", true), in.get("withZScore", true)};
  TRY(in.check());
  TRY_SET(Column column, readColumn(call));
  TRY_SET(auto preprocessor, mlgo::Preprocessor::make(*column.feature, quantiles, options));

  // A scalar among features that have positions is repeated for each.
  bool repeats =
      column.feature->shape == mlgo::FeatureSpec::Scalar && column.feature->dtype == DType::Float32;
  mlgo::Floats channels;
  for (double value : column.values)
    for (size_t copy = 0; copy < (repeats ? mlgo::evictionPositions : 1); ++copy)
      preprocessor.append(value, channels);
  Tensor values{DType::Float32, {channels.size()}, std::string(channels.size() * sizeof(float), 0)};
  std::memcpy(values.bytes.data(), channels.data(), values.bytes.size());
  return json::Object{{"width", preprocessor.width()},
                      {"values", encodeDatum({std::move(values)}, call.output)}};
}

Expected<json::Value> readBuckets(Service::Call &call) {
  return mlgo::readBuckets(join(call.input, ""));
}

Expected<json::Value> writeBuckets(Service::Call &call) {
  Fields in(call.request);
  auto quantiles = in.get<mlgo::Quantiles>("quantiles");
  TRY(in.check());
  std::string text = mlgo::writeBuckets(quantiles);
  TRY(mlgo::readBuckets(text).takeError());
  return text;
}

Expected<json::Value> rollout(Service::Call &call) {
  Fields in(call.request);
  auto name = in.get<std::string>("problem");
  auto wanted = in.get<mlgo::Rollout>("rollout");
  TRY(in.check());
  TRY_SET(const mlgo::Problem *problem, mlgo::findProblem(name));
  TRY_SET(Program * program, call.program());
  if (call.service.listener)
    call.service.listener("The compilation");
  return runRollout(*problem, *program, wanted, join(call.input, ""));
}

/// The policy to resume from, if any, is the one blob.
Expected<json::Value> startTraining(Service::Call &call) {
  Fields in(call.request);
  auto id = in.get<int64_t>("id");
  auto name = in.get<std::string>("problem");
  mlgo::TrainingOptions options{in.get<std::vector<std::string>>("programs"),
                                in.get<uint64_t>("seed", 0),
                                in.get<uint64_t>("generations", UINT64_MAX),
                                in.get<uint64_t>("probes", UINT64_MAX),
                                {}};
  TRY(in.check());
  TRY_SET(const mlgo::Problem *problem, mlgo::findProblem(name));
  if (!call.input.empty()) {
    TRY_SET(options.resume, mlgo::readPolicy(call.input.front(), *problem, call.service.assets));
  }
  auto &trainer = call.service.trainers[id];
  trainer = std::make_shared<mlgo::Trainer>(*problem, std::move(options));
  return describeTurn(call, *trainer);
}

/// The blobs are the replies to the last turn's jobs.
Expected<json::Value> train(Service::Call &call) {
  Fields in(call.request);
  auto id = in.get<int64_t>("id");
  auto seconds = in.get<double>("seconds");
  TRY(in.check());
  auto found = call.service.trainers.find(id);
  if (found == call.service.trainers.end())
    return stepError("The worker that held this training was lost. Resume from its last policy.");

  std::vector<mlgo::Trainer::Result> results;
  for (StringRef reply : call.input) {
    TRY_SET(results.emplace_back(), readRolloutReply(reply));
  }
  TRY(found->second->turn(std::move(results), seconds));
  return describeTurn(call, *found->second);
}

Expected<json::Value> endTraining(Service::Call &call) {
  Fields in(call.request);
  auto id = in.get<int64_t>("id");
  TRY(in.check());
  call.service.trainers.erase(id);
  return nullptr;
}

} // namespace phasewalk::methods
