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

/// The names are those of LLVM's own training tools. Despite them, both fields hold costs.
struct RewardStatistic {
  double default_reward = 0;
  double moving_average_reward = 0;
  MESSAGE_FIELDS(RewardStatistic, default_reward, moving_average_reward)
};
using RewardStatistics = std::map<std::string, RewardStatistic>;

/// The costs of the keys that have a trajectory: at least one decision, and for inlining some code.
Costs trajectoryCosts(const Trace &trace);

/// The statistics that a program starts with, from the heuristic's costs.
RewardStatistics startStatistics(const Costs &heuristic);

struct TrajectoryReward {
  std::string key;
  double cost = 0;
  /// The reward of every step, measured against the moving average from before this run.
  double stepReward = 0;
  /// The reward to report, measured against the heuristic.
  double reward = 0;
  MESSAGE_FIELDS(TrajectoryReward, key, cost, stepReward, reward)
};

/// Also moves each average towards its cost, keeping the share `decay` of it.
llvm::Expected<std::vector<TrajectoryReward>>
rewardTrajectories(const Costs &costs, RewardStatistics &statistics, double decay);

struct AssemblyLine {
  enum Mark : uint8_t { Spill, Reload };

  std::string text;
  /// It is set where the line stores to a spill slot, or loads from one.
  std::optional<Mark> mark = std::nullopt;
  MESSAGE_FIELDS(AssemblyLine, text, mark)
};
SPELLINGS(AssemblyLine::Mark, "spill", "reload")

using MarkedAssembly = std::map<std::string, std::vector<AssemblyLine>>;

/// The lines of each function of an assembly file, with its spills and reloads marked.
MarkedAssembly markAssembly(llvm::StringRef assembly);

} // namespace phasewalk::mlgo
