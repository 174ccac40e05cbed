// The states of one program that this instance has seen, and the steps between them.
//
// It is only a cache: a state is defined by its steps from the start, and whatever is evicted comes
// back by replaying them. One state at a time is live, which means that passes can run on its LLVM
// module. Five things keep steps cheap:
//
//   - Consecutive steps change the live module in place.
//   - A step that was taken from the same state before runs no pass.
//   - A function pass skips the bodies that it is known to leave unchanged.
//   - Going to another state restores the nearest snapshot on its path, and replays the rest.
//   - Episodes that take turns, as in a vector environment, each keep a module, which is parked
//     while another is live.
#pragma once

#include "core/module/digest.h"
#include "core/module/live_module.h"
#include "core/passes/optimizer.h"
#include "core/passes/sequence.h"
#include "core/spaces/datum.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringMap.h"

#include <functional>
#include <list>
#include <unordered_map>
#include <unordered_set>

namespace phasewalk {

/// Called with the name of each piece of work that might abort or hang, before that work starts.
using WorkListener = std::function<void(llvm::StringRef)>;

class State : public ModuleDigest {
  friend class StateCache;

  /// The state and the step from which it was first reached, to replay when there is no snapshot.
  State *parent = nullptr;
  Step step;
  llvm::StringMap<State *> next;
  /// No earlier state of this cache has the same fingerprint.
  bool isNewCode = true;
  /// The cost of replaying it from the nearest snapshot, in single passes, when it was first
  /// reached.
  unsigned replayEffort = 0;

  std::optional<Snapshot> snapshot;
  std::optional<LiveModule> parked;
  llvm::StringMap<Datum> observations;
  size_t evictableBytes = 0;
  uint64_t lastUsed = 0;
};

class StateCache {
public:
  static constexpr size_t defaultBudget = size_t{64} << 20;

  /// `userPasses` must outlive the cache.
  static llvm::Expected<std::unique_ptr<StateCache>> open(std::string bitcode, LocalNames names,
                                                          WorkListener listener = {},
                                                          size_t budget = defaultBudget,
                                                          const UserPasses *userPasses = nullptr);

  /// Tells the listener of work that is about to start.
  void announce(llvm::StringRef work) const;
  Optimizer &passRunner() { return optimizer; }
  State &start() { return *startState; }
  const std::string &startBitcode() const { return startSnapshot.bitcode; }
  State *find(Hash key);

  llvm::Expected<State *> advance(State &from, const Step &step);
  llvm::Expected<State *> advance(State &from, llvm::ArrayRef<Step> steps);

  /// Valid until the next call that may change the live module.
  llvm::Expected<const llvm::Module *> moduleOf(State &state);
  /// A separate copy of the state's module, which the caller may change.
  llvm::Expected<LiveModule> copyOf(State &state);
  /// A hint that more steps will be taken from the state just reached. If its code is new, a
  /// snapshot is saved now.
  void expectReturn(State &state);
  /// A hint that an episode waits in this state. If another state is made live before the episode's
  /// next step, this one's module is parked and not thrown away.
  void expectNextStep(State &state);

  /// Returns the value kept under `name` for this state, and calls `compute` if there is none.
  llvm::Expected<Datum> remember(State &state, llvm::StringRef name,
                                 llvm::function_ref<llvm::Expected<Datum>()> compute);

  /// Runs a whole pipeline from the start in a new context, using nothing that is cached.
  /// `steps` are taken after it.
  llvm::Expected<LiveModule> replayAfresh(llvm::StringRef pipeline,
                                          llvm::ArrayRef<Step> steps = {});

  /// Evicts until the cache is within its budget. This may invalidate every State pointer.
  void trim();
  size_t memory() const { return evictableBytes + graphBytes + parkedBytes; }
  /// How many passes have been run, replays included.
  uint64_t passesRun() const { return passCount; }

private:
  StateCache(Snapshot start, LiveModule module, LocalNames names, WorkListener listener,
             size_t budget, const UserPasses *userPasses);
  void startAfresh(const ModuleDigest &digest);
  llvm::Error makeLive(State &state);
  llvm::Error switchTo(State &state);
  void dropOldestParked();
  llvm::Error verifyLive(const State &from, const Step &step, const ModuleDigest &digest);
  struct StepRecord {
    /// The positions of the bodies that a function pass ran on and reported as unchanged.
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
  const UserPasses *userPasses;
  Optimizer optimizer;

  std::unordered_map<Hash, State> states;
  std::unordered_set<Hash> validFingerprints;
  /// Hashes of a shell, a body and a step, for each step that is known to leave that body
  /// unchanged.
  llvm::DenseSet<uint64_t> idlePairs;
  State *startState = nullptr;
  LiveModule live;
  /// The state that `live` is in, or null after a failure.
  State *liveState = nullptr;
  State *waitingState = nullptr;
  /// The oldest first.
  std::list<State *> parkedStates;
  size_t parkedBytes = 0;

  size_t evictableBytes = 0;
  size_t graphBytes = 0;
  uint64_t clock = 0;
  uint64_t passCount = 0;
};

} // namespace phasewalk
