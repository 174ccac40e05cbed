#include "core/state/state_cache.h"

#include "core/module/structure_hasher.h"
#include "core/support/error.h"
#include "core/support/invariant.h"

#include "llvm/IR/Module.h"
#include "llvm/IR/Verifier.h"

#include <numeric>

using namespace llvm;

namespace phasewalk {
namespace {

/// Saving costs about as much as a step, so a run of steps saves only this often.
constexpr unsigned effortBetweenSnapshots = 8;

/// A step in LLVM's own syntax may be a whole pipeline, such as default<O3>, and a user's pass is
/// interpreted.
unsigned effortOf(const Step &step) {
  bool isSlow = step.kind() == Step::Kind::Pipeline || step.kind() == Step::Kind::UserPass;
  return isSlow ? effortBetweenSnapshots : 1;
}

constexpr size_t bytesPerEdge = 64;
constexpr size_t bytesPerIdlePair = 16;

uint64_t pairOf(const State &state, const Digest &body, const Step &step) {
  return Mixer(state.shell.low, body.key.high, body.key.low, step.text()).value();
}

/// Where local names are kept, a state's key is made from its path, so only its code is compared.
bool isInState(const Module &module, const State &state, LocalNames names) {
  ModuleDigest digest = digestModule(module);
  return names == LocalNames::Keep ? digest.fingerprint == state.fingerprint
                                   : digest.key == state.key;
}

} // namespace

Expected<std::unique_ptr<StateCache>> StateCache::open(std::string bitcode, LocalNames names,
                                                       WorkListener listener, size_t budget,
                                                       const UserPasses *userPasses) {
  Snapshot start{std::move(bitcode), {}};
  TRY_SET(LiveModule module, LiveModule::restore(start, names));
  return std::unique_ptr<StateCache>(new StateCache(std::move(start), std::move(module), names,
                                                    std::move(listener), budget, userPasses));
}

StateCache::StateCache(Snapshot start, LiveModule module, LocalNames names, WorkListener listener,
                       size_t budget, const UserPasses *userPasses)
    : startSnapshot(std::move(start)), names(names), listener(std::move(listener)), budget(budget),
      userPasses(userPasses), optimizer(module->getTargetTriple(), userPasses),
      live(std::move(module)) {
  startAfresh(digestModule(*live));
  liveState = startState;
}

void StateCache::startAfresh(const ModuleDigest &digest) {
  states.clear();
  idlePairs = {};
  validFingerprints = {digest.fingerprint};
  startState = &states[digest.key];
  static_cast<ModuleDigest &>(*startState) = digest;
  liveState = waitingState = nullptr;
  parkedStates.clear();
  evictableBytes = parkedBytes = 0;
  graphBytes = startSnapshot.bitcode.size();
}

void StateCache::announce(StringRef work) const {
  if (listener)
    listener(work);
}

State *StateCache::find(Hash key) {
  auto found = states.find(key);
  return found == states.end() ? nullptr : &found->second;
}

Expected<StateCache::StepRecord> StateCache::runStep(const State &from, const Step &step,
                                                     bool maySkip) {
  announce(step);
  ++passCount;
  liveState = nullptr;
  StepRecord record;
  if (step.isLocal()) {
    auto definitions = make_filter_range(*live, [](Function &f) { return !f.isDeclaration(); });
    for (auto [position, body, function] : zip(seq(from.bodies.size()), from.bodies, definitions)) {
      if (maySkip && idlePairs.contains(pairOf(from, body, step))) {
        record.skippedAny = true;
        continue;
      }
      TRY_SET(bool claimsChange, optimizer.run(function, step.functionPipeline()));
      if (!claimsChange)
        record.untouched.push_back(position);
    }
  } else {
    TRY(optimizer.take(*live, step));
  }
  live.settle();
  return record;
}

Expected<ModuleDigest> StateCache::takeStep(State &from, const Step &step, bool maySkip) {
  TRY(makeLive(from));
  TRY_SET(StepRecord record, runStep(from, step, maySkip));
  ModuleDigest digest = digestModule(*live);
  // The step changed the shell, so it might now have work to do in the bodies that were skipped.
  if (digest.shell != from.shell)
    return record.skippedAny ? takeStep(from, step, /*maySkip=*/false) : digest;
  // The digest does not see local names, which a pass may change without saying so.
  if (names == LocalNames::Discard)
    for (size_t position : record.untouched)
      if (digest.bodies[position].key == from.bodies[position].key &&
          idlePairs.insert(pairOf(from, from.bodies[position], step)).second)
        graphBytes += bytesPerIdlePair;
  return digest;
}

State &StateCache::link(State &from, const Step &step, State &to) {
  graphBytes += bytesPerEdge + step.text().size();
  return *(from.next[step] = &to);
}

/// The state is the start, or has a parked module or a snapshot.
Error StateCache::switchTo(State &state) {
  state.lastUsed = ++clock;
  if (liveState && liveState == waitingState && !liveState->parked) {
    liveState->parked = std::move(live);
    parkedStates.push_back(liveState);
    parkedBytes += estimateModuleBytes(liveState->instructions);
  }
  liveState = waitingState = nullptr;
  if (state.parked) {
    live = std::move(*state.parked);
    state.parked.reset();
    parkedStates.remove(&state);
    parkedBytes -= estimateModuleBytes(state.instructions);
  } else {
    TRY_SET(live, LiveModule::restore(state.snapshot ? *state.snapshot : startSnapshot, names));
  }
  liveState = &state;
  INVARIANT(isInState(*live, state, names),
            "A snapshot brings back the state that it was made of.");
  return Error::success();
}

void StateCache::dropOldestParked() {
  parkedBytes -= estimateModuleBytes(parkedStates.front()->instructions);
  parkedStates.front()->parked.reset();
  parkedStates.pop_front();
}

Error StateCache::makeLive(State &state) {
  state.lastUsed = ++clock;
  std::vector<State *> toReplay;
  State *base = &state;
  for (; base != liveState && base != startState && !base->snapshot && !base->parked;
       base = base->parent)
    toReplay.push_back(base);

  if (base != liveState)
    TRY(switchTo(*base));
  bool isSteady = true;
  for (State *next : reverse(toReplay)) {
    TRY(runStep(*next->parent, next->step, next->shell == next->parent->shell).takeError());
    liveState = next;
    isSteady &= next->step.action() && !next->step.has(Action::Unsteady);
    INVARIANT(!isSteady || isInState(*live, *next, names),
              "A replay reaches the state that the step first reached.");
    // A state that has been asked for twice will probably be asked for again, and so will its
    // parent.
    if (next == &state || next == state.parent || next->replayEffort >= effortBetweenSnapshots)
      saveLive();
  }
  return Error::success();
}

void StateCache::saveLive() {
  if (liveState->snapshot || liveState == startState)
    return;
  liveState->snapshot = live.save();
  charge(*liveState, liveState->snapshot->bitcode.size());
}

void StateCache::charge(State &state, size_t bytes) {
  state.evictableBytes += bytes;
  state.lastUsed = ++clock;
  evictableBytes += bytes;
}

Error StateCache::verifyLive(const State &from, const Step &step, const ModuleDigest &digest) {
  if (step.kind() == Step::Kind::Option)
    return Error::success();
  if (!step.isLocal() || digest.shell != from.shell)
    return verify(*live);
  // A function pass that left the shell alone can have broken only the bodies that it changed.
  auto definitions = make_filter_range(*live, [](Function &f) { return !f.isDeclaration(); });
  for (auto [before, after, function] : zip(from.bodies, digest.bodies, definitions))
    if (before.fingerprint != after.fingerprint && verifyFunction(function))
      return verify(*live);
  return Error::success();
}

Expected<State *> StateCache::advance(State &from, const Step &step) {
  if (State *known = from.next.lookup(step))
    return known;

  if (step.isLocal() && all_of(from.bodies, [&](const Digest &body) {
        return idlePairs.contains(pairOf(from, body, step));
      }))
    return &link(from, step, from);

  auto blameStep = [&](Error error) {
    return stepError(step.text() + " failed: " + toString(std::move(error)), step.text());
  };
  Expected<ModuleDigest> taken = takeStep(from, step, /*maySkip=*/true);
  if (!taken)
    return blameStep(taken.takeError());
  ModuleDigest &digest = *taken;
  bool isNewCode = !validFingerprints.contains(digest.fingerprint);
  if (isNewCode) {
    if (Error error = verifyLive(from, step, digest))
      return blameStep(std::move(error));
    validFingerprints.insert(digest.fingerprint);
  }
  // The digest ignores local names, so where they are kept a state is known by its path.
  if (names == LocalNames::Keep)
    digest.key = Hash::of(from.key.hex() + step.text());

  auto [entry, isNew] = states.try_emplace(digest.key);
  State &reached = entry->second;
  INVARIANT(isNew || reached.fingerprint == digest.fingerprint,
            "States with the same key have the same code.");
  liveState = &link(from, step, reached);
  if (isNew) {
    graphBytes += sizeof(State) + (3 * bytesPerEdge) + (digest.bodies.size() * sizeof(Digest));
    static_cast<ModuleDigest &>(reached) = std::move(digest);
    reached.parent = &from;
    reached.step = step;
    reached.isNewCode = isNewCode;
    reached.replayEffort = (from.snapshot ? 0 : from.replayEffort) + effortOf(step);
    if (reached.replayEffort >= effortBetweenSnapshots)
      saveLive();
  }
  return &reached;
}

Expected<State *> StateCache::advance(State &from, ArrayRef<Step> steps) {
  State *state = &from;
  for (const Step &step : steps) {
    TRY_SET(state, advance(*state, step));
  }
  return state;
}

Expected<const Module *> StateCache::moduleOf(State &state) {
  TRY(makeLive(state));
  return &*live;
}

Expected<LiveModule> StateCache::copyOf(State &state) {
  if (!state.snapshot && &state != startState) {
    TRY(makeLive(state));
    saveLive();
  }
  return LiveModule::restore(state.snapshot ? *state.snapshot : startSnapshot, names);
}

void StateCache::expectReturn(State &state) {
  if (&state == liveState && state.isNewCode)
    saveLive();
}

void StateCache::expectNextStep(State &state) {
  if (&state == liveState)
    waitingState = &state;
}

Expected<Datum> StateCache::remember(State &state, StringRef name,
                                     function_ref<Expected<Datum>()> compute) {
  state.lastUsed = ++clock;
  if (auto found = state.observations.find(name); found != state.observations.end())
    return found->second;
  announce(name);
  TRY_SET(Datum value, compute());
  charge(state, value.memory() + bytesPerEdge);
  state.observations.try_emplace(name, value);
  return value;
}

Expected<LiveModule> StateCache::replayAfresh(StringRef pipeline, ArrayRef<Step> steps) {
  announce("the exported line");
  TRY_SET(LiveModule module, LiveModule::restore(startSnapshot, names));
  Optimizer fresh(module->getTargetTriple(), userPasses);
  if (!pipeline.empty())
    TRY(fresh.run(*module, pipeline));
  for (const Step &step : steps) {
    TRY(fresh.take(*module, step));
    module.settle();
  }
  return module;
}

void StateCache::trim() {
  if (graphBytes - startSnapshot.bitcode.size() > budget / 2)
    startAfresh(ModuleDigest(*startState));
  while (parkedBytes > budget / 4)
    dropOldestParked();
  if (memory() <= budget)
    return;

  std::vector<State *> holders;
  for (auto &[key, state] : states)
    if (state.evictableBytes > 0)
      holders.push_back(&state);
  INVARIANT(evictableBytes ==
                std::transform_reduce(holders.begin(), holders.end(), size_t{0}, std::plus(),
                                      [](const State *state) { return state->evictableBytes; }),
            "The cache counts exactly the bytes that its states hold.");
  llvm::sort(holders, [](const State *a, const State *b) { return a->lastUsed < b->lastUsed; });
  // Going well under the budget keeps this scan rare.
  for (State *state : holders) {
    if (memory() <= budget / 4 * 3)
      break;
    state->snapshot.reset();
    state->observations = {};
    evictableBytes -= std::exchange(state->evictableBytes, 0);
  }
}

} // namespace phasewalk
