#include "core/search/graph/coordinator_move_table.h"

using namespace llvm;

namespace phasewalk {
namespace {

/// The most work in one job, as the bodies' instructions times the actions asked for. It keeps a
/// job short enough for a worker's deadline.
constexpr size_t largestLookup = 4000;
constexpr size_t bytesPerEntry = 64;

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

CoordinatorMoveTable::Pieces CoordinatorMoveTable::adopt(Sequence steps, Parts parts) {
  if (parts.bodies.empty())
    return {};
  bytes += steps.size() * sizeof(Step);
  const Sequence &anchor = anchors.emplace_back(std::move(steps));
  Pieces state{&shells.intern(parts.shell)};
  state.bodies.reserve(parts.bodies.size());
  // Each function gets a worker of its own, so that no other has to make its bodies again.
  std::vector<size_t> loads(search.workers);
  for (BodyForm &form : parts.bodies) {
    auto lightest = std::ranges::min_element(loads);
    *lightest += form.instructions;
    Body body{std::move(form), state.shell, &anchor, static_cast<uint32_t>(state.bodies.size())};
    body.worker = static_cast<int>(lightest - loads.begin());
    state.bodies.push_back(intern(std::move(body)));
  }
  return state;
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
    if (!(theirs.to || theirs.lookup) || !body.shell->contains(*alike->shell))
      continue;
    if (theirs.to) {
      own = {internMade(body, action, *theirs.to, body.worker), theirs.declared};
      return &own;
    }
    awaited = &theirs;
  }
  return awaited;
}

void CoordinatorMoveTable::addQuestion(const std::shared_ptr<Lookup> &lookup, Body &body,
                                       size_t action) {
  BodyQuestion question{*body.anchor, body.position, {}, body.fingerprint, {}};
  for (const Body *made = &body; made->parent; made = made->parent)
    question.steps.push_back(search.actions[made->action]);
  std::ranges::reverse(question.steps);

  for (size_t asked : seq(action, takesAllActions ? local.size() : action + 1)) {
    if (!local[asked] || borrowMove(body, asked))
      continue;
    if (asked != action && (question.actions.size() + 1) * body.instructions > largestLookup)
      break;
    question.actions.push_back(search.actions[asked]);
    lookup->asked.emplace_back(&body, asked);
    lookup->work += body.instructions;
    body.moves[asked].lookup = lookup;
  }
  lookup->questions.push_back(std::move(question));
}

/// A job costs more than a pass on a small function, so the bodies of one worker share jobs.
void CoordinatorMoveTable::lookUpMissing(ArrayRef<Body *> bodies, size_t action, bool willExpand) {
  std::map<int, std::shared_ptr<Lookup>> filling;
  auto submit = [&](int worker, Lookup &lookup) {
    lookup.ticket = search.scheduler.submit(
        BodyRequest{std::exchange(lookup.questions, {}), features, willExpand}, worker);
  };
  for (Body *body : bodies) {
    if (borrowMove(*body, action))
      continue;
    std::shared_ptr<Lookup> &lookup = filling[body->worker];
    if (lookup && lookup->work + body->instructions > largestLookup)
      submit(body->worker, *std::exchange(lookup, nullptr));
    if (!lookup)
      lookup = std::make_shared<Lookup>();
    addQuestion(lookup, *body, action);
  }
  for (auto &[worker, lookup] : filling)
    submit(worker, *lookup);
}

/// Enters a worker's reply in the table. If the job failed, its moves are marked as needing the
/// whole module, and running them that way finds the action to blame.
void CoordinatorMoveTable::absorb(Lookup &lookup, const JobReply &reply) {
  if (lookup.asked.empty())
    return;
  BodyResults results = reply.read<BodyResults>().value_or(BodyResults(lookup.asked.size()));
  for (auto [asked, result] : zip(std::exchange(lookup.asked, {}), results)) {
    auto [body, action] = asked;
    body->worker = reply.worker;
    Move &move = body->moves[action] = {.needsModule = !result};
    if (!result)
      continue;
    move.to = internMade(*body, action, std::move(result->body), reply.worker);
    if (!result->declared.empty())
      move.declared = &*declarationLists.insert(std::move(result->declared)).first;
  }
}

Task<CoordinatorMoveTable::Pieces> CoordinatorMoveTable::step(Pieces state, size_t action,
                                                              bool willExpand) {
  std::vector<Body *> &bodies = state.bodies;
  for (;;) {
    if (any_of(bodies, [&](Body *body) { return moveOf(*body, action).needsModule; }))
      co_return {};
    lookUpMissing(bodies, action, willExpand);
    std::vector<std::shared_ptr<Lookup>> lookups;
    for (Body *body : bodies)
      if (const Move *move = borrowMove(*body, action); move->lookup)
        lookups.push_back(move->lookup);
    if (lookups.empty())
      break;
    for (const auto &lookup : lookups)
      absorb(*lookup, co_await lookup->ticket);
  }
  for (Body *&body : bodies) {
    const Move &move = body->moves[action];
    body = move.to;
    if (move.declared)
      for (const ShellPart &declaration : *move.declared)
        state.shell = &shells.declare(*state.shell, declaration);
  }
  co_return state;
}

} // namespace phasewalk
