#include "core/env/episode.h"

#include "core/observations/observations.h"
#include "core/rewards/rewards.h"
#include "core/support/error.h"
#include "core/support/invariant.h"
#include "core/support/limits.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace phasewalk {
namespace {

std::vector<std::string> namesOr(const std::optional<std::vector<std::string>> &listed,
                                 const std::optional<std::string> &selected) {
  if (listed)
    return *listed;
  return selected ? std::vector{*selected} : std::vector<std::string>{};
}

/// The reward's cost at the start, and at its baseline.
Expected<std::pair<double, double>> referenceCosts(const Reward &reward, const Subject &subject) {
  TRY_SET(double startCost, measureCost(*reward.cost, subject.atStart()));
  TRY_SET(Datum baselineCost, measureBaseline(*reward.cost, reward.baseline, subject));
  return std::pair{startCost, baselineCost.as<Number>()->value};
}

/// The reward since its space was last computed.
Expected<double> collectReward(const Reward &reward, const Subject &subject, Episode &episode) {
  TRY_SET(double current, measureCost(*reward.cost, subject));
  TRY_SET(auto costs, referenceCosts(reward, subject));
  auto [startCost, baselineCost] = costs;

  double &previous = episode.previousCosts.try_emplace(reward.name, startCost).first->second;
  return (std::exchange(previous, current) - current) / reward.denominator(startCost, baselineCost);
}

} // namespace

void Episode::selectReward(std::optional<std::string> name) {
  if (name != std::optional<std::string>(rewardSpace))
    reward = 0;
  rewardSpace = std::move(name);
}

Environment::Environment(Program &program, const Assets &assets, ArrayRef<Wrapper> wrappers)
    : program(program), assets(assets), wrappers(wrappers) {}

/// Checks the whole request before any pass runs, and records its steps.
Expected<Transition> Environment::begin(const Episode &episode, const StepRequest &request) const {
  for (StringRef name : namesOr(request.observations, episode.observationSpace))
    TRY(findObservation(name).takeError());
  for (StringRef name : namesOr(request.rewards, episode.rewardSpace))
    TRY(findReward(name).takeError());
  ActionSpace actionSpace(wrappers);
  TRY_SET(ActionSpace::Resolved resolved, actionSpace.resolve(request.actions));

  Transition transition;
  transition.episode = episode;
  transition.episode.length += resolved.steps.size();
  if (transition.episode.length > limits::sequenceSteps)
    return inputError("An episode may have " + Twine(limits::sequenceSteps) + " steps at most.");
  transition.steps = std::move(resolved.steps);
  for (const Step &step : transition.steps)
    transition.indices.push_back(actionSpace.indexOf(step));
  transition.terminal = resolved.terminal;
  return transition;
}

void Environment::applyWrappers(Transition &transition) const {
  bool choseTerminal = std::exchange(transition.terminal, false);
  for (const Wrapper &wrapper : wrappers) {
    if (wrapper.kind == Wrapper::TimeLimit && transition.episode.length >= wrapper.limit) {
      transition.truncated = !transition.done;
      transition.done = true;
    } else if (wrapper.kind == Wrapper::CommandlineWithTerminalAction && choseTerminal &&
               !transition.done) {
      transition.terminal = transition.done = true;
    }
  }
}

Expected<Transition> Environment::step(const Episode &episode, const StepRequest &request,
                                       std::optional<ArrayRef<Step>> history) const {
  if (episode.failed && request.actions.empty())
    return fail(episode, request);
  if (episode.failed)
    return inputError("The episode ended with a failed step. Undo it, or reset.");
  TRY_SET(Transition transition, begin(episode, request));

  StateCache &states = program.states();
  State *state = episode.length == 0 ? &states.start() : states.find(episode.state);
  if (!state) {
    if (!history)
      return unmet(NeedsSteps{});
    INVARIANT(history->size() == episode.length,
              "An episode's history has one entry for each step.");
    TRY_SET(state, states.advance(states.start(), *history));
  }
  for (const Step &step : transition.steps) {
    Hash before = state->fingerprint;
    TRY_SET(state, states.advance(*state, step));
    transition.changed |= state->fingerprint != before;
  }
  transition.episode.state = state->key;
  states.expectNextStep(*state);

  Subject subject{program, *state, assets};
  Sequence allSteps;
  if (history) {
    allSteps = history->vec();
    append_range(allSteps, transition.steps);
    subject.knownSteps = allSteps;
  }
  for (StringRef name : namesOr(request.observations, episode.observationSpace)) {
    TRY_SET(Datum value, subject.observe(name));
    transition.observations.push_back(std::move(value));
  }
  for (StringRef name : namesOr(request.rewards, episode.rewardSpace)) {
    const Reward &reward = *cantFail(findReward(name));
    TRY_SET(transition.rewards.emplace_back(), collectReward(reward, subject, transition.episode));
    if (!reward.cost->noise.empty()) {
      TRY_SET(Datum noise, subject.observe(reward.cost->noise));
      transition.rewardNoise = noise.as<Number>()->value;
    }
  }
  if (!request.rewards && episode.rewardSpace)
    transition.episode.reward += transition.rewards.front();
  applyWrappers(transition);
  return transition;
}

Expected<Transition> Environment::fail(const Episode &episode, const StepRequest &request) const {
  TRY_SET(Transition transition, begin(episode, request));
  for (StringRef name : namesOr(request.observations, episode.observationSpace)) {
    const Observation &observation = *cantFail(findObservation(name));
    Datum value = observation.space.zero();
    if (observation.computeDefault) {
      TRY_SET(value, observation.computeDefault({program, program.states().start(), assets}));
    }
    transition.observations.push_back(std::move(value));
  }
  // Taking back all that was earned makes the episode total 0.
  transition.rewards.assign(namesOr(request.rewards, episode.rewardSpace).size(),
                            0 - episode.reward);
  transition.episode.reward = 0;
  transition.episode.failed = transition.done = true;
  applyWrappers(transition);
  return transition;
}

Expected<std::optional<std::string>> Environment::caveat(StringRef rewardName) const {
  TRY_SET(const Reward *reward, findReward(rewardName));
  Subject start{program, program.states().start(), assets};
  TRY_SET(auto costs, referenceCosts(*reward, start));
  if (!reward->cost->noise.empty()) {
    TRY_SET(Datum noise, start.observe(reward->cost->noise));
    return formatv("{0} is measured, so it is noisy: the unoptimised program takes {1:F2} ms, give "
                   "or take {2:F2}. ExecutedInstructionCount is the same on every run.",
                   reward->name, 1000 * costs.first, 1000 * noise.as<Number>()->value)
        .str();
  }
  return reward->caveat(costs.first, costs.second);
}

} // namespace phasewalk
