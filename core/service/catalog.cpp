// The core's tables as JSON. The API, the command line's help, the page and the reference read it.
#include "core/actions/actions.h"
#include "core/mlgo/problem.h"
#include "core/observations/autophase.h"
#include "core/observations/inst_count.h"
#include "core/observations/observations.h"
#include "core/search/algorithms.h"
#include "core/service/methods.h"
#include "core/spaces/space_json.h"
#include "core/support/limits.h"

using namespace llvm;

namespace phasewalk::methods {
namespace {

template <typename Rows, typename Describe>
json::Array describeAll(const Rows &rows, Describe describe) {
  return json::Array(map_range(rows, describe));
}

json::Value describeAction(const Action &action) {
  return json::Object{
      {"name", action.name},
      {"pipeline", action.pipeline},
      {"group", action.group},
      {"description", action.description},
      {"extra", action.isExtra()},
      {"unsteady", action.trait == Action::Unsteady},
      {"learned", action.trait == Action::Learned},
      {"changesMeaning", action.trait == Action::ChangesMeaning || action.trait == Action::Faulty}};
}

json::Value describeFeature(const Feature &feature) {
  return json::Object{{"name", feature.name}, {"description", feature.description}};
}

json::Value describeObservation(const Observation &observation) {
  return json::Object{
      {"name", observation.name},
      {"description", observation.description},
      {"space", describeSpace(observation.space)},
      {"deterministic", !(observation.traits & Observation::Nondeterministic)},
      {"platformDependent", (observation.traits & Observation::PlatformDependent) != 0}};
}

json::Value describeReward(const Reward &reward) {
  json::Object baselines;
  for (Baseline baseline : allBaselines)
    baselines[nameOf(baseline)] = (reward.cost->stem + nameOf(baseline)).str();
  return json::Object{{"name", reward.name},
                      {"description", reward.description},
                      {"cost", reward.cost->name},
                      {"unit", reward.cost->unit},
                      {"baselines", std::move(baselines)},
                      {"min", reward.range().min},
                      {"max", reward.range().max},
                      {"successThreshold", reward.successThreshold()},
                      {"deterministic", reward.cost->noise.empty()},
                      {"platformDependent", reward.cost->isPlatformDependent},
                      {"needsMinsize", reward.cost->needsMinsize}};
}

json::Value describeOption(const OptionSpec &option) {
  static constexpr StringLiteral kinds[] = {"integer", "real", "flag", "text"};
  return json::Object{{"name", option.name},
                      {"kind", kinds[option.kind]},
                      {"default", option.defaultValue},
                      {"description", option.description},
                      {"min", option.min},
                      {"max", option.max}};
}

json::Value describeAlgorithm(const AlgorithmSpec &algorithm) {
  return json::Object{{"name", algorithm.name},
                      {"command", algorithm.command},
                      {"description", algorithm.description},
                      {"defaultSeconds", algorithm.defaultSeconds},
                      {"options", describeAll(algorithm.options, describeOption)}};
}

/// CompilerGym's names for an observation space and a reward space together.
json::Array describePresets() {
  json::Array presets{
      json::Object{{"name", "llvm-v0"}, {"observationSpace", nullptr}, {"rewardSpace", nullptr}}};
  using Part = std::pair<StringRef, json::Value>;
  for (const auto &[prefix, observation] :
       {Part{"", nullptr}, Part{"autophase-", "Autophase"}, Part{"ir-", "Ir"}})
    for (const auto &[goal, reward] :
         {Part{"ic", "IrInstructionCountOz"}, Part{"codesize", "ObjectTextSizeOz"}})
      presets.push_back(json::Object{{"name", ("llvm-" + prefix + goal + "-v0").str()},
                                     {"observationSpace", observation},
                                     {"rewardSpace", reward}});
  return presets;
}

} // namespace

Expected<json::Value> catalog(Service::Call &) {
  return json::Object{{"actions", describeAll(allActions(), describeAction)},
                      {"observations", describeAll(allObservations(), describeObservation)},
                      {"rewards", describeAll(allRewards(), describeReward)},
                      {"defaultReward", defaultReward},
                      {"autophaseFeatures", describeAll(autophaseFeatures(), describeFeature)},
                      {"instCountFeatures", describeAll(instCountFeatures(), describeFeature)},
                      {"algorithms", describeAll(allAlgorithms(), describeAlgorithm)},
                      {"problems", describeAll(mlgo::allProblems(), mlgo::describeProblem)},
                      {"presets", describePresets()},
                      {"limits", json::Object{{"programBytes", limits::programBytes},
                                              {"sequenceSteps", limits::sequenceSteps}}}};
}

} // namespace phasewalk::methods
