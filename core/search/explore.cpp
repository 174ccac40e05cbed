#include "core/search/explore.h"

#include "core/search/explore_statistics.h"
#include "core/search/state_graph.h"
#include "core/support/error.h"
#include "core/support/limits.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <numeric>

using namespace llvm;

namespace phasewalk {
namespace {

class Explore final : public Algorithm {
public:
  explicit Explore(SearchContext &search)
      : Algorithm(search), graph(search, /*takesAllActions=*/true),
        statistics(search.actions.size()) {}
  Task<Error> run() override;
  Task<bool> checkOtherAnswers() override;
  void describe(json::Object &report, bool isResult) override;

private:
  using NodeId = uint32_t;
  struct Node {
    /// By the first edge that reached it.
    Visit *visit;
    bool dropped = false;
  };
  struct Edge {
    NodeId source;
    uint32_t action;
    NodeId target;
    EdgeKind kind;
  };

  Task<bool> expand(std::vector<NodeId> frontier, bool isLastDepth);
  void merge(NodeId source, uint32_t action, Reached reached);
  std::vector<NodeId> selectFrontier();
  void logDepth(double secondsTaken);
  Sequence pathTo(NodeId id) const { return graph.pathTo(*nodes[id].visit); }
  double costOf(NodeId id) const { return nodes[id].visit->cost; }
  bool ranksBefore(NodeId a, NodeId b) const {
    return std::pair(costOf(a), a) < std::pair(costOf(b), b);
  }
  json::Value describeGraph(size_t firstNode, size_t firstEdge) const;

  const uint64_t showTopn = search.options.integer("showTopn");
  const uint64_t maxStates = search.options.integer("maxStates");
  const bool keepsEdges = search.options.flag("graph");
  StateGraph graph;
  std::vector<Node> nodes;
  std::unordered_map<Hash, NodeId> nodeWith;
  std::vector<Edge> edges;
  /// How much of the graph progress reports have told of.
  size_t nodesReported = 0;
  size_t edgesReported = 0;
  /// The best `showTopn` nodes, in order.
  std::vector<NodeId> top;
  NodeId firstOfDepth = 0;
  size_t edgesInDepth = 0;
  ExploreStatistics statistics;
  std::vector<ExploreStatistics::Row> depths;
};

void Explore::merge(NodeId source, uint32_t action, Reached reached) {
  // A failed step counts as one that changed nothing, which keeps the statistics whole.
  Edge edge{source, action, source, EdgeKind::SelfPruned};
  if (reached.visit) {
    double cost = reached.visit->cost;
    auto [entry, isNew] = nodeWith.try_emplace(reached.visit->fingerprint, nodes.size());
    edge.target = entry->second;
    if (isNew) {
      edge.kind = EdgeKind::Unpruned;
      nodes.push_back({&graph.keep(std::move(*reached.visit))});
      search.offer(cost, entry->first, [&] { return pathTo(edge.target); });
      top.insert(
          upper_bound(top, edge.target, [&](NodeId a, NodeId b) { return ranksBefore(a, b); }),
          edge.target);
      top.resize(std::min<uint64_t>(top.size(), showTopn));
    } else if (edge.target != source) {
      edge.kind = edge.target < firstOfDepth ? EdgeKind::BackPruned : EdgeKind::CrossPruned;
    }
    if (!areClose(search.rewardAt(cost), search.rewardAt(costOf(edge.target))))
      search.warn("The same code was reached with two different costs. The first was kept.");
  } else {
    search.warn(reached.error);
  }
  statistics.count(edge.kind);
  depths.back() = statistics.row(ExploreStatistics::AddedThisDepth);
  if (keepsEdges)
    edges.push_back(edge);
}

/// Takes every action from every node, and merges in order. Returns whether it got to the end.
Task<bool> Explore::expand(std::vector<NodeId> frontier, bool isLastDepth) {
  // Enough to keep any pool busy, without holding a whole depth's paths at once.
  constexpr size_t mostInFlight = 2048;
  size_t actionCount = search.actions.size();
  edgesInDepth = frontier.size() * actionCount;
  std::deque<Task<Reached>> inFlight;
  size_t begun = 0;
  bool complete = true;

  for (size_t edge = 0; edge < edgesInDepth; ++edge) {
    for (; begun < edgesInDepth && inFlight.size() < mostInFlight && !search.isOver(); ++begun)
      inFlight.push_back(graph.step(*nodes[frontier[begun / actionCount]].visit,
                                    begun % actionCount, !isLastDepth));
    if (inFlight.empty())
      co_return false;
    Task<Reached> &next = inFlight.front();
    Reached reached = co_await next;
    inFlight.pop_front();
    if (reached.wasCancelled()) {
      complete = false;
      continue;
    }
    merge(frontier[edge / actionCount], edge % actionCount, std::move(reached));
    co_await search.countEvaluation();

    if (edge + 1 == edgesInDepth && isLastDepth)
      break;
    constexpr StringLiteral advice = "Use fewer actions, a shorter episode or a beam.";
    if (nodes.size() >= maxStates) {
      search.stopAtLimit(
          formatv("Stopped at the limit of {0:N} states. {1}", nodes.size(), advice));
      co_return false;
    }
    if (edges.size() >= limits::graphEdges) {
      search.stopAtLimit(
          formatv("Stopped at the limit of {0:N} edges for a graph that is kept. {1}", edges.size(),
                  advice));
      co_return false;
    }
  }
  co_return complete;
}

/// This depth's new nodes, less those that fall outside the beam.
std::vector<Explore::NodeId> Explore::selectFrontier() {
  std::vector<NodeId> frontier(nodes.size() - firstOfDepth);
  std::iota(frontier.begin(), frontier.end(), firstOfDepth);
  uint64_t width = search.options.integer("topn");
  if (width == 0 || frontier.size() <= width)
    return frontier;

  llvm::sort(frontier, [&](NodeId a, NodeId b) { return ranksBefore(a, b); });
  std::ranges::stable_partition(frontier,
                                [&](NodeId id) { return search.referee.allows(pathTo(id)); });
  for (NodeId id : drop_begin(frontier, width))
    nodes[id].dropped = true;
  statistics.drop(frontier.size() - width);
  depths.back() = statistics.row(ExploreStatistics::AddedThisDepth);
  frontier.resize(width);
  llvm::sort(frontier);
  return frontier;
}

void Explore::logDepth(double secondsTaken) {
  for (const std::string &line : statistics.formatTable())
    search.log(line);
  search.log("");
  search.log(formatv("Time taken for depth: {0:F2} s", secondsTaken));
  if (showTopn > 0)
    search.log(formatv("Top {0} sequence(s):", showTopn));
  for (NodeId id : top)
    search.log(formatv("  {0:F4}  {1}", search.rewardAt(costOf(id)),
                       join(map_range(pathTo(id), flagOf), ", ")));
  search.log("");
  search.log("");
}

Task<Error> Explore::run() {
  nodes.push_back({&graph.keep({search.start.fingerprint, search.start.cost})});
  nodeWith[search.start.fingerprint] = 0;
  if (showTopn > 0)
    top.push_back(0);

  std::vector<NodeId> frontier = {0};
  uint64_t length = search.options.integer("episodeLength");
  for (uint64_t depth = 1; depth <= length; ++depth) {
    search.log(formatv("*** Processing depth {0} of {1} with {2} states and {3} actions.", depth,
                       length, frontier.size(), search.actions.size()));
    search.log("");
    if (frontier.empty()) {
      search.log("There are no more states to process, stopping early.");
      break;
    }

    double began = search.seconds;
    statistics.beginDepth();
    depths.emplace_back();
    firstOfDepth = nodes.size();
    if (!co_await expand(frontier, depth == length))
      break;
    // A beam that wrong states have filled would lead to nothing right.
    if (search.options.integer("topn") > 0)
      co_await search.referee.settle();
    frontier = selectFrontier();
    if (!statistics.accountsForTree())
      co_return createStringError(
          "Exploration lost count of its edges. This is a fault in Phasewalk.");
    logDepth(search.seconds - began);
  }
  co_return Error::success();
}

/// The graph is of what passes do, right or wrong, so it is left whole. Only the answers are chosen
/// again, from the states that no banned step leads to.
Task<bool> Explore::checkOtherAnswers() {
  std::vector<NodeId> ranked(nodes.size());
  std::iota(ranked.begin(), ranked.end(), 0);
  llvm::sort(ranked, [&](NodeId a, NodeId b) { return ranksBefore(a, b); });
  top.clear();
  for (NodeId id : ranked) {
    if (top.size() == std::max<uint64_t>(showTopn, 1))
      break;
    const Visit &visit = *nodes[id].visit;
    Candidate candidate{pathTo(id), visit.cost, visit.fingerprint, visit.worker};
    if (!co_await search.referee.passes(candidate))
      continue;
    search.offer(candidate.cost, candidate.fingerprint, [&] { return candidate.steps; });
    top.push_back(id);
  }
  top.resize(std::min<uint64_t>(top.size(), showTopn));
  co_return true;
}

json::Value Explore::describeGraph(size_t firstNode, size_t firstEdge) const {
  json::Array describedNodes;
  for (const Node &node : drop_begin(nodes, firstNode))
    describedNodes.push_back(json::Object{{"fingerprint", node.visit->fingerprint},
                                          {"cost", node.visit->cost},
                                          {"reward", search.rewardAt(node.visit->cost)},
                                          {"dropped", node.dropped}});
  json::Array describedEdges;
  for (const Edge &edge : drop_begin(edges, firstEdge))
    describedEdges.push_back(json::Object{{"source", edge.source},
                                          {"action", search.actions[edge.action]},
                                          {"target", edge.target},
                                          {"kind", edgeKindNames[static_cast<size_t>(edge.kind)]}});
  return json::Object{{"nodes", std::move(describedNodes)}, {"edges", std::move(describedEdges)}};
}

void Explore::describe(json::Object &report, bool isResult) {
  json::Array describedTop;
  for (NodeId id : top)
    describedTop.push_back(search.describeScored(pathTo(id), costOf(id)));
  report["top"] = std::move(describedTop);
  report["states"] = nodes.size();
  report["depths"] = json::Array(map_range(depths, describeRow));
  report["edgesInDepth"] = edgesInDepth;
  report["statistics"] = statistics.describeRows();
  if (keepsEdges && isResult)
    report["graph"] = describeGraph(0, 0);
  else if (keepsEdges)
    report["graphGrowth"] = describeGraph(std::exchange(nodesReported, nodes.size()),
                                          std::exchange(edgesReported, edges.size()));
}

} // namespace

std::vector<OptionSpec> exploreOptions() {
  return {
      {"episodeLength", OptionSpec::Integer, 5, "The length of the longest sequence.", 0,
       limits::sequenceSteps},
      {"topn", OptionSpec::Integer, 0,
       "The beam: how many states of each depth go on. 0 keeps all."},
      {"showTopn", OptionSpec::Integer, 3, "How many of the best sequences to list.", 0, 10'000},
      {"maxStates", OptionSpec::Integer, limits::exploredStates,
       "Stop on reaching this many states.", 1, limits::exploredStates},
      {"graph", OptionSpec::Flag, false, "Put every state and edge in the result."},
  };
}

Expected<std::unique_ptr<Algorithm>> makeExplore(SearchContext &search) {
  return std::make_unique<Explore>(search);
}

} // namespace phasewalk
