#include "core/search/explore.h"

#include "core/search/explore_statistics.h"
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
  explicit Explore(SearchContext &search) : Algorithm(search), statistics(search.actions.size()) {}
  Task<Error> run() override;
  void describe(json::Object &report, bool isResult) const override;

private:
  using NodeId = uint32_t;
  struct Node {
    Hash fingerprint;
    double cost;
    /// The first edge that reached it.
    NodeId parent;
    uint32_t action;
    /// Who holds its snapshot.
    int worker;
    bool dropped = false;
  };
  struct Edge {
    NodeId source;
    uint32_t action;
    NodeId target;
    EdgeKind kind;
  };

  Task<bool> expand(std::vector<NodeId> frontier, bool isLastDepth);
  void merge(NodeId source, uint32_t action, const Outcome &outcome);
  std::vector<NodeId> selectFrontier();
  void logDepth(double secondsTaken);
  Sequence pathTo(NodeId id) const;
  bool ranksBefore(NodeId a, NodeId b) const {
    return std::tie(nodes[a].cost, a) < std::tie(nodes[b].cost, b);
  }
  json::Value describeGraph() const;

  std::vector<Node> nodes;
  std::unordered_map<Hash, NodeId> nodeWith;
  /// Kept only if the graph was asked for.
  std::vector<Edge> edges;
  /// The best `showTopn` nodes, in order.
  std::vector<NodeId> top;
  NodeId firstOfDepth = 0;
  size_t edgesInDepth = 0;
  ExploreStatistics statistics;
  std::vector<ExploreStatistics::Row> depths;
};

Sequence Explore::pathTo(NodeId id) const {
  Sequence path;
  for (; id != 0; id = nodes[id].parent)
    path.push_back(search.actions[nodes[id].action]);
  std::ranges::reverse(path);
  return path;
}

void Explore::merge(NodeId source, uint32_t action, const Outcome &outcome) {
  ++search.evaluations;
  // A failed step counts as one that changed nothing, which keeps the statistics whole.
  Edge edge{source, action, source, EdgeKind::SelfPruned};
  if (const std::optional<Evaluation> &reached = outcome.evaluation) {
    auto [entry, isNew] = nodeWith.try_emplace(reached->fingerprint, nodes.size());
    edge.target = entry->second;
    if (isNew) {
      edge.kind = EdgeKind::Unpruned;
      nodes.push_back({reached->fingerprint, reached->cost, source, action, outcome.worker});
      search.offer(*reached, [&] { return pathTo(edge.target); });
      top.insert(
          upper_bound(top, edge.target, [&](NodeId a, NodeId b) { return ranksBefore(a, b); }),
          edge.target);
      top.resize(std::min<uint64_t>(top.size(), search.options.integer("showTopn")));
    } else if (edge.target != source) {
      edge.kind = edge.target < firstOfDepth ? EdgeKind::BackPruned : EdgeKind::CrossPruned;
    }
    if (!areClose(search.rewardAt(reached->cost), search.rewardAt(nodes[edge.target].cost)))
      search.warn("The same code was reached with two different costs. The first was kept.");
  }
  statistics.count(edge.kind);
  depths.back() = statistics.row(ExploreStatistics::AddedThisDepth);
  if (search.options.flag("graph"))
    edges.push_back(edge);
}

/// Takes every action from every node, and merges in order. Returns whether it got to the end.
Task<bool> Explore::expand(std::vector<NodeId> frontier, bool isLastDepth) {
  // Enough to keep any pool busy, without holding a whole depth's paths at once.
  constexpr size_t mostInFlight = 2048;
  size_t actionCount = search.actions.size();
  edgesInDepth = frontier.size() * actionCount;
  std::deque<uint64_t> tickets;
  size_t submitted = 0;
  bool complete = true;

  for (size_t edge = 0; edge < edgesInDepth; ++edge) {
    for (; submitted < edgesInDepth && tickets.size() < mostInFlight && !search.stopping;
         ++submitted) {
      NodeId source = frontier[submitted / actionCount];
      Sequence steps = pathTo(source);
      steps.push_back(search.actions[submitted % actionCount]);
      tickets.push_back(search.submit({.steps = std::move(steps), .willExpand = !isLastDepth},
                                      nodes[source].worker));
    }
    if (tickets.empty())
      co_return false;
    Outcome outcome = co_await search.outcome(tickets.front());
    tickets.pop_front();
    if (outcome.cancelled)
      complete = false;
    else
      merge(frontier[edge / actionCount], edge % actionCount, outcome);

    if (nodes.size() >= search.options.integer("maxStates") &&
        (edge + 1 < edgesInDepth || !isLastDepth)) {
      search.warn(formatv(
          "Stopped at the limit of {0:N} states. Use fewer actions, a shorter episode or a beam.",
          nodes.size()));
      search.stopping = true;
      for (uint64_t ticket : tickets)
        search.scheduler.abandon(ticket);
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
  if (uint64_t shown = search.options.integer("showTopn"))
    search.log(formatv("Top {0} sequence(s):", shown));
  for (NodeId id : top)
    search.log(formatv("  {0:F4}  {1}", search.rewardAt(nodes[id].cost),
                       join(map_range(pathTo(id), flagOf), ", ")));
  search.log("");
  search.log("");
}

Task<Error> Explore::run() {
  nodes.push_back({search.start.fingerprint, search.start.cost, 0, 0, Scheduler::anyWorker});
  nodeWith[search.start.fingerprint] = 0;
  if (search.options.integer("showTopn") > 0)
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
    frontier = selectFrontier();
    if (!statistics.accountsForTree())
      co_return createStringError(
          "Exploration lost count of its edges. This is a fault in Phasewalk.");
    logDepth(search.seconds - began);
  }
  co_return Error::success();
}

json::Value Explore::describeGraph() const {
  json::Array describedNodes;
  for (const Node &node : nodes)
    describedNodes.push_back(json::Object{{"fingerprint", node.fingerprint},
                                          {"cost", node.cost},
                                          {"reward", search.rewardAt(node.cost)},
                                          {"dropped", node.dropped}});
  json::Array describedEdges;
  for (const Edge &edge : edges)
    describedEdges.push_back(json::Object{{"source", edge.source},
                                          {"action", search.actions[edge.action]},
                                          {"target", edge.target},
                                          {"kind", edgeKindNames[static_cast<size_t>(edge.kind)]}});
  return json::Object{{"nodes", std::move(describedNodes)}, {"edges", std::move(describedEdges)}};
}

void Explore::describe(json::Object &report, bool isResult) const {
  json::Array describedTop;
  for (NodeId id : top)
    describedTop.push_back(json::Object{{"actions", pathTo(id)},
                                        {"cost", nodes[id].cost},
                                        {"reward", search.rewardAt(nodes[id].cost)}});
  report["top"] = std::move(describedTop);
  report["states"] = nodes.size();
  report["depths"] = json::Array(map_range(depths, describeRow));
  report["edgesInDepth"] = edgesInDepth;
  report["statistics"] = statistics.describeRows();
  if (isResult && search.options.flag("graph"))
    report["graph"] = describeGraph();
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

std::unique_ptr<Algorithm> makeExplore(SearchContext &search) {
  return std::make_unique<Explore>(search);
}

} // namespace phasewalk
