#include "core/mlgo/training/rollout.h"

#include "core/support/error.h"
#include "core/support/hash.h"
#include "core/support/message_json.h"
#include "core/support/random.h"

using namespace llvm;

namespace phasewalk::mlgo {
namespace {

/// The parts of a Decision that a trainer needs.
struct SentDecision {
  std::string key;
  std::vector<int> legal;
  int heuristic = 0;
  int action = 0;
  /// In float32, as bytes, because JSON has no NaN.
  Bytes rows;
  std::vector<double> context;
  std::string caller;
  std::string callee;
  bool isDiscardable = false;
  MESSAGE_FIELDS(SentDecision, key, legal, heuristic, action, rows, context, caller, callee,
                 isDiscardable)
};

struct SentTrace {
  Costs costs;
  Costs functionSizes;
  std::vector<SentDecision> decisions;
  MESSAGE_FIELDS(SentTrace, costs, functionSizes, decisions)
};

} // namespace

Floats Noise::forKey(StringRef key) const {
  Random random(seed ^ Hash::of(key).low);
  Floats noise;
  for (double step : steps)
    noise.push_back(static_cast<float>(random.chance(0.5) ? step : -step));
  return noise;
}

Expected<std::string> runRollout(const Problem &problem, Program &program, const Rollout &rollout,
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
  auto watch = [](size_t, Decision &, const Details &details) {
    if (details.makeTrial)
      details.makeTrial();
  };
  TRY_SET(Trace trace,
          runEpisode(problem, program, {{}, choose, watch, {.onlyKeys = rollout.onlyKeys}}));

  SentTrace sent{trace.costs, trace.functionSizes, {}};
  if (!policy)
    for (const Decision &each : trace.decisions)
      sent.decisions.push_back({each.key,
                                each.legal,
                                each.heuristic,
                                each.action,
                                {Tensor::of(DType::Float32, each.rows).bytes},
                                each.context,
                                each.caller,
                                each.callee,
                                each.isDiscardable});
  return encode(sent);
}

Expected<Trace> readRollout(StringRef text) {
  TRY_SET(SentTrace sent, decodeText<SentTrace>(text));
  Trace trace{{.costs = sent.costs, .functionSizes = sent.functionSizes}, {}};
  for (const SentDecision &each : sent.decisions)
    trace.decisions.push_back({.key = each.key,
                               .legal = each.legal,
                               .heuristic = each.heuristic,
                               .action = each.action,
                               .rows = Tensor{DType::Float32, {}, each.rows.data}.elements(),
                               .context = each.context,
                               .caller = each.caller,
                               .callee = each.callee,
                               .isDiscardable = each.isDiscardable});
  return trace;
}

} // namespace phasewalk::mlgo
