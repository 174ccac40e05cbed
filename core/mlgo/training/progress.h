// What a trainer reports after each of its turns.
#pragma once

#include "core/support/message.h"

namespace phasewalk::mlgo {

enum class TrainingPhase : uint8_t { Tracing, Cloning, Probing, Evolving };
SPELLINGS(TrainingPhase, "tracing", "cloning", "probing", "evolving")

struct CloningEpoch {
  size_t epoch = 0;
  double loss = 0;
  /// The share of decisions on which the policy agrees with its teacher.
  double accuracy = 0;
  MESSAGE_FIELDS(CloningEpoch, epoch, loss, accuracy)
};

struct TrainingPoint {
  /// The cloned policy is 0. Each round of probing and each generation of evolution adds 1.
  int64_t generation = 0;
  /// The phase that made this policy.
  TrainingPhase phase = TrainingPhase::Cloning;
  double seconds = 0;
  /// The mean reward over the programs: 0.02 is 2% below the heuristic's cost.
  double reward = 0;
  /// The highest reward so far.
  double best = 0;
  MESSAGE_FIELDS(TrainingPoint, generation, phase, seconds, reward, best)
};

struct TrainedProgram {
  std::string name;
  size_t decisions = 0;
  double defaultCost = 0;
  /// Its cost under the best policy so far.
  double cost = 0;
  MESSAGE_FIELDS(TrainedProgram, name, decisions, defaultCost, cost)
};

struct TrainerReport {
  /// Probing is for inlining. It overrules the heuristic callee by callee, and learns from the
  /// sizes.
  TrainingPhase phase = TrainingPhase::Tracing;
  uint64_t compilations = 0;
  std::vector<CloningEpoch> cloning;
  std::vector<TrainingPoint> evolution;
  /// The programs that have decisions.
  std::vector<TrainedProgram> programs;
  /// The best policy so far, as the text of its file, which `resume` takes. It is null until
  /// cloning has ended.
  Nullable<std::string> policy;
  std::vector<std::string> warnings;
  MESSAGE_FIELDS(TrainerReport, phase, compilations, cloning, evolution, programs, policy, warnings)
};

} // namespace phasewalk::mlgo
