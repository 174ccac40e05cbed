// The rows of the core's tables, as the API, the command line's help, the page and the reference
// see them.
#pragma once

#include "core/mlgo/problem.h"
#include "core/passes/searchable_options.h"
#include "core/search/runtime/algorithm.h"
#include "core/service/messages/spaces.h"

namespace phasewalk {

struct Described {
  std::string name;
  std::string description;
  MESSAGE_FIELDS(Described, name, description)
};

struct ActionInfo {
  std::string name;
  std::string description;
  std::string pipeline;
  std::string group;
  /// It is not one of CompilerGym's 124.
  bool extra = false;
  /// It changes what the program does, by design or by a known fault.
  bool changesMeaning = false;
  /// Its result can depend on addresses in memory, so a replay may differ.
  bool unsteady = false;
  /// It runs a trained policy, so `opt` does not have it and no named set of actions holds it.
  bool learned = false;
  MESSAGE_FIELDS(ActionInfo, name, description, pipeline, group, extra, changesMeaning, unsteady,
                 learned)
};

struct ObservationInfo {
  std::string name;
  std::string description;
  SpaceDescription space;
  bool deterministic = true;
  bool platformDependent = false;
  MESSAGE_FIELDS(ObservationInfo, name, description, space, deterministic, platformDependent)
};

/// The observations that give a cost at each baseline.
struct BaselineNames {
  std::string O0;
  std::string O3;
  std::string Oz;
  MESSAGE_FIELDS(BaselineNames, O0, O3, Oz)
};

struct RewardInfo {
  std::string name;
  std::string description;
  /// The observation whose decrease it rewards.
  std::string cost;
  BaselineNames baselines;
  std::string unit;
  Nullable<double> min;
  Nullable<double> max;
  Nullable<double> successThreshold;
  bool deterministic = true;
  bool platformDependent = false;
  bool needsMinsize = false;
  /// For a program that came as IR, the baselines are `default<O3>` and `default<Oz>`. Otherwise
  /// they are `clang<O3>` and `clang<Oz>`.
  bool comparesIrWithOpt = false;
  MESSAGE_FIELDS(RewardInfo, name, description, cost, baselines, unit, min, max, successThreshold,
                 deterministic, platformDependent, needsMinsize, comparesIrWithOpt)
};

struct OptionInfo {
  std::string name;
  std::string description;
  OptionSpec::Kind kind = OptionSpec::Text;
  Nullable<OptionSpec::Value> default_;
  double min = 0;
  double max = 0;
  MESSAGE_FIELDS(OptionInfo, name, description, kind, default_, min, max)
};

struct AlgorithmInfo {
  std::string name;
  std::string description;
  /// The function of the API, and the subcommand, that runs it.
  Command command = Command::Search;
  /// Its time if it is given no budget. 0 lets it run to its own end.
  double defaultSeconds = 0;
  std::vector<OptionInfo> options;
  MESSAGE_FIELDS(AlgorithmInfo, name, description, command, defaultSeconds, options)
};

/// The values are the places of the rows in targets.def.
enum class TargetName : uint8_t {};
constexpr auto spellingsOf(TargetName) {
  return std::to_array<llvm::StringLiteral>({
#define TARGET(name, ...) name,
#include "core/codegen/targets.def"
#undef TARGET
  });
}

/// A row of `catalog.targets`.
struct TargetInfo {
  TargetName name = {};
  std::string description;
  std::string triple;
  /// LLVM's name for its back end. Each back end is a download of its own.
  std::string backEnd;
  /// The headers that sources are compiled with: "wasi", "newlib", or "musl/" and an architecture.
  std::string library;
  /// The flags that clang is given, unless the program has others of the same kind.
  std::vector<std::string> flags;
  /// The flag in which clang takes the name of a processor.
  Name<R"("-mcpu" | "-march")"> cpuFlag;
  MESSAGE_FIELDS(TargetInfo, name, description, triple, backEnd, library, flags, cpuFlag)
};

using TensorType = Name<R"("int32" | "int64" | "float32")">;

struct TensorInfo {
  std::string name;
  TensorType dtype;
  /// It is empty for a scalar.
  std::vector<size_t> shape;
  std::optional<int> min;
  std::optional<int> max;
  MESSAGE_FIELDS(TensorSpec, name, dtype, shape, min, max)
};

struct FeatureInfo {
  std::string name;
  TensorType dtype;
  /// It is empty for a scalar.
  std::vector<size_t> shape;
  std::optional<int> min;
  std::optional<int> max;
  std::string description;
  mlgo::Transform preprocessing = mlgo::Transform::Plain;
  MESSAGE_FIELDS(FeatureSpec, name, dtype, shape, min, max, description, preprocessing)
};

/// A row of `catalog.problems`.
struct ProblemInfo {
  Name<"ProblemName"> name;
  std::string description;
  /// What a cost counts.
  std::string unit;
  std::vector<FeatureInfo> features;
  /// The `lr_use_def_*` features, which a trace holds when asked. Inlining has none.
  std::vector<FeatureInfo> useDefFeatures;
  TensorInfo action;
  /// What a time step holds besides the features: `step_type`, `reward` and `discount`.
  std::vector<TensorInfo> timeStep;
  /// Whether it turns on the program's option `minsize`.
  bool needsMinsize = false;
  /// The target that it compiles for unless it is told another.
  TargetName defaultTarget = {};
  MESSAGE_FIELDS(Problem, name, description, unit, features, useDefFeatures, action, timeStep,
                 needsMinsize, defaultTarget)
};

/// CompilerGym's name for an observation space and a reward space together.
struct Preset {
  std::string name;
  Nullable<std::string> observationSpace;
  Nullable<std::string> rewardSpace;
  MESSAGE_FIELDS(Preset, name, observationSpace, rewardSpace)
};

struct Limits {
  uint64_t programBytes = 0;
  uint64_t sequenceSteps = 0;
  MESSAGE_FIELDS(Limits, programBytes, sequenceSteps)
};

/// An option of LLVM's that searches may set.
struct LlvmOptionInfo {
  std::string name;
  std::string description;
  /// What reads it.
  SearchableOption::Stage stage = SearchableOption::Passes;
  /// The values that searches try.
  std::vector<std::string> values;
  /// The back ends that searches use it with. Empty stands for all.
  std::vector<std::string> backEnds;
  MESSAGE_FIELDS(LlvmOptionInfo, name, description, stage, values, backEnds)
};

struct Catalog {
  std::vector<ActionInfo> actions;
  std::vector<ObservationInfo> observations;
  std::vector<RewardInfo> rewards;
  std::string defaultReward;
  std::vector<Described> autophaseFeatures;
  std::vector<Described> instCountFeatures;
  std::vector<AlgorithmInfo> algorithms;
  std::vector<ProblemInfo> problems;
  std::vector<TargetInfo> targets;
  std::vector<Preset> presets;
  Limits limits;
  /// Such as "19.1.7".
  std::string llvmVersion;
  std::vector<LlvmOptionInfo> llvmOptions;
  MESSAGE_FIELDS(CoreCatalog, actions, observations, rewards, defaultReward, autophaseFeatures,
                 instCountFeatures, algorithms, problems, targets, presets, limits, llvmVersion,
                 llvmOptions)
};

} // namespace phasewalk
