// Function passes on one function at a time, in a copy of one state's module.
//
// A module of ten functions that can each be in five forms has ten million states, but only fifty
// bodies. So a search that knows what each step makes of each body can tell what it makes of any of
// those states without running it (search/state_graph.h). This is where it finds that out.
#pragma once

#include "core/module/digest.h"
#include "core/module/live_module.h"
#include "core/passes/optimizer.h"
#include "core/passes/sequence.h"
#include "core/state/functions/frozen_body.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/IR/Attributes.h"

#include <unordered_map>

namespace llvm {
class GlobalObject;
} // namespace llvm

namespace phasewalk {

class Workbench {
public:
  /// One form of one function.
  class Body : public Digest {
    friend class Workbench;

    size_t position = 0;
    /// How it was first made, to make it again if it was not frozen.
    Body *parent = nullptr;
    Step step;
    std::optional<FrozenBody> frozen;
    llvm::StringMap<Body *> next;
  };

  Workbench(LiveModule module, const ModuleDigest &digest, Optimizer &optimizer);

  /// The body that the module came with, by its position among the definitions. Null if it cannot
  /// be worked on alone.
  Body *original(size_t position);
  /// What an action with a local pipeline makes of the body. Null if that is not the whole story:
  /// it failed, or changed something outside the body, such as by declaring an intrinsic.
  Body *advance(Body &from, const Step &step);
  /// Says that steps will be taken from the body just reached.
  void expectReturn(Body &body);
  /// Valid until the next call.
  const llvm::Function &functionOf(Body &body);

  size_t memory() const { return bytes; }

private:
  /// All that function passes are known to change in a global that is already there.
  struct Global {
    llvm::GlobalObject *object;
    llvm::MaybeAlign alignment;
    llvm::AttributeList attributes;
  };

  llvm::Function &makeLive(Body &body);
  void freezeLive(Body &body);
  bool shellHasChanged() const;
  void revertShell();
  Body &intern(const Digest &digest, size_t position, Body *parent, const Step &step);

  LiveModule module;
  Optimizer &optimizer;
  std::vector<Global> globals;
  size_t variableCount;
  size_t functionCount;
  uint32_t nameCounter;

  std::vector<llvm::Function *> definitions;
  std::vector<Body *> originals;
  /// The body that each definition has now.
  std::vector<Body *> live;
  Placeholders placeholders;
  std::unordered_map<Hash, Body> bodies;
  size_t bytes;
};

} // namespace phasewalk
