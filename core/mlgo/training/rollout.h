// One compilation on behalf of a trainer. Any worker can run it, since it travels as a message.
#pragma once

#include "core/mlgo/policy.h"
#include "core/mlgo/runner.h"

namespace phasewalk::mlgo {

/// Forces the inliner's answer for a callee: in one caller, or in all if none is named.
struct Flip {
  std::string caller;
  std::string callee;
  int action = 0;
  MESSAGE_FIELDS(Flip, caller, callee, action)

  bool covers(const Decision &decision) const {
    return decision.callee == callee && (caller.empty() || decision.caller == caller);
  }
};

/// Moves each weight of a policy's head up or down by its step. Each key draws its own directions,
/// so one compilation of fifty functions tries fifty policies.
struct Noise {
  uint64_t seed = 0;
  std::vector<double> steps;
  MESSAGE_FIELDS(Noise, seed, steps)

  Floats forKey(llvm::StringRef key) const;
};

struct Rollout {
  /// The policy that is sent beside it decides. Otherwise the heuristic does, but for the flips.
  bool usesPolicy = false;
  Noise noise;
  std::vector<Flip> flips;
  std::vector<std::string> onlyKeys;
  MESSAGE_FIELDS(Rollout, usesPolicy, noise, flips, onlyKeys)
};

/// Gives the trace as text for `readRollout`. It holds the decisions only if no policy made them.
llvm::Expected<std::string> runRollout(const Problem &problem, Program &program,
                                       const Rollout &rollout, llvm::StringRef policy);
llvm::Expected<Trace> readRollout(llvm::StringRef text);

} // namespace phasewalk::mlgo
