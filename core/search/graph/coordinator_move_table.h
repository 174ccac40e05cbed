// The coordinator's table of what each function pass turns each function body into, as far as one
// search has found out. An entry is called a move. A missing move is asked of a worker, which finds
// it out on a Workbench (state/functions/workbench.h).
//
//   f0 --sroa--> f1 is known, and so is g0 --sroa--> g0.
//   So `sroa` takes the state {f0, g0} to {f1, g0}, and no pass has to run.
//
// A body has a meaning only within a shell: the globals and declarations around it. A move may
// declare intrinsics, and otherwise leaves the shell unchanged. It holds in any shell that contains
// the one in which it was found: the body cannot refer to what was added, and the pass did not need
// it. The intrinsics are then declared only if that shell lacks them.
#pragma once

#include "core/search/graph/shell_table.h"
#include "core/search/jobs/body_jobs.h"
#include "core/search/runtime/search_context.h"

#include <set>

namespace phasewalk {

class CoordinatorMoveTable {
  struct Lookup;

public:
  struct Body;
  struct Move {
    Body *to = nullptr;
    /// The intrinsics that it declares. Null if there are none, as for most.
    const std::vector<ShellPart> *declared = nullptr;
    /// Set if the action cannot be run on this body alone, and must be run on the whole module.
    bool needsModule = false;
    /// Set while a worker is finding out the move.
    std::shared_ptr<Lookup> lookup = nullptr;
  };

  struct Body : BodyForm {
    /// The shell of its anchor. That of a state which has this body may declare more intrinsics.
    Shell *shell;
    /// How a worker can make this body: run the steps of `anchor`, take the function at `position`,
    /// and apply the `action` of each body on the chain of parents, the oldest first.
    const Sequence *anchor;
    uint32_t position;
    const Body *parent = nullptr;
    uint32_t action = 0;
    /// The worker that is likely to have it.
    int worker = 0;
    /// Indexed by action. Empty until a move from this body is asked for.
    std::vector<Move> moves = {};
  };

  /// A state, taken apart. It has no bodies if it has to be worked on whole.
  struct Pieces {
    Shell *shell = nullptr;
    std::vector<Body *> bodies = {};

    explicit operator bool() const { return !bodies.empty(); }
    bool operator==(const Pieces &) const = default;
  };

  /// With `takesAllActions`, a job that asks for one action on a body asks for later actions too.
  /// That suits a search that will try them all.
  CoordinatorMoveTable(SearchContext &search, std::vector<uint64_t> features, bool takesAllActions);

  bool isLocal(size_t action) const { return local[action]; }
  /// Enters the state that `steps` lead to. `parts` is that state as a worker took it apart.
  Pieces adopt(Sequence steps, Parts parts);
  /// What the action makes of the state. Nothing, if it must be run on the whole module.
  Task<Pieces> step(Pieces state, size_t action, bool willExpand);
  size_t memory() const { return bytes + shells.memory(); }

private:
  /// One job. It is filled with questions, and then submitted.
  struct Lookup {
    std::vector<BodyQuestion> questions;
    /// The instructions that passes will run on.
    size_t work = 0;
    /// The body and the action of each result. Emptied once the reply has been read.
    std::vector<std::pair<Body *, size_t>> asked;
    Ticket ticket;
  };

  Body *intern(Body body);
  Body *internMade(Body &from, size_t action, BodyForm form, int worker);
  Move &moveOf(Body &body, size_t action);
  const Move *borrowMove(Body &body, size_t action);
  void addQuestion(const std::shared_ptr<Lookup> &lookup, Body &body, size_t action);
  void lookUpMissing(llvm::ArrayRef<Body *> bodies, size_t action, bool willExpand);
  void absorb(Lookup &lookup, const JobReply &reply);

  SearchContext &search;
  std::vector<uint64_t> features;
  bool takesAllActions;
  std::vector<bool> local;
  std::deque<Sequence> anchors;
  ShellTable shells;
  std::set<std::vector<ShellPart>> declarationLists;
  /// By a body's key, that body in each shell in which it has been seen.
  std::unordered_map<Hash, std::vector<std::unique_ptr<Body>>> bodiesWith;
  size_t bytes = 0;
};

} // namespace phasewalk
