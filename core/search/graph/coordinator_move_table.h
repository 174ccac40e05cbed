// What each function pass makes of each body, as far as one search has found out.
//
// A body means something only within a shell: the globals and declarations around it. But a pass
// that left one shell alone does the same in any shell that contains it, so what was learnt before
// an intrinsic was declared still holds afterwards.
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
    /// It takes the whole module to tell.
    bool needsModule = false;
    /// Set while a worker is finding out.
    std::shared_ptr<Lookup> lookup = nullptr;
  };

  struct Body : BodyForm {
    Shell *shell;
    /// How to make it: from a state's own body, by way of `parent`.
    const Sequence *anchor;
    uint32_t position;
    const Body *parent = nullptr;
    uint32_t action = 0;
    int worker = Scheduler::anyWorker;
    /// By action. Empty until one is asked for.
    std::vector<Move> moves = {};
  };

  /// With `takesAllActions`, asking for one action on a body asks for the others too.
  CoordinatorMoveTable(SearchContext &search, std::vector<uint64_t> features, bool takesAllActions);

  bool isLocal(size_t action) const { return local[action]; }
  /// The bodies of the state that `steps` lead to.
  std::vector<Body *> adopt(Sequence steps, Parts parts);
  /// What the action makes of each body. Empty if that takes the whole module to tell.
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
  /// By key: the same body in each shell that it has been seen in.
  std::unordered_map<Hash, std::vector<std::unique_ptr<Body>>> bodiesWith;
  size_t bytes = 0;
};

} // namespace phasewalk
