// What a search tells the user: about ten times a second while it runs, and once at its end.
#pragma once

#include "core/check/verdict.h"
#include "core/support/hash.h"

namespace phasewalk {

struct Scored {
  Sequence actions;
  /// The count that the reward measures. Lower is better.
  double cost = 0;
  double reward = 0;
  MESSAGE_FIELDS(Scored, actions, cost, reward)
};

/// The answer of a search.
struct Best {
  Sequence actions;
  /// The count that the reward measures. Lower is better.
  double cost = 0;
  double reward = 0;
  /// Text for LLVM 19's `opt -passes=`. It is null if `opt` lacks one of the steps, as `clang<Oz>`.
  Nullable<std::string> pipeline;
  /// Whether the steps as one line, run from the start in a new instance, gave the same code.
  bool verified = false;
  /// The arguments to add to `clang -Oz`, if plain clang can follow the steps.
  std::optional<std::vector<std::string>> flags = std::nullopt;
  MESSAGE_FIELDS(Best, actions, cost, reward, pipeline, verified, flags)
};

/// A candidate that failed the check.
struct Rejected {
  Sequence actions;
  double cost = 0;
  double reward = 0;
  /// The step that was blamed, and left out from then on.
  Step culprit;
  std::string reason;
  MESSAGE_FIELDS(Rejected, actions, cost, reward, culprit, reason)
};

/// The cost at each baseline that has been measured.
struct BaselineCosts {
  std::optional<double> O0;
  std::optional<double> O3;
  std::optional<double> Oz;
  MESSAGE_FIELDS(BaselineCosts, O0, O3, Oz)
};

/// A new best, and when it was found. The first point is the start.
struct CurvePoint {
  double seconds = 0;
  uint64_t evaluations = 0;
  double cost = 0;
  MESSAGE_FIELDS(CurvePoint, seconds, evaluations, cost)
};

/// One line of tabular Q's log.
struct LearningPoint {
  uint64_t episode = 0;
  double reward = 0;
  size_t entries = 0;
  /// The mean change of the table's entries since the line before.
  double change = 0;
  MESSAGE_FIELDS(LearningPoint, episode, reward, entries, change)
};

/// A step that a finished Q table chooses.
struct GreedyStep {
  std::vector<double> features;
  /// What each action is worth at this point. An action that was never tried has null.
  std::vector<std::optional<double>> values;
  Step action;
  MESSAGE_FIELDS(GreedyStep, features, values, action)
};

struct SavedQEntry {
  std::vector<double> features;
  uint64_t step = 0;
  /// A position in the table's `actions`.
  size_t action = 0;
  double value = 0;
  MESSAGE_FIELDS(QEntry, features, step, action, value)
};

/// Users keep this as a file, so a change to its fields needs a new version.
struct SavedQTable {
  int version = 0;
  Sequence actions;
  std::vector<uint64_t> featuresIndices;
  std::vector<SavedQEntry> entries;
  MESSAGE_FIELDS(QTable, version, actions, featuresIndices, entries)
};

enum class EdgeKind : uint8_t { Unpruned, SelfPruned, CrossPruned, BackPruned, Dropped };
SPELLINGS(EdgeKind, "unpruned", "self_pruned", "cross_pruned", "back_pruned", "dropped")

/// How many edges of each kind one depth of exploration added.
struct DepthCounts {
  double unpruned = 0;
  double self_pruned = 0;
  double cross_pruned = 0;
  double back_pruned = 0;
  double dropped = 0;
  MESSAGE_FIELDS(DepthCounts, unpruned, self_pruned, cross_pruned, back_pruned, dropped)
};

/// A count that is too large to keep is null.
struct TreeCounts {
  Nullable<double> unpruned;
  Nullable<double> self_pruned;
  Nullable<double> cross_pruned;
  Nullable<double> back_pruned;
  Nullable<double> dropped;
  MESSAGE_FIELDS(TreeCounts, unpruned, self_pruned, cross_pruned, back_pruned, dropped)
};

struct StatisticsRow {
  std::string label;
  TreeCounts counts;
  MESSAGE_FIELDS(StatisticsRow, label, counts)
};

struct ExploredNode {
  Hash fingerprint;
  double cost = 0;
  double reward = 0;
  /// It fell outside the beam.
  bool dropped = false;
  MESSAGE_FIELDS(ExploredNode, fingerprint, cost, reward, dropped)
};

struct ExploredEdge {
  uint32_t source = 0;
  Step action;
  uint32_t target = 0;
  /// A node's `unpruned` edge is the first that reached it. No edge is `dropped`.
  EdgeKind kind = EdgeKind::Unpruned;
  MESSAGE_FIELDS(ExploredEdge, source, action, target, kind)
};

struct ExploreGraph {
  /// They are numbered in the order in which they were made. Node 0 is the start.
  std::vector<ExploredNode> nodes;
  std::vector<ExploredEdge> edges;
  MESSAGE_FIELDS(ExploreGraph, nodes, edges)
};

/// Only the engine reports `validating`, while it runs the answer's `main`.
enum class SearchPhase : uint8_t { Baselines, Searching, Verifying, Validating, Done };
SPELLINGS(SearchPhase, "baselines", "searching", "verifying", "validating", "done")

struct SearchReport {
  SearchPhase phase = SearchPhase::Baselines;
  uint64_t evaluations = 0;
  double seconds = 0;
  /// The search was cut short, by the signal or by a limit.
  bool stopped = false;
  /// Failed passes, dead workers and the like. The search went on.
  std::vector<std::string> warnings;

  /// In a result, the answer. Before that it is the leader, which may yet fail the check.
  std::optional<std::variant<Best, Scored>> best;
  /// `search` gives all three, unless it is stopped before -O3 has been measured.
  std::optional<BaselineCosts> baselines;
  std::optional<std::vector<CurvePoint>> curve;
  /// The check that the answer has passed, wherever one could be made. With `validate: false` it is
  /// left out, and so is `rejected`.
  std::optional<check::Verdict> validation;
  /// The candidates that scored better than the answer, and failed the check.
  std::optional<std::vector<Rejected>> rejected;

  /// How many episodes random search or tabular Q has played.
  std::optional<uint64_t> episodes;
  std::optional<std::vector<LearningPoint>> learning;
  /// The best sequence that tabular Q saw. Its answer is what the finished table chooses.
  std::optional<Scored> bestSeen;
  std::optional<std::vector<GreedyStep>> greedyPath;
  std::optional<SavedQTable> table;

  /// How many states exploration has found, the start included.
  std::optional<size_t> states;
  /// What each depth added. The last is unfinished until its counts sum to `edgesInDepth`.
  std::optional<std::vector<DepthCounts>> depths;
  std::optional<size_t> edgesInDepth;
  std::optional<std::vector<StatisticsRow>> statistics;
  std::optional<std::vector<Scored>> top;
  /// With the option `graph`, a result has the whole graph.
  std::optional<ExploreGraph> graph;
  /// With that option, each progress report has what was added since the one before.
  std::optional<ExploreGraph> graphGrowth;
  MESSAGE_FIELDS(SearchReport, phase, evaluations, seconds, stopped, warnings, best, baselines,
                 curve, validation, rejected, episodes, learning, bestSeen, greedyPath, table,
                 states, depths, edgesInDepth, statistics, top, graph, graphGrowth)
};

} // namespace phasewalk
