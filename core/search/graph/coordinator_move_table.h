// The coordinator's table of what each function pass turns each function body into, as far as one
// search has found out. An entry is called a move. A missing move is asked of a worker, which finds
// it out on a Workbench (state/functions/workbench.h).
//
//   f0 --sroa--> f1 is known, and so is g0 --sroa--> g0.
//   So `sroa` takes the state {f0, g0} to {f1, g0}, and no pass has to run.
//
// A body has a meaning only within a shell: the globals and declarations around it. But a pass that
// left one shell unchanged does the same in any shell that contains that one: the body cannot refer
// to what was added, and the pass did not need it. So what was learnt before an intrinsic was
// declared, for example, still holds afterwards.
#pragma once

#include "core/search/jobs/body_jobs.h"
#include "core/search/runtime/search_context.h"

namespace phasewalk {

class CoordinatorMoveTable {
  struct Lookup;

public:
  struct Shell {
    Hash hash;
    std::vector<uint64_t> entries;
    /// Whether it contains each shell that it has been compared with.
    llvm::DenseMap<const Shell *, bool> contains = llvm::DenseMap<const Shell *, bool>();
  };

  struct Body;
  struct Move {
    Body *to = nullptr;
    /// Set if the action cannot be run on this body alone, and must be run on the whole module.
    bool needsModule = false;
    /// Set while a worker is finding out the move.
    std::shared_ptr<Lookup> lookup = nullptr;
  };

  struct Body : BodyForm {
    Shell *shell;
    /// How a worker can make this body: run the steps of `anchor`, take the function at `position`,
    /// and apply the `action` of each body on the chain of parents, the oldest first.
    const Sequence *anchor;
    uint32_t position;
    const Body *parent = nullptr;
    uint32_t action = 0;
    int worker = Scheduler::anyWorker;
    /// Indexed by action. Empty until a move from this body is asked for.
    std::vector<Move> moves = {};
  };

  /// With `takesAllActions`, a job that asks for one action on a body asks for later actions too.
  /// That suits a search that will try them all.
  CoordinatorMoveTable(SearchContext &search, std::vector<uint64_t> features, bool takesAllActions);

  bool isLocal(size_t action) const { return local[action]; }
  /// Enters the bodies of the state that `steps` lead to, and returns them. `parts` is that state
  /// as a worker took it apart.
  std::vector<Body *> adopt(Sequence steps, Parts parts);
  /// What the action turns each body into. Empty if the action must be run on the whole module.
  Task<std::vector<Body *>> step(std::vector<Body *> bodies, size_t action, bool willExpand);
  size_t memory() const { return bytes; }

private:
  struct Lookup {
    Ticket ticket;
    Body *body;
    /// Emptied once the reply has been read.
    std::vector<size_t> actions;
  };

  Body *intern(Body body);
  Body *internMade(Body &from, size_t action, BodyForm form, int worker);
  Move &moveOf(Body &body, size_t action);
  const Move *borrowMove(Body &body, size_t action);
  void lookUp(Body &body, size_t action, bool willExpand);
  void absorb(Lookup &lookup, const JobReply &reply);

  SearchContext &search;
  std::vector<uint64_t> features;
  bool takesAllActions;
  std::vector<bool> local;
  std::deque<Sequence> anchors;
  std::unordered_map<Hash, Shell> shells;
  /// By a body's key, that body in each shell in which it has been seen.
  std::unordered_map<Hash, std::vector<std::unique_ptr<Body>>> bodiesWith;
  size_t bytes = 0;
};

} // namespace phasewalk
