#include "core/search/graph/state_graph.h"

#include "core/support/invariant.h"

using namespace llvm;

namespace phasewalk {
namespace {

/// Past this many bytes, states are no longer taken apart. The search is then slower, but finds the
/// same results.
constexpr size_t memoryBudget = size_t{256} << 20;

} // namespace

Sequence StateGraph::pathTo(const Visit &visit) const {
  Sequence path;
  for (const Visit *at = &visit; at->parent; at = at->parent)
    path.push_back(search.actions[at->action]);
  std::ranges::reverse(path);
  return path;
}

Visit &StateGraph::keep(Visit visit) {
  if (memory() > memoryBudget) {
    visit.pieces = {};
    visit.canBeTakenApart = false;
  }
  bytes += sizeof(Visit) + (visit.pieces.bodies.size() * sizeof(void *));
  return kept.emplace_back(std::move(visit));
}

Task<Reached> StateGraph::evaluateWhole(Visit visit, bool willExpand) {
  Ticket ticket = search.evaluate(
      {.steps = pathTo(visit), .willExpand = willExpand, .features = features}, visit.worker);
  const JobReply &reply = co_await ticket;
  std::optional<Evaluation> evaluation = reply.read<Evaluation>();
  if (!evaluation)
    co_return {.error = reply.error};
  INVARIANT(
      !visit.pieces || visit.fingerprint == evaluation->fingerprint ||
          search.actions[visit.action].has(Action::Unsteady),
      "A state that is put together from its bodies is the one that the whole module reaches.");
  visit.fingerprint = evaluation->fingerprint;
  visit.cost = evaluation->cost;
  visit.features = std::move(evaluation->features);
  visit.worker = reply.worker;
  co_return {std::move(visit)};
}

/// Puts a state together from its bodies. The cost is set to the number of instructions, so the
/// caller must replace it if the search has another cost.
Visit StateGraph::compose(const Visit &from, CoordinatorMoveTable::Pieces pieces) const {
  ModuleDigest digest;
  digest.shell = pieces.shell->hash();
  digest.bodies.reserve(pieces.bodies.size());
  std::vector<double> counts = from.features;
  for (auto [before, after] : zip(from.pieces.bodies, pieces.bodies)) {
    digest.bodies.push_back(after->digest());
    for (auto [count, removed, added] : zip(counts, before->features, after->features))
      count += added - removed;
  }
  digest.combineParts();
  return {.fingerprint = digest.fingerprint,
          .cost = static_cast<double>(digest.instructions),
          .features = std::move(counts),
          .pieces = std::move(pieces)};
}

Task<Reached> StateGraph::step(Visit &from, size_t action, bool willExpand) {
  if (moves.isLocal(action) && !from.pieces && from.canBeTakenApart) {
    if (!from.parts)
      from.parts = search.scheduler.submit(PartsRequest{pathTo(from), features}, from.worker);
    Ticket ticket = *from.parts;
    const JobReply &reply = co_await ticket;
    // Several steps may have waited for this reply. Only the first to resume reads it.
    if (std::exchange(from.parts, std::nullopt)) {
      from.pieces = moves.adopt(pathTo(from), reply.read<Parts>().value_or(Parts()));
      from.canBeTakenApart = static_cast<bool>(from.pieces);
    }
  }

  CoordinatorMoveTable::Pieces pieces;
  if (moves.isLocal(action) && from.pieces)
    pieces = co_await moves.step(from.pieces, action, willExpand);
  bool isKnown = pieces && (search.reward.cost->isFree || pieces == from.pieces);

  Visit visit = pieces ? compose(from, std::move(pieces)) : Visit();
  visit.parent = &from;
  visit.action = action;
  visit.worker = from.worker;
  if (!isKnown)
    co_return co_await evaluateWhole(std::move(visit), willExpand);
  if (!search.reward.cost->isFree)
    visit.cost = from.cost;
  co_return {std::move(visit)};
}

} // namespace phasewalk
