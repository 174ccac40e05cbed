#include "core/mlgo/rollout.h"

#include "core/support/error.h"
#include "core/support/hash.h"
#include "core/support/random.h"

#include "llvm/Support/Base64.h"

using namespace llvm;

namespace phasewalk::mlgo {

Floats Noise::forKey(StringRef key) const {
  Random random(seed ^ Hash::of(key).low);
  Floats noise;
  for (double step : steps)
    noise.push_back(static_cast<float>(random.chance(0.5) ? step : -step));
  return noise;
}

// These two are found by their arguments' namespace, from within LLVM's templates.
// NOLINTBEGIN(misc-use-internal-linkage,misc-use-anonymous-namespace)
static bool fromJSON(const json::Value &value, Flip &flip, json::Path path) {
  json::ObjectMapper in(value, path);
  return in && in.map("caller", flip.caller) && in.map("callee", flip.callee) &&
         in.map("action", flip.action);
}

static bool fromJSON(const json::Value &value, Decision &decision, json::Path path) {
  json::ObjectMapper in(value, path);
  std::string rows;
  std::vector<char> bytes;
  if (!in || !in.map("key", decision.key) || !in.map("legal", decision.legal) ||
      !in.map("heuristic", decision.heuristic) || !in.map("action", decision.action) ||
      !in.map("caller", decision.caller) || !in.map("callee", decision.callee) ||
      !in.map("isDiscardable", decision.isDiscardable) || !in.map("context", decision.context) ||
      !in.map("rows", rows) || errorToBool(decodeBase64(rows, bytes)))
    return false;
  decision.rows = Tensor{DType::Float32, {}, {bytes.begin(), bytes.end()}}.elements();
  return true;
}
// NOLINTEND(misc-use-internal-linkage,misc-use-anonymous-namespace)

json::Value toJSON(const Rollout &rollout) {
  json::Array flips;
  for (const Flip &flip : rollout.flips)
    flips.push_back(
        json::Object{{"caller", flip.caller}, {"callee", flip.callee}, {"action", flip.action}});
  return json::Object{{"usesPolicy", rollout.usesPolicy},
                      {"seed", rollout.noise.seed},
                      {"steps", rollout.noise.steps},
                      {"flips", std::move(flips)},
                      {"onlyKeys", rollout.onlyKeys}};
}

bool fromJSON(const json::Value &value, Rollout &rollout, json::Path path) {
  json::ObjectMapper in(value, path);
  return in && in.map("usesPolicy", rollout.usesPolicy) && in.map("seed", rollout.noise.seed) &&
         in.map("steps", rollout.noise.steps) && in.map("flips", rollout.flips) &&
         in.map("onlyKeys", rollout.onlyKeys);
}

Expected<json::Value> runRollout(const Problem &problem, Program &program, const Rollout &rollout,
                                 StringRef policyText) {
  std::optional<Policy> policy;
  if (rollout.usesPolicy) {
    TRY_SET(policy, Policy::read(policyText, problem));
  }
  const Floats centre = policy ? policy->head : Floats();
  std::optional<std::string> key;
  auto choose = [&](const Decision &decision) {
    if (!policy) {
      auto flip = find_if(rollout.flips, [&](const Flip &flip) { return flip.covers(decision); });
      return flip == rollout.flips.end() ? decision.heuristic : flip->action;
    }
    if (std::exchange(key, decision.key) != decision.key)
      for (auto [weight, usual, noise] : zip(policy->head, centre, rollout.noise.forKey(*key)))
        weight = usual + noise;
    return policy->choose(decision);
  };
  TRY_SET(Trace trace, runEpisode(problem, program,
                                  {.choose = choose, .compile = {.onlyKeys = rollout.onlyKeys}}));

  json::Array decisions;
  if (!policy)
    for (const Decision &decision : trace.decisions)
      // The rows go as bytes because JSON has no NaN.
      decisions.push_back(
          json::Object{{"key", decision.key},
                       {"legal", decision.legal},
                       {"heuristic", decision.heuristic},
                       {"action", decision.action},
                       {"caller", decision.caller},
                       {"callee", decision.callee},
                       {"isDiscardable", decision.isDiscardable},
                       {"context", decision.context},
                       {"rows", encodeBase64(Tensor::of(DType::Float32, decision.rows).bytes)}});
  return json::Object{{"costs", objectOf(trace.costs)},
                      {"functionSizes", objectOf(trace.functionSizes)},
                      {"decisions", std::move(decisions)}};
}

bool fromJSON(const json::Value &value, Trace &trace, json::Path path) {
  json::ObjectMapper in(value, path);
  return in && in.map("costs", trace.costs) && in.map("functionSizes", trace.functionSizes) &&
         in.map("decisions", trace.decisions);
}

} // namespace phasewalk::mlgo
