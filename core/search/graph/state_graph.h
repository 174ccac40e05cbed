// Single steps from known states, for the searches that walk a graph of them.
//
// Most actions are function passes, and most states differ from some earlier one in a function or
// two. So a state is kept as its bodies, a step is looked up body by body, and only bodies that are
// new reach a worker. Any other step goes to a worker as the whole path.
#pragma once

#include "core/search/graph/coordinator_move_table.h"

namespace phasewalk {

/// A state, and the path by which it was reached.
struct Visit {
  Hash fingerprint;
  double cost = 0;
  std::vector<double> features = {};
  const Visit *parent = nullptr;
  uint32_t action = 0;

  /// Who holds its snapshot.
  int worker = Scheduler::anyWorker;
  /// Empty if it has not been taken apart, or cannot be.
  std::vector<CoordinatorMoveTable::Body *> bodies = {};
  bool canBeTakenApart = true;
  /// Set while a worker is taking it apart.
  std::optional<Ticket> parts = std::nullopt;
};

struct Reached {
  /// None if the step failed or was cancelled.
  std::optional<Visit> visit = std::nullopt;
  /// Empty if it was cancelled.
  std::string error = {};

  bool wasCancelled() const { return !visit && error.empty(); }
};

class StateGraph {
public:
  /// Each visit has the Autophase `features`. See CoordinatorMoveTable for `takesAllActions`.
  StateGraph(SearchContext &search, bool takesAllActions, std::vector<uint64_t> features = {})
      : search(search), features(features), moves(search, std::move(features), takesAllActions) {}

  /// The start with its features. Without features, the search's own start will do.
  Task<Reached> start() { return evaluateWhole({}, /*willExpand=*/true); }
  /// `action` is an index of the search's actions, and `from` has been kept.
  Task<Reached> step(Visit &from, size_t action, bool willExpand);
  /// Gives the visit a home for as long as the graph lives, so that steps can be taken from it.
  Visit &keep(Visit visit);

  Sequence pathTo(const Visit &visit) const;
  size_t memory() const { return moves.memory() + bytes; }

private:
  Task<Reached> evaluateWhole(Visit visit, bool willExpand);
  Visit compose(const Visit &from, std::vector<CoordinatorMoveTable::Body *> bodies) const;

  SearchContext &search;
  std::vector<uint64_t> features;
  CoordinatorMoveTable moves;
  std::deque<Visit> kept;
  size_t bytes = 0;
};

} // namespace phasewalk
