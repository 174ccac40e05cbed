// Episodes: stepping, observing and rewarding.
//
// An episode is a small value, and a step makes a new one from it. So reset is `Episode{}`, a fork
// is a copy, undo is going back to the value before, and whoever holds the value loses nothing when
// a worker dies.
#pragma once

#include "core/env/action_space.h"
#include "core/state/subject.h"

#include <map>

namespace phasewalk {

struct Episode {
  /// The key of its state, once a step has been taken. With the steps taken, which the holder
  /// keeps, any instance can go on.
  Hash state;
  /// The number of steps taken.
  uint64_t length = 0;
  Nullable<std::string> observationSpace;
  Nullable<std::string> rewardSpace;
  /// The sum of the selected space's rewards.
  double reward = 0;
  /// Each reward space's cost when it was last computed. One that is missing is the start's.
  std::map<std::string, double> previousCosts;
  /// A step has failed, so there is no state to go on from.
  bool failed = false;
  MESSAGE_FIELDS(Episode, state, length, observationSpace, rewardSpace, reward, previousCosts,
                 failed)

  /// Choosing another space starts the sum again.
  void selectReward(std::optional<std::string> name);
};

struct StepRequest {
  std::vector<Choice> actions;
  /// Without a list, the episode's selected space, if it has one.
  std::optional<std::vector<std::string>> observations = std::nullopt;
  std::optional<std::vector<std::string>> rewards = std::nullopt;
};

struct Transition {
  Episode episode;
  /// What the actions meant, to be recorded by the holder.
  Sequence steps;
  /// Each step's index in the action space, if it has one.
  std::vector<std::optional<size_t>> indices;
  std::vector<Datum> observations;
  std::vector<double> rewards;
  /// With a reward that is a measured time: how far, in seconds, this state's may be off.
  Nullable<double> rewardNoise;
  bool changed = false;
  bool done = false;
  /// Set once the time limit is reached: whether that alone ended the episode.
  Nullable<bool> truncated;
  bool terminal = false;
  /// What the steps printed, if any of them is one that prints.
  std::optional<std::string> output;
  MESSAGE_FIELDS(Transition, episode, steps, indices, observations, rewards, rewardNoise, changed,
                 done, truncated, terminal, output)
};

/// The rules of episodes on one program. It holds no state of its own.
class Environment {
public:
  Environment(Program &program, const Assets &assets, llvm::ArrayRef<Wrapper> wrappers = {});

  /// Takes any number of actions, then observes once. `history` is the steps taken so far. It is
  /// needed only if this instance has not seen the state, and then its absence is NeedsSteps.
  llvm::Expected<Transition> step(const Episode &episode, const StepRequest &request,
                                  std::optional<llvm::ArrayRef<Step>> history = std::nullopt) const;

  /// What `step` gives in place of its result when a pass aborts, hangs or leaves invalid IR.
  llvm::Expected<Transition> fail(const Episode &episode, const StepRequest &request) const;

  /// Says so if the reward's baseline gains nothing on this program.
  llvm::Expected<std::optional<std::string>> caveat(llvm::StringRef rewardName) const;

private:
  llvm::Expected<Transition> begin(const Episode &episode, const StepRequest &request) const;
  void applyWrappers(Transition &transition) const;

  Program &program;
  const Assets &assets;
  llvm::ArrayRef<Wrapper> wrappers;
};

} // namespace phasewalk
