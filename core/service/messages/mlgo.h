// The messages of the MLGO problems, and of training policies for them.
#pragma once

#include "core/mlgo/preprocessing.h"
#include "core/mlgo/runner.h"
#include "core/mlgo/training/progress.h"
#include "core/search/jobs/jobs.h"

namespace phasewalk {

/// One compilation: the given decisions, and then those of the policy or of LLVM's heuristic.
struct PlayRequest {
  std::string problem;
  std::optional<std::vector<int64_t>> decisions;
  /// The text of a policy's file, or "bundled".
  std::optional<std::string> policy;
  std::optional<bool> useDefs;
  std::optional<bool> verify;
  MESSAGE_FIELDS(PlayRequest, problem, decisions, policy, useDefs, verify)
};

struct PathStep {
  /// Decisions with the same key share a cost. It is "default" for inlining, and the function's
  /// name for regalloc.
  std::string key;
  /// The decision in a few words, such as "sort calls swap".
  std::string label;
  int action = 0;
  /// What LLVM's heuristic chooses here.
  int heuristic = 0;
  MESSAGE_FIELDS(PathStep, key, label, action, heuristic)
};

struct EpisodeSummary {
  /// Every decision of the compilation, in LLVM's order.
  std::vector<PathStep> path;
  /// The bytes of text, or the sum of every function's allocation score.
  double cost = 0;
  /// The cost of each key, including keys without decisions.
  mlgo::Costs costs;
  /// A hash of the object file.
  Hash fingerprint;
  MESSAGE_FIELDS(EpisodeSummary, path, cost, costs, fingerprint)
};

/// By feature: its values for all the decisions, in one flat vector.
using Columns = std::map<std::string, Tensor>;

struct PlayedEpisode {
  EpisodeSummary summary;
  Columns columns;
  /// The object file.
  Bytes object;
  /// For inlining, the module after -Oz, which can be loaded as a program.
  std::optional<Bytes> bitcode = std::nullopt;
  MESSAGE_FIELDS(PlayedEpisode, summary, columns, object, bitcode)
};

struct PolicyEvaluation {
  double cost = 0;
  /// The cost under LLVM's heuristic.
  double default_cost = 0;
  double reward = 0;
  MESSAGE_FIELDS(PolicyEvaluation, cost, default_cost, reward)
};

/// Here the policy only advises, and the heuristic makes the remaining decisions.
struct ReplayRequest {
  PlayRequest episode;
  std::optional<bool> scene;
  std::optional<bool> assembly;
  MESSAGE_FIELDS(ReplayRequest, episode, scene, assembly)
};

/// What a policy would choose next, and its probability for each action.
struct Advice {
  int action = 0;
  std::vector<double> probabilities;
  MESSAGE_FIELDS(Advice, action, probabilities)
};

/// The decision that LLVM asks for after the given ones.
struct NextDecision {
  std::vector<int> legal;
  Columns columns;
  MESSAGE_FIELDS(NextDecision, legal, columns)
};

struct ReplayedEpisode {
  EpisodeSummary summary;
  /// The cost under LLVM's heuristic.
  double defaultCost = 0;
  /// The share of that cost which was saved.
  double reward = 0;
  std::optional<NextDecision> next = std::nullopt;
  /// It is there with the option `scene`, while there is a next decision.
  std::optional<mlgo::Scene> scene = std::nullopt;
  /// With the option `assembly`, the lines of each function, by its name.
  std::optional<mlgo::MarkedAssembly> assembly = std::nullopt;
  /// It is there with the option `advisor`, while there is a next decision.
  std::optional<Advice> advice = std::nullopt;
  MESSAGE_FIELDS(ReplayedEpisode, summary, defaultCost, reward, next, scene, assembly, advice)
};

struct CollectRequest {
  PlayRequest episode;
  std::optional<mlgo::RewardStatistics> statistics;
  std::optional<double> decay;
  MESSAGE_FIELDS(CollectRequest, episode, statistics, decay)
};

struct CollectedEpisode {
  EpisodeSummary summary;
  Columns columns;
  std::vector<mlgo::TrajectoryReward> rewards;
  mlgo::RewardStatistics statistics;
  MESSAGE_FIELDS(CollectedEpisode, summary, columns, rewards, statistics)
};

/// The values of one feature.
struct ColumnRequest {
  std::string problem;
  std::string feature;
  /// The bytes of a Float32Array.
  Bytes values;
  MESSAGE_FIELDS(ColumnRequest, problem, feature, values)
};

struct PreprocessRequest {
  ColumnRequest column;
  std::optional<mlgo::Quantiles> quantiles;
  std::optional<bool> withSqrt;
  std::optional<bool> withZScore;
  MESSAGE_FIELDS(PreprocessRequest, column, quantiles, withSqrt, withZScore)
};

struct Channel {
  /// How many numbers each value of the feature has become.
  size_t width = 0;
  /// The bytes of a Float32Array.
  Bytes values;
  MESSAGE_FIELDS(Channel, width, values)
};

struct BucketsFile {
  FileData file;
  MESSAGE_FIELDS(BucketsFile, file)
};

struct QuantilesRequest {
  mlgo::Quantiles quantiles;
  MESSAGE_FIELDS(QuantilesRequest, quantiles)
};

struct RolloutRequest {
  std::string problem;
  /// As in the TrainingJob.
  std::string rollout;
  /// The turn's candidate.
  std::string policy;
  MESSAGE_FIELDS(RolloutRequest, problem, rollout, policy)
};

struct StartTrainingRequest {
  int64_t id = 0;
  std::string problem;
  /// The programs' names.
  std::vector<std::string> programs;
  std::optional<uint64_t> seed;
  std::optional<uint64_t> generations;
  std::optional<uint64_t> probes;
  /// The policy to go on from.
  std::optional<std::string> resume;
  MESSAGE_FIELDS(StartTrainingRequest, id, problem, programs, seed, generations, probes, resume)
};

struct TrainRequest {
  int64_t id = 0;
  /// The time since training began.
  double seconds = 0;
  /// One for each job of the last turn, in order.
  std::vector<JobOutcome> outcomes;
  MESSAGE_FIELDS(TrainRequest, id, seconds, outcomes)
};

struct TrainingJob {
  /// An index of the programs that training started with.
  size_t program = 0;
  /// As JSON, which the engine passes on unread.
  std::string rollout;
  MESSAGE_FIELDS(TrainingJob, program, rollout)
};

struct TrainingTurn {
  std::vector<TrainingJob> jobs;
  /// The text of the policy that the jobs use.
  std::string candidate;
  bool isDone = false;
  mlgo::TrainerReport progress;
  MESSAGE_FIELDS(TrainingTurn, jobs, candidate, isDone, progress)
};

} // namespace phasewalk
