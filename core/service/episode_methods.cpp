#include "core/observations/observations.h"
#include "core/rewards/rewards.h"
#include "core/service/methods.h"
#include "core/spaces/space_json.h"
#include "core/state/export.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace phasewalk::methods {
namespace {

Error addOutput(Call &call, Program &program, const TransitRequest &request,
                Transition &transition) {
  for (auto [index, step] : enumerate(transition.steps)) {
    if (!mayPrint(step, program.userPasses()))
      continue;
    if (request.episode.length > 0 && !request.history)
      return unmet(NeedsSteps{});
    Sequence before = request.history.value_or(Sequence());
    append_range(before, ArrayRef(transition.steps).take_front(index));
    TRY_SET(StepOutput watched,
            phasewalk::watchOutput(program, before, step, call.service.takePrinted));
    transition.output = transition.output.value_or("") + watched.output;
  }
  return Error::success();
}

} // namespace

Expected<Transition> step(Call &call, TransitRequest &request) {
  TRY_SET(Program * program, call.program());
  TRY_SET(Transition transition,
          Environment(*program, call.service.assets, request.wrappers)
              .step(request.episode, {request.actions, request.observations, request.rewards},
                    request.history));
  TRY(addOutput(call, *program, request, transition));
  return transition;
}

Expected<Transition> fail(Call &call, TransitRequest &request) {
  TRY_SET(Program * program, call.program());
  return Environment(*program, call.service.assets, request.wrappers)
      .fail(request.episode, {request.actions, request.observations, request.rewards});
}

Expected<Wrapping> wrap(Call &, WrapRequest &request) {
  std::vector<Wrapper> wrappers;
  if (request.actions) {
    TRY_SET(Sequence flags, parseActionSet(*request.actions));
    if (flags.empty())
      return inputError("The list of actions is empty.");
    wrappers.push_back({.kind = Wrapper::ConstrainedCommandline, .flags = flags});
  }
  if (std::optional<double> limit = request.timeLimit) {
    if (*limit < 1 || *limit > 0x1p53 || *limit != std::trunc(*limit))
      return inputError("The time limit is a whole number of steps, at least 1.");
    wrappers.push_back({Wrapper::TimeLimit, static_cast<uint64_t>(*limit)});
  }
  if (request.terminalAction.value_or(false))
    wrappers.push_back({Wrapper::CommandlineWithTerminalAction});
  return Wrapping{wrappers, {phasewalk::describeSpace(ActionSpace(wrappers).describe())}};
}

Expected<Episode> configure(Call &, ConfigureRequest &request) {
  Episode episode = request.episode.value_or(Episode());
  episode.observationSpace = request.observationSpace;
  if (request.observationSpace && !request.observationIsDerived.value_or(false)) {
    TRY_SET(const Observation *observation, findObservation(*request.observationSpace));
    episode.observationSpace = std::string(observation->name);
  }
  std::optional<std::string> rewardSpace = request.rewardSpace;
  if (rewardSpace && !request.rewardIsDerived.value_or(false)) {
    TRY_SET(const Reward *reward, findReward(*rewardSpace));
    rewardSpace = reward->name;
  }
  episode.selectReward(rewardSpace);
  return episode;
}

Expected<std::optional<std::string>> caveat(Call &call, CaveatRequest &request) {
  TRY_SET(Program * program, call.program());
  return Environment(*program, call.service.assets).caveat(request.rewardSpace);
}

Expected<std::string> commandline(Call &, StepsRequest &request) {
  return compilerGymCommand(request.steps);
}

/// Gives a sentence if the two rewards differ.
Expected<std::optional<std::string>> checkReward(Call &, RewardClaim &claim) {
  if (areClose(claim.claimed, claim.earned))
    return std::nullopt;
  return formatv("The state claims a reward of {0}, but its replay earns {1}.",
                 format("%.8g", claim.claimed), format("%.8g", claim.earned))
      .str();
}

} // namespace phasewalk::methods
