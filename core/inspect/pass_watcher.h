// Running a step under LLVM's instrumentation, to be told of each pass that it really runs.
//
// The step runs whole. Running its passes one at a time would not be the same, since they share
// analyses and the inliner revisits functions.
#pragma once

#include "core/inspect/pass_trace.h"

#include "llvm/IR/ValueHandle.h"

namespace phasewalk {

class PassWatcher {
public:
  virtual ~PassWatcher() = default;
  llvm::Error watch(llvm::Module &module, const Step &step, const UserPasses *userPasses);

protected:
  /// The functions that a pass runs on, or none for the whole module. They are weak handles,
  /// because the pass may delete them.
  using Unit = llvm::SmallVector<llvm::WeakVH, 1>;

  /// `run` has the pass's name and what it runs on. Passes that only run others are left out.
  virtual void before(PassRun run, Unit unit) = 0;
  /// `added` holds the functions that have joined the unit, as when an argument is promoted.
  virtual void after(bool mayHaveChanged, const Unit &added) = 0;
  /// A walk over the module's functions begins, or one has ended and may have deleted dead ones.
  virtual void betweenWalks() {}
};

} // namespace phasewalk
