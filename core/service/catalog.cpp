#include "core/codegen/targets.h"
#include "core/observations/autophase.h"
#include "core/observations/inst_count.h"
#include "core/observations/observations.h"
#include "core/passes/actions.h"
#include "core/search/algorithms/table.h"
#include "core/service/methods.h"
#include "core/spaces/space_json.h"
#include "core/support/limits.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"

using namespace llvm;

namespace phasewalk::methods {
namespace {

template <typename Rows, typename Describe> auto describeAll(const Rows &rows, Describe describe) {
  auto described = map_range(rows, describe);
  return std::vector<decltype(describe(*rows.begin()))>(described.begin(), described.end());
}

ActionInfo describeAction(const Action &action) {
  return {.name = action.name.str(),
          .description = action.description.str(),
          .pipeline = action.pipeline.str(),
          .group = action.group.str(),
          .extra = action.isExtra(),
          .changesMeaning = action.has(Action::ChangesMeaning) || action.has(Action::Faulty),
          .unsteady = action.has(Action::Unsteady),
          .learned = action.has(Action::Learned)};
}

std::vector<std::string> wordsIn(StringRef text) {
  SmallVector<StringRef> words;
  SplitString(text, words);
  return {words.begin(), words.end()};
}

LlvmOptionInfo describeLlvmOption(const SearchableOption &option) {
  return {option.name.str(), option.description.str(), option.stage, wordsIn(option.values),
          wordsIn(option.backEnds)};
}

Described describeFeature(const Feature &feature) {
  return {std::string(feature.name), std::string(feature.description)};
}

ObservationInfo describeObservation(const Observation &observation) {
  return {.name = std::string(observation.name),
          .description = std::string(observation.description),
          .space = {phasewalk::describeSpace(observation.space)},
          .deterministic = !(observation.traits & Observation::Nondeterministic),
          .platformDependent = (observation.traits & Observation::PlatformDependent) != 0};
}

RewardInfo describeReward(const Reward &reward) {
  const Cost &cost = *reward.cost;
  auto at = [&](Baseline baseline) { return (cost.stem + nameOf(baseline)).str(); };
  return {.name = reward.name,
          .description = reward.description,
          .cost = cost.name.str(),
          .baselines = {at(Baseline::O0), at(Baseline::O3), at(Baseline::Oz)},
          .unit = cost.unit.str(),
          .min = reward.range().min,
          .max = reward.range().max,
          .successThreshold = reward.successThreshold(),
          .deterministic = cost.noise.empty(),
          .platformDependent = cost.isPlatformDependent,
          .needsMinsize = cost.needsMinsize,
          .comparesIrWithOpt = cost.comparesIrWithOpt};
}

OptionInfo describeOption(const OptionSpec &option) {
  return {option.name.str(), option.description.str(), option.kind, option.defaultValue, option.min,
          option.max};
}

AlgorithmInfo describeAlgorithm(const AlgorithmSpec &algorithm) {
  return {algorithm.name.str(), algorithm.description.str(), algorithm.command,
          algorithm.defaultSeconds, describeAll(algorithm.allOptions(), describeOption)};
}

TargetName targetNamed(StringRef name) {
  TargetName target = {};
  readSpelling(name, target);
  return target;
}

TargetInfo describeTarget(const TargetRow &target) {
  return {.name = targetNamed(target.name),
          .description = target.description.str(),
          .triple = target.triple.str(),
          .backEnd = target.backEnd.str(),
          .library = target.library.str(),
          .flags = wordsIn(target.flags),
          .cpuFlag = StringRef(target.has(TargetRow::CpuIsArch) ? "-march" : "-mcpu")};
}

/// A tensor that has a greatest value is also at least 0.
TensorInfo describeScalar(StringRef name, DType dtype, std::optional<int> max = std::nullopt) {
  return {name.str(), nameOf(dtype), {}, max ? std::optional(0) : std::nullopt, max};
}

FeatureInfo describeFeatureSpec(const mlgo::FeatureSpec &feature) {
  TensorInfo each = describeScalar(feature.name, feature.dtype, feature.max);
  return {each.name,        each.dtype, shapeOf(feature),
          each.min,         each.max,   feature.description.str(),
          feature.transform};
}

ProblemInfo describeProblem(const mlgo::Problem &problem) {
  return {.name = problem.name,
          .description = problem.description.str(),
          .unit = problem.unit.str(),
          .features = describeAll(problem.features, describeFeatureSpec),
          .useDefFeatures = describeAll(problem.useDefFeatures, describeFeatureSpec),
          .action = describeScalar(problem.actionName, DType::Int64, problem.actions - 1),
          .timeStep = {describeScalar("step_type", DType::Int32),
                       describeScalar("reward", DType::Float32),
                       describeScalar("discount", DType::Float32, 1)},
          .needsMinsize = problem.needsMinsize,
          .defaultTarget = targetNamed(problem.defaultTarget)};
}

std::vector<Preset> describePresets() {
  std::vector<Preset> presets = {{.name = "llvm-v0"}};
  using Part = std::pair<std::string, std::optional<std::string>>;
  for (const auto &[prefix, observation] :
       {Part{"", std::nullopt}, Part{"autophase-", "Autophase"}, Part{"ir-", "Ir"}})
    for (const auto &[goal, reward] :
         {Part{"ic", "IrInstructionCountOz"}, Part{"codesize", "ObjectTextSizeOz"}})
      presets.push_back({(Twine("llvm-") + prefix + goal + "-v0").str(), observation, reward});
  return presets;
}

} // namespace

Expected<Catalog> catalog(Call &, Nothing &) {
  return Catalog{.actions = describeAll(allActions(), describeAction),
                 .observations = describeAll(allObservations(), describeObservation),
                 .rewards = describeAll(allRewards(), describeReward),
                 .defaultReward = defaultReward.str(),
                 .autophaseFeatures = describeAll(autophaseFeatures(), describeFeature),
                 .instCountFeatures = describeAll(instCountFeatures(), describeFeature),
                 .algorithms = describeAll(allAlgorithms(), describeAlgorithm),
                 .problems = describeAll(mlgo::allProblems(), describeProblem),
                 .targets = describeAll(allTargets(), describeTarget),
                 .presets = describePresets(),
                 .limits = {limits::programBytes, limits::sequenceSteps},
                 .llvmVersion = LLVM_VERSION_STRING,
                 .llvmOptions = describeAll(allSearchableOptions(), describeLlvmOption)};
}

Expected<PassApi> passApi(Call &, Nothing &) { return describePassApi(); }

} // namespace phasewalk::methods
