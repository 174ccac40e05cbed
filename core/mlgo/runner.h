// The compilation runner: one episode of a problem, and the rewards of its trajectories.
#pragma once

#include "core/mlgo/problem.h"

namespace phasewalk::mlgo {

struct EpisodeOptions {
  /// The first actions. One that is illegal or left over is an error.
  llvm::ArrayRef<int64_t> decisions = {};
  /// Makes the rest. Without it, LLVM's heuristic does.
  llvm::function_ref<int(const Decision &)> choose = {};
  /// Shown each decision and its number, before the answer is known.
  llvm::function_ref<void(size_t, Decision &, const Details &)> watch = {};
  /// All but `decide`.
  CompileOptions compile = {};
};

struct Trace : Compilation {
  std::vector<Decision> decisions;
};

llvm::Expected<Trace> runEpisode(const Problem &problem, Program &program,
                                 const EpisodeOptions &options = {});

/// The cost of LLVM's stock compilation, which the program remembers.
llvm::Expected<double> defaultCost(const Problem &problem, Program &program);

/// R(c, b): the share of the baseline's cost that was saved.
double rewardOf(double cost, double baseline);

/// Both are costs.
struct RewardStatistic {
  double defaultReward = 0;
  double movingAverageReward = 0;
};
using RewardStatistics = std::map<std::string, RewardStatistic>;

/// The costs of the keys that have a trajectory: at least one decision, and for inlining some code.
Costs trajectoryCosts(const Trace &trace);

/// The statistics that a program starts with, from the heuristic's costs.
RewardStatistics startStatistics(const Costs &heuristic);

struct TrajectoryReward {
  std::string key;
  double cost;
  /// Every step's, against the moving average from before this run.
  double stepReward;
  /// The one to report, against the heuristic.
  double reward;
};

llvm::json::Value toJSON(const RewardStatistic &statistic);
bool fromJSON(const llvm::json::Value &value, RewardStatistic &statistic, llvm::json::Path path);
llvm::json::Value toJSON(const TrajectoryReward &reward);

/// Also moves each average towards its cost, keeping the share `decay` of it.
llvm::Expected<std::vector<TrajectoryReward>>
rewardTrajectories(const Costs &costs, RewardStatistics &statistics, double decay);

/// The lines of each function of an assembly file, with its spills and reloads marked.
llvm::json::Value markAssembly(llvm::StringRef assembly);

} // namespace phasewalk::mlgo
