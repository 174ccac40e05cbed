// One compilation on behalf of a trainer. Any worker can run it, since it travels as JSON.
#pragma once

#include "core/mlgo/policy.h"
#include "core/mlgo/runner.h"

namespace phasewalk::mlgo {

/// Forces the inliner's answer for a callee: in one caller, or in all if none is named.
struct Flip {
  std::string caller;
  std::string callee;
  int action = 0;

  bool covers(const Decision &decision) const {
    return decision.callee == callee && (caller.empty() || decision.caller == caller);
  }
};

/// Moves each weight of a policy's head up or down by its step. Each key draws its own directions,
/// so one compilation of fifty functions tries fifty policies.
struct Noise {
  uint64_t seed = 0;
  std::vector<double> steps;

  Floats forKey(llvm::StringRef key) const;
};

struct Rollout {
  /// The policy that is sent beside it decides. Otherwise the heuristic does, but for the flips.
  bool usesPolicy = false;
  Noise noise;
  std::vector<Flip> flips;
  std::vector<std::string> onlyKeys;
};

llvm::json::Value toJSON(const Rollout &rollout);
bool fromJSON(const llvm::json::Value &value, Rollout &rollout, llvm::json::Path path);

/// Without a policy, the result also holds the decisions.
llvm::Expected<llvm::json::Value> runRollout(const Problem &problem, Program &program,
                                             const Rollout &rollout, llvm::StringRef policy);
bool fromJSON(const llvm::json::Value &value, Trace &trace, llvm::json::Path path);

} // namespace phasewalk::mlgo
