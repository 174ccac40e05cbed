#include "core/mlgo/training/trainer.h"

#include "core/support/error.h"

#include "llvm/ADT/Sequence.h"

using namespace llvm;

namespace phasewalk::mlgo {
namespace {

/// Of a key with more decisions, only so many are cloned, or one huge function would be all it
/// knew.
constexpr double lessonsPerKey = 100;
/// A generation goes over the programs until it has tried this many pairs of nudges, or four times.
constexpr size_t leastPairs = 40;
constexpr size_t mostPasses = 4;
/// Measured lessons are few and noisy. This was chosen by training on some packages of the corpus
/// and scoring on the others.
constexpr float measuredDecay = 0.5F;

} // namespace

Trainer::Trainer(const Problem &problem, TrainingOptions given)
    : problem(problem), options(std::move(given)),
      random(options.seed, options.resume ? options.resume->generations : 0), best(options.resume) {
  for (size_t program = 0; program < options.programs.size(); ++program)
    asked.push_back({program, {}});
}

Error Trainer::turn(std::vector<Result> results, double seconds) {
  if (results.size() != asked.size())
    return inputError("Bad request: expected " + Twine(asked.size()) + " results.");
  compilations += results.size();
  for (auto [job, result] : zip(asked, results))
    if (const auto *failure = std::get_if<std::string>(&result))
      warnings.insert(options.programs[job.program] + ": " + *failure);

  switch (stage) {
  case Stage::Tracing:
    return takeTraces(results);
  case Stage::Cloning:
    clone();
    break;
  case Stage::Evaluating:
    takeEvaluation(results, seconds);
    break;
  case Stage::Probing:
    takeProbes(results);
    break;
  case Stage::Evolving:
    takeGeneration(results);
    break;
  case Stage::Done:
    break;
  }
  return Error::success();
}

Error Trainer::takeTraces(std::vector<Result> &results) {
  for (auto [program, result] : enumerate(results)) {
    auto *trace = std::get_if<Trace>(&result);
    Costs costs = trace ? trajectoryCosts(*trace) : Costs();
    if (costs.empty())
      continue;
    double cost = total(costs);
    const Subject &subject =
        subjects.emplace_back(Subject{program, std::move(*trace), std::move(costs), cost, {}});
    std::map<StringRef, double> counts;
    for (const Decision &decision : subject.usual.decisions)
      ++counts[decision.key];
    for (const Decision &decision : subject.usual.decisions)
      if (random.chance(lessonsPerKey / counts[decision.key]))
        lessons.push_back({&decision});
  }
  if (subjects.empty())
    return inputError(warnings.empty() ? "LLVM makes no " + problem.name.str() +
                                             " decisions in these programs, so there is nothing "
                                             "to learn. Try larger ones."
                                       : *warnings.begin());

  asked.clear();
  if (options.resume) {
    policy = *options.resume;
    phase = TrainingPhase::Evolving;
    askEvaluation();
    return Error::success();
  }
  std::vector<const Decision *> decisions;
  decisions.reserve(lessons.size());
  for (const Lesson &lesson : lessons)
    decisions.push_back(lesson.decision);
  cloning = std::make_unique<Cloning>(Policy::untrained(problem, decisions, random), lessons,
                                      options.seed);
  stage = Stage::Cloning;
  phase = TrainingPhase::Cloning;
  return Error::success();
}

void Trainer::clone() {
  auto [loss, accuracy] = cloning->runEpoch();
  epochs.push_back({epochs.size() + 1, loss, accuracy});
  if (!cloning->isDone())
    return;
  best = policy = cloning->policy();
  if (problem.canProbe)
    planProbes();
  askEvaluation();
}

void Trainer::planProbes() {
  for (Subject &subject : subjects) {
    subject.probing = std::make_unique<Probing>(subject.usual);
    for (size_t batch : seq(subject.probing->batchCount()))
      probes.emplace_back(&subject, batch);
  }
  auto priceOf = [](std::pair<Subject *, size_t> probe) {
    return total(probe.first->costs) /
           static_cast<double>(probe.first->probing->flipsOf(probe.second).size());
  };
  llvm::stable_sort(probes, [&](auto a, auto b) { return priceOf(a) < priceOf(b); });
  probes.resize(std::min<uint64_t>(probes.size(), options.probes));
}

Trainer::Job Trainer::underPolicy(const Subject &subject, Noise noise) const {
  Rollout rollout{.usesPolicy = true, .noise = std::move(noise)};
  append_range(rollout.onlyKeys, make_first_range(subject.costs));
  return {subject.program, std::move(rollout)};
}

void Trainer::askEvaluation() {
  candidateText = policy.write();
  asked.clear();
  for (const Subject &subject : subjects)
    asked.push_back(underPolicy(subject));
  stage = Stage::Evaluating;
}

void Trainer::takeEvaluation(ArrayRef<Result> results, double seconds) {
  std::vector<double> costs;
  double reward = 0;
  for (auto [subject, result] : zip(subjects, results)) {
    // A compilation that fails counts as twice the heuristic's cost.
    const auto *trace = std::get_if<Trace>(&result);
    double &cost = costs.emplace_back();
    for (const auto &[key, usual] : subject.costs)
      cost += trace ? trace->costs.at(key) : 2 * usual;
    reward += rewardOf(cost, total(subject.costs)) / static_cast<double>(subjects.size());
  }
  if (!best || !bestReward || reward > *bestReward) {
    best = policy;
    bestReward = reward;
    for (auto [subject, cost] : zip(subjects, costs))
      subject.bestCost = cost;
  }
  // So that a run which resumes from it does not draw the same noise again.
  best->generations = policy.generations;
  points.push_back({policy.generations, phase, seconds, reward, *bestReward});

  asked.clear();
  if (probesTaken < probes.size())
    askProbes();
  else if (generationsRun < options.generations)
    askGeneration();
  else
    stage = Stage::Done;
}

void Trainer::askProbes() {
  // Each round is larger than all before it, so the first comes soon and evaluations stay few.
  size_t count = std::max(2 * subjects.size(), 2 * probesTaken);
  for (auto [subject, batch] : ArrayRef(probes).drop_front(probesTaken).take_front(count))
    asked.push_back({subject->program, {.flips = subject->probing->flipsOf(batch)}});
  stage = Stage::Probing;
  phase = TrainingPhase::Probing;
}

void Trainer::takeProbes(ArrayRef<Result> results) {
  for (const Result &result : results) {
    auto [subject, batch] = probes[probesTaken++];
    if (const auto *trace = std::get_if<Trace>(&result))
      subject->probing->learn(batch, *trace);
  }
  std::vector<Lesson> measured;
  for (const Subject &subject : subjects)
    subject.probing->addLessons(measured);
  int64_t generations = policy.generations;
  if (!measured.empty()) {
    Cloning fitting(cloning->policy(), measured, options.seed, measuredDecay);
    while (!fitting.isDone())
      fitting.runEpoch();
    policy = fitting.policy();
  }
  policy.generations = generations + 1;
  askEvaluation();
}

void Trainer::askGeneration() {
  if (steps.empty() && best) {
    policy = *best;
    candidateText = policy.write();
    steps = calibrateSteps(policy, lessons, random);
  }
  size_t pairs = 0;
  for (size_t pass = 0; pass < mostPasses && pairs < leastPairs; ++pass)
    for (const Subject &subject : subjects) {
      Noise noise{random.below(UINT32_MAX), steps};
      asked.push_back(underPolicy(subject, noise));
      for (double &step : noise.steps)
        step = -step;
      asked.push_back(underPolicy(subject, noise));
      pairs += subject.costs.size();
    }
  stage = Stage::Evolving;
  phase = TrainingPhase::Evolving;
}

void Trainer::takeGeneration(ArrayRef<Result> results) {
  Gradient gradient;
  for (size_t pair = 0; 2 * pair < results.size(); ++pair) {
    const auto *with = std::get_if<Trace>(&results[2 * pair]);
    const auto *against = std::get_if<Trace>(&results[(2 * pair) + 1]);
    if (with && against)
      gradient.add(asked[2 * pair].rollout.noise, with->costs, against->costs,
                   subjects[pair % subjects.size()].costs);
  }
  gradient.applyTo(policy);
  ++policy.generations;
  ++generationsRun;
  askEvaluation();
}

TrainerReport Trainer::progress() const {
  TrainerReport report{.phase = phase,
                       .compilations = compilations,
                       .cloning = epochs,
                       .evolution = points,
                       .warnings = {warnings.begin(), warnings.end()}};
  for (const Subject &subject : subjects) {
    // Keys without decisions cost the same under every policy.
    double usual = total(subject.usual.costs);
    report.programs.push_back({options.programs[subject.program], subject.usual.decisions.size(),
                               usual, usual - total(subject.costs) + subject.bestCost});
  }
  if (best)
    report.policy = best->write();
  return report;
}

} // namespace phasewalk::mlgo
