// Exhaustive and beam exploration: a breadth-first walk of the graph of distinct states.
//
// Most sequences of one length end in the same few states, so each state is expanded once:
//
//   start --mem2reg--> 1 --mem2reg--> 1     self_pruned: nothing changed
//   start --sroa-----> 1                    cross_pruned: made earlier at this depth
//                      1 --reg2mem--> start back_pruned: known before this depth
#include "core/search/algorithms/explore/explore_statistics.h"
#include "core/search/graph/state_graph.h"
#include "core/search/runtime/algorithm.h"
#include "core/support/error.h"
#include "core/support/limits.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <numeric>

using namespace llvm;

namespace phasewalk {
namespace {

struct ExploreOptions {
  uint64_t episodeLength = 5;
  uint64_t topn = 0;
  uint64_t showTopn = 3;
  uint64_t maxStates = limits::exploredStates;
  bool graph = false;
};

class Explore final : public Algorithm {
public:
  Explore(SearchContext &search, const ExploreOptions &options)
      : Algorithm(search), options(options), graph(search, /*takesAllActions=*/true),
        statistics(search.actions.size()) {}
  Task<Error> run() override;
  Task<bool> checkOtherAnswers() override;
  void dropOtherAnswers() override { top.clear(); }
  void describe(SearchReport &report, bool isResult) override;

private:
  using NodeId = uint32_t;
  struct Node {
    /// The visit by the first edge that reached the state.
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
  ExploreGraph describeGraph(size_t firstNode, size_t firstEdge) const;

  const ExploreOptions options;
  StateGraph graph;
  std::vector<Node> nodes;
  std::unordered_map<Hash, NodeId> nodeWith;
  std::vector<Edge> edges;
  /// How much of the graph earlier progress reports have sent.
  size_t nodesReported = 0;
  size_t edgesReported = 0;
  /// The best `showTopn` nodes, in order.
  std::vector<NodeId> top;
  NodeId firstOfDepth = 0;
  size_t edgesInDepth = 0;
  ExploreStatistics statistics;
  std::vector<DepthCounts> depths;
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
      top.resize(std::min<uint64_t>(top.size(), options.showTopn));
    } else if (edge.target != source) {
      edge.kind = edge.target < firstOfDepth ? EdgeKind::BackPruned : EdgeKind::CrossPruned;
    }
    if (!areClose(search.rewardAt(cost), search.rewardAt(costOf(edge.target))))
      search.warn("The same code was reached with two different costs. The first was kept.");
  } else {
    search.warn(reached.error);
  }
  statistics.count(edge.kind);
  depths.back() = statistics.addedThisDepth();
  if (options.graph)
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
    if (nodes.size() >= options.maxStates) {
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
  uint64_t width = options.topn;
  if (width == 0 || frontier.size() <= width)
    return frontier;

  llvm::sort(frontier, [&](NodeId a, NodeId b) { return ranksBefore(a, b); });
  std::ranges::stable_partition(frontier,
                                [&](NodeId id) { return search.referee.allows(pathTo(id)); });
  for (NodeId id : drop_begin(frontier, width))
    nodes[id].dropped = true;
  statistics.drop(frontier.size() - width);
  depths.back() = statistics.addedThisDepth();
  frontier.resize(width);
  llvm::sort(frontier);
  return frontier;
}

void Explore::logDepth(double secondsTaken) {
  for (const std::string &line : statistics.formatTable())
    search.log(line);
  search.log("");
  search.log(formatv("Time taken for depth: {0:F2} s", secondsTaken));
  if (options.showTopn > 0)
    search.log(formatv("Top {0} sequence(s):", options.showTopn));
  for (NodeId id : top)
    search.log(formatv("  {0:F4}  {1}", search.rewardAt(costOf(id)),
                       join(map_range(pathTo(id), std::mem_fn(&Step::flag)), ", ")));
  search.log("");
  search.log("");
}

Task<Error> Explore::run() {
  nodes.push_back({&graph.keep({search.start.fingerprint, search.start.cost})});
  nodeWith[search.start.fingerprint] = 0;
  if (options.showTopn > 0)
    top.push_back(0);

  std::vector<NodeId> frontier = {0};
  uint64_t length = options.episodeLength;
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
    if (options.topn > 0)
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
    if (top.size() == std::max<uint64_t>(options.showTopn, 1))
      break;
    const Visit &visit = *nodes[id].visit;
    Candidate candidate{pathTo(id), visit.cost, visit.fingerprint, visit.worker};
    if (!co_await search.referee.passes(candidate))
      continue;
    search.offer(candidate.cost, candidate.fingerprint, [&] { return candidate.steps; });
    top.push_back(id);
  }
  top.resize(std::min<uint64_t>(top.size(), options.showTopn));
  co_return true;
}

ExploreGraph Explore::describeGraph(size_t firstNode, size_t firstEdge) const {
  ExploreGraph described;
  for (const auto &[visit, dropped] : drop_begin(nodes, firstNode))
    described.nodes.push_back(
        {visit->fingerprint, visit->cost, search.rewardAt(visit->cost), dropped});
  for (const Edge &edge : drop_begin(edges, firstEdge))
    described.edges.push_back({edge.source, search.actions[edge.action], edge.target, edge.kind});
  return described;
}

void Explore::describe(SearchReport &report, bool isResult) {
  std::vector<Scored> &best = report.top.emplace();
  for (NodeId id : top)
    best.push_back(search.scored(pathTo(id), costOf(id)));
  report.states = nodes.size();
  report.depths = depths;
  report.edgesInDepth = edgesInDepth;
  report.statistics = statistics.describeRows();
  if (options.graph && isResult)
    report.graph = describeGraph(0, 0);
  else if (options.graph)
    report.graphGrowth = describeGraph(std::exchange(nodesReported, nodes.size()),
                                       std::exchange(edgesReported, edges.size()));
}

} // namespace

AlgorithmSpec exploreSpec() {
  using Options = ExploreOptions;
  return AlgorithmSpec{
      .name = "explore",
      .command = Command::Explore,
      .description =
          "Tries every sequence up to a length, or a beam of them, and visits each state once."}
      .withOptions<Options>(
          {{"episodeLength", &Options::episodeLength, "The length of the longest sequence.", 0,
            limits::sequenceSteps},
           {"topn", &Options::topn, "The beam: how many states of each depth go on. 0 keeps all."},
           {"showTopn", &Options::showTopn, "How many of the best sequences to list.", 0, 10'000},
           {"maxStates", &Options::maxStates, "Stop on reaching this many states.", 1,
            limits::exploredStates},
           {"graph", &Options::graph, "Put every state and edge in the result."}},
          construct<Explore>);
}

} // namespace phasewalk
