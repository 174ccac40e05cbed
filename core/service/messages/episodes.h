// The messages of an environment. The engine holds the episode, and sends it with each call.
#pragma once

#include "core/env/episode.h"
#include "core/service/messages/spaces.h"

namespace phasewalk {

/// The options of `make` that ask for wrappers.
struct WrapRequest {
  std::optional<std::string> actions;
  std::optional<double> timeLimit;
  std::optional<bool> terminalAction;
  MESSAGE_FIELDS(WrapRequest, actions, timeLimit, terminalAction)
};

struct Wrapping {
  std::vector<Wrapper> wrappers;
  /// The action space under those wrappers.
  Document<"CommandlineSpace"> actionSpace;
  MESSAGE_FIELDS(Wrapping, wrappers, actionSpace)
};

/// Selects the spaces of an episode, or of a new one.
struct ConfigureRequest {
  std::optional<Episode> episode;
  Nullable<std::string> observationSpace;
  Nullable<std::string> rewardSpace;
  /// The user's code computes a derived space, so the core only keeps its name.
  std::optional<bool> observationIsDerived;
  std::optional<bool> rewardIsDerived;
  MESSAGE_FIELDS(ConfigureRequest, episode, observationSpace, rewardSpace, observationIsDerived,
                 rewardIsDerived)
};

struct TransitRequest {
  Episode episode;
  std::vector<Wrapper> wrappers;
  std::vector<Choice> actions;
  /// Without a list, the episode's selected space is used, if it has one.
  std::optional<std::vector<std::string>> observations;
  std::optional<std::vector<std::string>> rewards;
  /// The steps taken so far. They are sent only after the worker has said that it needs them.
  std::optional<Sequence> history;
  MESSAGE_FIELDS(TransitRequest, episode, wrappers, actions, observations, rewards, history)
};

struct CaveatRequest {
  std::string rewardSpace;
  MESSAGE_FIELDS(CaveatRequest, rewardSpace)
};

struct StepsRequest {
  Sequence steps;
  MESSAGE_FIELDS(StepsRequest, steps)
};

/// The reward that a saved state claims, and the reward that its replay has earned.
struct RewardClaim {
  double claimed = 0;
  double earned = 0;
  MESSAGE_FIELDS(RewardClaim, claimed, earned)
};

} // namespace phasewalk
