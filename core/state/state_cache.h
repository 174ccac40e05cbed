// The states of one program that this instance has seen, and the steps between them.
//
// It is only a cache: a state is defined by its steps from the start, and whatever is evicted
// comes back by replay. One module is live at a time. A run of steps changes it in place, a step
// that was taken before runs no pass, a function pass skips the bodies that it has left alone
// before, and going elsewhere restores the nearest snapshot.
#pragma once

#include "core/module/digest.h"
#include "core/module/live_module.h"
#include "core/passes/optimizer.h"
#include "core/passes/sequence.h"
#include "core/spaces/datum.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringMap.h"

#include <functional>
#include <unordered_map>
#include <unordered_set>

namespace phasewalk {

/// Told of each piece of work that might abort or hang, before it starts.
using WorkListener = std::function<void(llvm::StringRef)>;

class State : public ModuleDigest {
  friend class StateCache;

  /// The step by which it was first reached, to replay when there is no snapshot.
  State *parent = nullptr;
  Step step;
  llvm::StringMap<State *> next;
  /// No earlier state of this cache has the same fingerprint.
  bool isNewCode = true;
  /// What replaying it would take, in ordinary steps, as of when it was reached.
  unsigned replayEffort = 0;

  std::optional<Snapshot> snapshot;
  llvm::StringMap<Datum> observations;
  size_t evictableBytes = 0;
  uint64_t lastUsed = 0;
};

class StateCache {
public:
  static constexpr size_t defaultBudget = size_t{64} << 20;

  static llvm::Expected<std::unique_ptr<StateCache>> open(std::string bitcode, LocalNames names,
                                                          WorkListener listener = {},
                                                          size_t budget = defaultBudget);

  Optimizer &passRunner() { return optimizer; }
  State &start() { return *startState; }
  const std::string &startBitcode() const { return startSnapshot.bitcode; }
  State *find(Hash key);

  llvm::Expected<State *> advance(State &from, const Step &step);
  llvm::Expected<State *> advance(State &from, llvm::ArrayRef<Step> steps);

  /// Valid until the next call that may change the live module.
  llvm::Expected<const llvm::Module *> moduleOf(State &state);
  /// A copy to do with as you like.
  llvm::Expected<LiveModule> copyOf(State &state);
  /// Says that steps will be taken from the state just reached, if its code is new.
  void expectReturn(State &state);

  /// What `compute` gives for the state, which is computed once under each name.
  llvm::Expected<Datum> remember(State &state, llvm::StringRef name,
                                 llvm::function_ref<llvm::Expected<Datum>()> compute);

  /// Runs a whole pipeline from the start in a new context, using nothing that is cached.
  llvm::Expected<LiveModule> replayAfresh(llvm::StringRef pipeline);

  /// Evicts down to the budget. Any state but the start may cease to exist.
  void trim();
  size_t memory() const { return evictableBytes + graphBytes; }
  /// How many passes have been run, replays included.
  uint64_t passesRun() const { return passCount; }

private:
  StateCache(Snapshot start, LiveModule module, LocalNames names, WorkListener listener,
             size_t budget);
  void startAfresh(const ModuleDigest &digest);
  llvm::Error makeLive(State &state);
  struct StepRecord {
    /// The bodies that a function pass ran on and claims to have left alone, by position.
    std::vector<size_t> untouched;
    bool skippedAny = false;
  };
  llvm::Expected<StepRecord> runStep(const State &from, const Step &step, bool maySkip);
  llvm::Expected<ModuleDigest> takeStep(State &from, const Step &step, bool maySkip);
  State &link(State &from, const Step &step, State &to);
  void saveLive();
  void charge(State &state, size_t bytes);

  Snapshot startSnapshot;
  LocalNames names;
  WorkListener listener;
  size_t budget;
  Optimizer optimizer;

  std::unordered_map<Hash, State> states;
  std::unordered_set<Hash> validFingerprints;
  /// The bodies, each with its shell and a step, that the step is known to leave alone.
  llvm::DenseSet<uint64_t> idlePairs;
  State *startState = nullptr;
  LiveModule live;
  /// The state that `live` is in, or null after a failure.
  State *liveState = nullptr;

  size_t evictableBytes = 0;
  size_t graphBytes = 0;
  uint64_t clock = 0;
  uint64_t passCount = 0;
};

} // namespace phasewalk
