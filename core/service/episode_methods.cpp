#include "core/env/episode.h"
#include "core/observations/observations.h"
#include "core/program/export.h"
#include "core/rewards/rewards.h"
#include "core/service/methods.h"
#include "core/spaces/space_json.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace phasewalk {

// These are found by llvm::json through their arguments' namespace.
// NOLINTBEGIN(misc-use-internal-linkage)

json::Value toJSON(const Episode &episode) {
  json::Object previousCosts;
  for (const auto &[name, cost] : episode.previousCosts)
    previousCosts[name] = cost;
  return json::Object{{"state", episode.state},
                      {"length", episode.length},
                      {"observationSpace", episode.observationSpace},
                      {"rewardSpace", episode.rewardSpace},
                      {"reward", episode.reward},
                      {"previousCosts", std::move(previousCosts)},
                      {"failed", episode.failed}};
}

bool fromJSON(const json::Value &value, Episode &episode, json::Path path) {
  json::ObjectMapper in(value, path);
  return in && in.map("state", episode.state) && in.map("length", episode.length) &&
         in.map("observationSpace", episode.observationSpace) &&
         in.map("rewardSpace", episode.rewardSpace) && in.map("reward", episode.reward) &&
         in.map("previousCosts", episode.previousCosts) && in.map("failed", episode.failed);
}

/// {"timeLimit": n}, {"constrained": steps} or {"terminalAction": true}.
bool fromJSON(const json::Value &value, Wrapper &wrapper, json::Path path) {
  json::ObjectMapper in(value, path);
  std::optional<uint64_t> limit;
  std::optional<Sequence> flags;
  if (!in || !in.map("timeLimit", limit) || !in.map("constrained", flags))
    return false;
  wrapper = limit   ? Wrapper{Wrapper::TimeLimit, *limit}
            : flags ? Wrapper{Wrapper::ConstrainedCommandline, 0, *flags}
                    : Wrapper{Wrapper::CommandlineWithTerminalAction};
  return true;
}

// NOLINTEND(misc-use-internal-linkage)

namespace methods {
namespace {

Expected<std::vector<Choice>> readChoices(const json::Value &request) {
  std::vector<Choice> choices;
  const json::Array *actions = request.getAsObject()->getArray("actions");
  for (const json::Value &action : actions ? *actions : json::Array()) {
    if (std::optional<StringRef> text = action.getAsString())
      choices.emplace_back(text->str());
    else if (std::optional<int64_t> index = action.getAsInteger())
      choices.emplace_back(*index);
    else
      return inputError("An action is a name or a whole number.");
  }
  return choices;
}

Expected<json::Value> transit(Service::Call &call, bool hasFailed) {
  Fields in(call.request);
  auto episode = in.get<Episode>("episode");
  auto wrappers = in.get("wrappers", std::vector<Wrapper>());
  auto history = in.get<std::optional<Sequence>>("history");
  StepRequest request;
  request.observations = in.get<std::optional<std::vector<std::string>>>("observations");
  request.rewards = in.get<std::optional<std::vector<std::string>>>("rewards");
  TRY(in.check());
  TRY_SET(request.actions, readChoices(call.request));
  TRY_SET(Program * program, call.program());

  Environment environment(*program, call.service.assets, wrappers);
  TRY_SET(Transition transition, hasFailed ? environment.fail(episode, request)
                                           : environment.step(episode, request, history));
  json::Array observations;
  for (Datum &value : transition.observations)
    observations.push_back(encodeDatum(std::move(value), call.output));
  return json::Object{{"episode", transition.episode},
                      {"steps", transition.steps},
                      {"observations", std::move(observations)},
                      {"rewards", transition.rewards},
                      {"rewardNoise", transition.rewardNoise},
                      {"changed", transition.changed},
                      {"done", transition.done},
                      {"truncated", transition.truncated},
                      {"terminal", transition.terminal},
                      {"indices", transition.indices}};
}

} // namespace

Expected<json::Value> step(Service::Call &call) { return transit(call, /*hasFailed=*/false); }
Expected<json::Value> fail(Service::Call &call) { return transit(call, /*hasFailed=*/true); }

/// The wrappers that the options of `make` ask for, and the action space under them.
Expected<json::Value> wrap(Service::Call &call) {
  Fields in(call.request);
  auto actions = in.get<std::optional<std::string>>("actions");
  auto timeLimit = in.get<std::optional<double>>("timeLimit");
  bool terminalAction = in.get("terminalAction", false);
  TRY(in.check());

  json::Array encoded;
  if (actions) {
    TRY_SET(Sequence flags, parseActionSet(*actions));
    if (flags.empty())
      return inputError("The list of actions is empty.");
    encoded.push_back(json::Object{{"constrained", flags}});
  }
  if (timeLimit) {
    if (*timeLimit < 1 || *timeLimit > 0x1p53 || *timeLimit != std::trunc(*timeLimit))
      return inputError("The time limit is a whole number of steps, at least 1.");
    encoded.push_back(json::Object{{"timeLimit", static_cast<uint64_t>(*timeLimit)}});
  }
  if (terminalAction)
    encoded.push_back(json::Object{{"terminalAction", true}});

  json::Value result = json::Object{{"wrappers", std::move(encoded)}};
  ActionSpace actionSpace(Fields(result).get<std::vector<Wrapper>>("wrappers"));
  result.getAsObject()->try_emplace("actionSpace", describeSpace(actionSpace.describe()));
  return result;
}

/// Selects an episode's spaces, or a new episode's. Those that the user derives are only names
/// here.
Expected<json::Value> configure(Service::Call &call) {
  Fields in(call.request);
  auto episode = in.get("episode", Episode());
  bool observationIsDerived = in.get("observationIsDerived", false);
  bool rewardIsDerived = in.get("rewardIsDerived", false);
  auto observationSpace = in.get<std::optional<std::string>>("observationSpace");
  auto rewardSpace = in.get<std::optional<std::string>>("rewardSpace");
  TRY(in.check());

  if (observationSpace && !observationIsDerived) {
    TRY_SET(const Observation *observation, findObservation(*observationSpace));
    observationSpace = observation->name;
  }
  if (rewardSpace && !rewardIsDerived) {
    TRY_SET(const Reward *reward, findReward(*rewardSpace));
    rewardSpace = reward->name;
  }
  episode.observationSpace = observationSpace;
  episode.selectReward(rewardSpace);
  return json::Object{{"episode", episode}};
}

Expected<json::Value> caveat(Service::Call &call) {
  Fields in(call.request);
  auto rewardSpace = in.get<std::string>("rewardSpace");
  TRY(in.check());
  TRY_SET(Program * program, call.program());
  return Environment(*program, call.service.assets).caveat(rewardSpace);
}

Expected<json::Value> commandline(Service::Call &call) {
  Fields in(call.request);
  auto steps = in.get<Sequence>("steps");
  TRY(in.check());
  return compilerGymCommand(steps);
}

/// Says so if a replay earned another reward than its state claims.
Expected<json::Value> checkReward(Service::Call &call) {
  Fields in(call.request);
  auto claimed = in.get<double>("claimed");
  auto earned = in.get<double>("earned");
  TRY(in.check());
  if (areClose(claimed, earned))
    return nullptr;
  return formatv("The state claims a reward of {0}, but its replay earns {1}.",
                 format("%.8g", claimed), format("%.8g", earned))
      .str();
}

} // namespace methods
} // namespace phasewalk
