// A workbench is a copy of one state's module, in which function passes are run on one function at
// a time. It swaps different bodies in and out of each function, and remembers what each step
// turned each body into.
//
// A module of ten functions that can each be in five forms has about ten million states, but only
// fifty bodies. So a search that knows what each step makes of each body can tell what it makes of
// any of those states without running it (search/graph/state_graph.h). The workbench is where a
// worker finds that out.
#pragma once

#include "core/module/digest.h"
#include "core/module/live_module.h"
#include "core/passes/optimizer.h"
#include "core/passes/sequence.h"
#include "core/state/functions/frozen_body.h"
#include "core/state/functions/intrinsic_shelf.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/IR/Attributes.h"

#include <deque>
#include <unordered_map>
#include <unordered_set>

namespace llvm {
class GlobalObject;
} // namespace llvm

namespace phasewalk {

class Workbench {
public:
  class Body;
  struct Move {
    /// Null if the step must be run on the whole module instead: it is not local, it failed, or it
    /// changed something outside the body, such as by adding a string.
    Body *to = nullptr;
    /// The intrinsics that it declared, in order.
    std::vector<ShellPart> declared = {};
  };

  /// One form of one function.
  class Body : public Digest {
    friend class Workbench;

    size_t position = 0;
    /// The body and the step that first led to it, so that it can be made again if it was not
    /// frozen.
    Body *parent = nullptr;
    Step step;
    std::optional<FrozenBody> frozen;
    llvm::StringMap<Move> next;
  };

  Workbench(LiveModule module, const ModuleDigest &digest, Optimizer &optimizer);

  /// The body that the module came with, by its position among the definitions. Null if it cannot
  /// be worked on alone.
  Body *original(size_t position);
  /// What a local step turns `from` into.
  const Move &advance(Body &from, const Step &step);
  /// A hint that more steps will be taken from the body just reached, so it is worth freezing now.
  void expectReturn(Body &body);
  /// Puts the body into its function and returns that. It is valid until the workbench is next
  /// used.
  const llvm::Function &functionOf(Body &body);

  /// Drops frozen bodies, the oldest first, to come within the budget. It still knows their moves,
  /// and makes them again if need be.
  void shrinkTo(size_t budget);
  size_t memory() const { return bytes; }

private:
  /// The properties of an existing global that function passes are known to change. They are saved
  /// so that such a change can be noticed and undone.
  struct Global {
    llvm::GlobalObject *object;
    llvm::MaybeAlign alignment;
    llvm::AttributeList attributes;
  };

  llvm::Function &makeLive(Body &body);
  void freezeLive(Body &body);
  /// New intrinsics do not count.
  bool shellHasChanged() const;
  void revertShell(llvm::Function &function);
  Body &intern(const Digest &digest, size_t position, Body *parent, const Step &step);

  LiveModule module;
  IntrinsicShelf intrinsics{*module};
  Optimizer &optimizer;
  std::vector<Global> globals;
  size_t variableCount;
  uint32_t nameCounter;

  std::vector<llvm::Function *> definitions;
  std::vector<Body *> originals;
  /// The body that is now in each defined function.
  std::vector<Body *> live;
  Placeholders placeholders;
  std::unordered_map<Hash, Body> bodies;
  /// Their fingerprints. Bodies that differ only in the order of uses need verifying only once.
  std::unordered_set<Hash> validCode;
  /// The frozen bodies that can be made again from their parents.
  std::deque<Body *> evictable;
  size_t bytes;
};

} // namespace phasewalk
