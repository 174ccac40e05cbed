#include "core/search/graph/coordinator_move_table.h"

using namespace llvm;

namespace phasewalk {
namespace {

/// The most work in one job, as the body's instructions times the actions asked for. It keeps a job
/// short enough for a worker's deadline.
constexpr size_t largestLookup = 4000;
constexpr size_t bytesPerEntry = 64;

bool contains(CoordinatorMoveTable::Shell &outer, const CoordinatorMoveTable::Shell &inner) {
  auto [known, isNew] = outer.contains.try_emplace(&inner);
  if (isNew)
    known->second = std::ranges::includes(outer.entries, inner.entries);
  return known->second;
}

} // namespace

CoordinatorMoveTable::CoordinatorMoveTable(SearchContext &search, std::vector<uint64_t> features,
                                           bool takesAllActions)
    : search(search), features(std::move(features)), takesAllActions(takesAllActions) {
  for (const Step &action : search.actions)
    local.push_back(action.isLocal());
}

CoordinatorMoveTable::Body *CoordinatorMoveTable::intern(Body body) {
  auto &alike = bodiesWith[body.key];
  for (const auto &known : alike)
    if (known->shell == body.shell)
      return known.get();
  bytes += sizeof(Body) + bytesPerEntry;
  return alike.emplace_back(std::make_unique<Body>(std::move(body))).get();
}

CoordinatorMoveTable::Body *CoordinatorMoveTable::internMade(Body &from, size_t action,
                                                             BodyForm form, int worker) {
  return intern({std::move(form), from.shell, from.anchor, from.position, &from,
                 static_cast<uint32_t>(action), worker});
}

std::vector<CoordinatorMoveTable::Body *> CoordinatorMoveTable::adopt(Sequence steps, Parts parts) {
  if (parts.bodies.empty())
    return {};
  bytes += (steps.size() * sizeof(Step)) + (parts.shellEntries.size() * sizeof(uint64_t));
  Shell &shell = shells.try_emplace(parts.shell, Shell{parts.shell, std::move(parts.shellEntries)})
                     .first->second;
  const Sequence &anchor = anchors.emplace_back(std::move(steps));
  std::vector<Body *> bodies;
  bodies.reserve(parts.bodies.size());
  for (BodyForm &form : parts.bodies)
    bodies.push_back(
        intern({std::move(form), &shell, &anchor, static_cast<uint32_t>(bodies.size())}));
  return bodies;
}

CoordinatorMoveTable::Move &CoordinatorMoveTable::moveOf(Body &body, size_t action) {
  if (body.moves.empty()) {
    body.moves.resize(local.size());
    bytes += local.size() * sizeof(Move);
  }
  return body.moves[action];
}

/// Returns the move if it is known or being looked up, either for this body or for the same body in
/// a shell that this one's contains. Otherwise returns null.
const CoordinatorMoveTable::Move *CoordinatorMoveTable::borrowMove(Body &body, size_t action) {
  Move &own = moveOf(body, action);
  if (own.to || own.needsModule || own.lookup)
    return &own;
  const Move *awaited = nullptr;
  for (const auto &alike : bodiesWith[body.key]) {
    if (alike->moves.empty())
      continue;
    const Move &theirs = alike->moves[action];
    if (!(theirs.to || theirs.lookup) || !contains(*body.shell, *alike->shell))
      continue;
    if (theirs.to) {
      own.to = internMade(body, action, *theirs.to, body.worker);
      return &own;
    }
    awaited = &theirs;
  }
  return awaited;
}

void CoordinatorMoveTable::lookUp(Body &body, size_t action, bool willExpand) {
  std::vector<size_t> actions = {action};
  for (size_t other = action + 1; takesAllActions && other < local.size() &&
                                  (actions.size() + 1) * body.instructions <= largestLookup;
       ++other)
    if (local[other] && !borrowMove(body, other))
      actions.push_back(other);

  BodyRequest request{*body.anchor, body.position, {}, body.key, {}, features, willExpand};
  for (const Body *made = &body; made->parent; made = made->parent)
    request.steps.push_back(search.actions[made->action]);
  std::ranges::reverse(request.steps);
  for (size_t asked : actions)
    request.actions.push_back(search.actions[asked]);

  auto lookup = std::make_shared<Lookup>(
      Lookup{search.scheduler.submit(request, body.worker), &body, actions});
  for (size_t asked : actions)
    body.moves[asked].lookup = lookup;
}

/// Enters a worker's reply in the table. If the job failed, its moves are marked as needing the
/// whole module, and running them that way finds the action to blame.
void CoordinatorMoveTable::absorb(Lookup &lookup, const JobReply &reply) {
  if (lookup.actions.empty())
    return;
  Body &body = *lookup.body;
  body.worker = reply.worker;
  BodyResults results = reply.read<BodyResults>().value_or(BodyResults(lookup.actions.size()));
  for (auto [action, result] : zip(std::exchange(lookup.actions, {}), results))
    body.moves[action] = result ? Move{internMade(body, action, std::move(*result), reply.worker)}
                                : Move{.needsModule = true};
}

Task<std::vector<CoordinatorMoveTable::Body *>>
CoordinatorMoveTable::step(std::vector<Body *> bodies, size_t action, bool willExpand) {
  for (;;) {
    if (any_of(bodies, [&](Body *body) { return moveOf(*body, action).needsModule; }))
      co_return {};
    std::vector<std::shared_ptr<Lookup>> lookups;
    for (Body *body : bodies) {
      if (!borrowMove(*body, action))
        lookUp(*body, action, willExpand);
      if (const Move *move = borrowMove(*body, action); move->lookup)
        lookups.push_back(move->lookup);
    }
    if (lookups.empty())
      break;
    for (const auto &lookup : lookups)
      absorb(*lookup, co_await lookup->ticket);
  }
  for (Body *&body : bodies)
    body = body->moves[action].to;
  co_return bodies;
}

} // namespace phasewalk
