// Training, as a state machine: each turn takes the results of some rollouts and asks for more.
//
//   trace the heuristic -> clone it -> probe and fit again (inlining) -> evolve
//
// Every policy that comes of a round is evaluated on all the programs, and the best is kept. The
// same seed gives the same policies on any number of workers.
#pragma once

#include "core/mlgo/training/evolution.h"
#include "core/mlgo/training/probing.h"
#include "core/mlgo/training/progress.h"

namespace phasewalk::mlgo {

struct TrainingOptions {
  /// The programs' names.
  std::vector<std::string> programs;
  uint64_t seed = 0;
  /// The most generations of evolution, and the most compilations to spend on probing.
  uint64_t generations = UINT64_MAX;
  uint64_t probes = UINT64_MAX;
  /// To go on from, in place of cloning and probing.
  std::optional<Policy> resume;
};

class Trainer {
public:
  struct Job {
    /// An index of the programs.
    size_t program;
    Rollout rollout;
  };
  /// A trace, or why there is none.
  using Result = std::variant<Trace, std::string>;

  Trainer(const Problem &problem, TrainingOptions options);

  /// What to run before the next turn. There may be nothing, while the trainer has work of its own.
  llvm::ArrayRef<Job> jobs() const { return asked; }
  /// The text of the policy that those jobs use.
  const std::string &candidate() const { return candidateText; }
  /// Takes a result for each job, in order.
  llvm::Error turn(std::vector<Result> results, double seconds);
  bool isDone() const { return stage == Stage::Done; }

  TrainerReport progress() const;

private:
  enum class Stage : uint8_t { Tracing, Cloning, Evaluating, Probing, Evolving, Done };

  /// A program that has decisions.
  struct Subject {
    size_t program;
    Trace usual;
    /// The heuristic's, for the keys that have decisions.
    Costs costs;
    double bestCost;
    std::unique_ptr<Probing> probing;
  };

  llvm::Error takeTraces(std::vector<Result> &results);
  void clone();
  void planProbes();
  void takeEvaluation(llvm::ArrayRef<Result> results, double seconds);
  void takeProbes(llvm::ArrayRef<Result> results);
  void takeGeneration(llvm::ArrayRef<Result> results);
  void askEvaluation();
  void askProbes();
  void askGeneration();
  Job underPolicy(const Subject &subject, Noise noise = {}) const;

  const Problem &problem;
  TrainingOptions options;
  Random random;
  Stage stage = Stage::Tracing;
  TrainingPhase phase = TrainingPhase::Tracing;
  std::vector<Job> asked;
  std::string candidateText;

  std::deque<Subject> subjects;
  std::vector<Lesson> lessons;
  std::unique_ptr<Cloning> cloning;
  /// Subjects, each with one of its batches, from the cheapest for what it teaches.
  std::vector<std::pair<Subject *, size_t>> probes;
  size_t probesTaken = 0;
  std::vector<double> steps;
  uint64_t generationsRun = 0;

  Policy policy;
  std::optional<Policy> best;
  std::optional<double> bestReward;
  uint64_t compilations = 0;
  std::vector<CloningEpoch> epochs;
  std::vector<TrainingPoint> points;
  std::set<std::string> warnings;
};

} // namespace phasewalk::mlgo
