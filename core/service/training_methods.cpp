// Training policies, and preprocessing for those who train elsewhere.
#include "core/mlgo/training/trainer.h"
#include "core/service/methods.h"
#include "core/support/message_json.h"
#include "core/support/names.h"

using namespace llvm;

namespace phasewalk::methods {
namespace {

struct Column {
  const mlgo::FeatureSpec *feature;
  std::vector<double> values;
};

Expected<Column> readColumn(ColumnRequest &request) {
  TRY_SET(const mlgo::Problem *problem, mlgo::findProblem(request.problem));
  bool isUseDef = request.feature.starts_with("lr_use_def_");
  TRY_SET(
      const mlgo::FeatureSpec *feature,
      findRow(isUseDef ? problem->useDefFeatures : problem->features, "feature", request.feature));
  return Column{feature, Tensor{DType::Float32, {}, std::move(request.values.data)}.elements()};
}

TrainingTurn turnOf(const mlgo::Trainer &trainer) {
  TrainingTurn turn{{}, trainer.candidate(), trainer.isDone(), trainer.progress()};
  for (const auto &[program, rollout] : trainer.jobs())
    turn.jobs.push_back({program, encode(rollout)});
  return turn;
}

} // namespace

/// A feature that is not normalised has none.
Expected<std::optional<mlgo::Quantiles>> buildQuantiles(Call &, ColumnRequest &request) {
  TRY_SET(Column column, readColumn(request));
  if (!isNormalised(*column.feature))
    return std::nullopt;
  return mlgo::buildQuantiles(std::move(column.values));
}

Expected<Channel> preprocess(Call &, PreprocessRequest &request) {
  TRY_SET(Column column, readColumn(request.column));
  mlgo::ChannelOptions options{request.withSqrt.value_or(true), request.withZScore.value_or(true)};
  TRY_SET(auto preprocessor,
          mlgo::Preprocessor::make(*column.feature, request.quantiles.value_or(mlgo::Quantiles()),
                                   options));

  // Where the other features have a value for each position, a scalar is repeated for each.
  bool repeats =
      column.feature->shape == mlgo::FeatureSpec::Scalar && column.feature->dtype == DType::Float32;
  mlgo::Floats channels;
  for (double value : column.values)
    for (size_t copy = 0; copy < (repeats ? mlgo::evictionPositions : 1); ++copy)
      preprocessor.append(value, channels);
  std::string bytes(reinterpret_cast<const char *>(channels.data()),
                    channels.size() * sizeof(float));
  return Channel{preprocessor.width(), {std::move(bytes)}};
}

Expected<mlgo::Quantiles> readBuckets(Call &, BucketsFile &request) {
  return mlgo::readBuckets(request.file.data);
}

Expected<std::string> writeBuckets(Call &, QuantilesRequest &request) {
  std::string text = mlgo::writeBuckets(request.quantiles);
  TRY(mlgo::readBuckets(text).takeError());
  return text;
}

Expected<std::string> rollout(Call &call, RolloutRequest &request) {
  TRY_SET(const mlgo::Problem *problem, mlgo::findProblem(request.problem));
  TRY_SET(Program * program, call.program());
  TRY_SET(mlgo::Rollout wanted, decodeText<mlgo::Rollout>(request.rollout));
  call.announce("The compilation");
  return runRollout(*problem, *program, wanted, request.policy);
}

Expected<TrainingTurn> startTraining(Call &call, StartTrainingRequest &request) {
  mlgo::TrainingOptions options{request.programs,
                                request.seed.value_or(0),
                                request.generations.value_or(UINT64_MAX),
                                request.probes.value_or(UINT64_MAX),
                                {}};
  TRY_SET(const mlgo::Problem *problem, mlgo::findProblem(request.problem));
  if (request.resume) {
    TRY_SET(options.resume, mlgo::readPolicy(*request.resume, *problem, call.service.assets));
  }
  auto &trainer = call.service.trainers[request.id];
  trainer = std::make_shared<mlgo::Trainer>(*problem, std::move(options));
  return turnOf(*trainer);
}

Expected<TrainingTurn> train(Call &call, TrainRequest &request) {
  auto found = call.service.trainers.find(request.id);
  if (found == call.service.trainers.end())
    return stepError("The worker that held this training was lost. Resume from its last policy.");

  std::vector<mlgo::Trainer::Result> results;
  for (const JobOutcome &outcome : request.outcomes) {
    if (outcome.failure) {
      results.emplace_back(outcome.failure->message);
      continue;
    }
    TRY_SET(results.emplace_back(), mlgo::readRollout(outcome.result.value_or("")));
  }
  TRY(found->second->turn(std::move(results), request.seconds));
  return turnOf(*found->second);
}

Expected<Nothing> endTraining(Call &call, RunId &run) {
  call.service.trainers.erase(run.id);
  return Nothing{};
}

} // namespace phasewalk::methods
