// Single steps from known states, for the searches that walk a graph of them.
//
// Most actions are function passes, and most states differ from some earlier one in only a function
// or two. So a state is taken apart into its function bodies, a step is looked up body by body in a
// CoordinatorMoveTable, and only unknown moves reach a worker:
//
//   {f0, g0} --sroa--> {f1, g1} needs a worker for both bodies. {f0, g2} then needs one only for
//   g2.
//
// For any other step, a worker is sent the whole path of steps from the start.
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

  /// The worker that is likely to have this state in its cache.
  int worker = Scheduler::anyWorker;
  /// Empty if it has not been taken apart, or cannot be.
  CoordinatorMoveTable::Pieces pieces = {};
  bool canBeTakenApart = true;
  /// Set while a worker is taking it apart.
  std::optional<Ticket> parts = std::nullopt;
};

struct Reached {
  /// None if the step failed or was cancelled.
  std::optional<Visit> visit = std::nullopt;
  /// Why the step failed. Empty if it succeeded or was cancelled.
  std::string error = {};

  bool wasCancelled() const { return !visit && error.empty(); }
};

class StateGraph {
public:
  /// `features` are the Autophase features that each visit is to carry. See CoordinatorMoveTable
  /// for `takesAllActions`.
  StateGraph(SearchContext &search, bool takesAllActions, std::vector<uint64_t> features = {})
      : search(search), features(features), moves(search, std::move(features), takesAllActions) {}

  /// Evaluates the start state with its features. A search that needs no features can use the start
  /// that it already has.
  Task<Reached> start() { return evaluateWhole({}, /*willExpand=*/true); }
  /// `action` is an index into the search's actions, and `from` must have come from `keep`.
  Task<Reached> step(Visit &from, size_t action, bool willExpand);
  /// Stores the visit for as long as the graph lives, so that steps can be taken from it.
  Visit &keep(Visit visit);

  Sequence pathTo(const Visit &visit) const;
  size_t memory() const { return moves.memory() + bytes; }

private:
  Task<Reached> evaluateWhole(Visit visit, bool willExpand);
  Visit compose(const Visit &from, CoordinatorMoveTable::Pieces pieces) const;

  SearchContext &search;
  std::vector<uint64_t> features;
  CoordinatorMoveTable moves;
  std::deque<Visit> kept;
  size_t bytes = 0;
};

} // namespace phasewalk
