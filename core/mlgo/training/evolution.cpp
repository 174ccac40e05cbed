#include "core/mlgo/training/evolution.h"

#include <cmath>

using namespace llvm;

namespace phasewalk::mlgo {
namespace {

constexpr double changedShare = 0.1;
/// How far a generation moves a weight: this many nudges for each standard error by which the
/// results favour that direction.
constexpr double evolutionRate = 0.25;
/// Caps the difference in reward from one function, so that one lucky gain cannot outvote the rest.
constexpr double largestAdvantage = 0.1;
constexpr size_t calibrationSamples = 1000;

/// For each legal action, the head's input minus its input for the action that the policy prefers.
std::vector<Floats> contrastsOf(const Policy &policy, const Decision &decision) {
  std::vector<Floats> rows = policy.inputsOf(decision);
  std::vector<Floats> contrasts(decision.legal.size() - rows.size(), Floats(policy.head.size()));
  for (const Floats &row : rows)
    contrasts.push_back(policy.activate(row).back());
  Floats preferred = *max_element(contrasts, [&](const Floats &a, const Floats &b) {
    return dot(policy.head, a) < dot(policy.head, b);
  });
  for (Floats &contrast : contrasts)
    for (auto [input, base] : zip(contrast, preferred))
      input -= base;
  return contrasts;
}

} // namespace

std::vector<double> calibrateSteps(const Policy &policy, ArrayRef<Lesson> lessons, Random &random) {
  std::vector<std::vector<Floats>> samples;
  std::vector<double> squares(policy.head.size());
  double count = 0;
  while (samples.size() < calibrationSamples)
    for (const Floats &row :
         samples.emplace_back(contrastsOf(policy, *random.pick(lessons).decision))) {
      ++count;
      for (auto [square, input] : zip(squares, row))
        square += input * input;
    }
  // Dividing by the spread of its input gives every weight about the same effect on the scores. The
  // 0.1 keeps an input that hardly varies from getting a huge step.
  Noise noise;
  for (double square : squares)
    noise.steps.push_back(square > 0 ? 1 / (std::sqrt(square / count) + 0.1) : 0);

  // For each sample, the multiple of its noise at which another action would win.
  std::vector<double> turningPoints;
  for (const std::vector<Floats> &rows : samples) {
    ++noise.seed;
    Floats nudge = noise.forKey("");
    double nearest = INFINITY;
    for (const Floats &row : rows)
      if (float gain = dot(nudge, row); gain > 0)
        nearest = std::min<double>(nearest, -dot(policy.head, row) / gain);
    turningPoints.push_back(nearest);
  }
  std::ranges::sort(turningPoints);
  double multiple = turningPoints[static_cast<size_t>(changedShare * calibrationSamples)];
  for (double &step : noise.steps)
    step *= std::isfinite(multiple) ? multiple : 1;
  return noise.steps;
}

void Gradient::add(const Noise &noise, const Costs &with, const Costs &against,
                   const Costs &usual) {
  sums.resize(noise.steps.size());
  for (const auto &[key, baseline] : usual) {
    double advantage =
        std::clamp(rewardOf(with.at(key), baseline) - rewardOf(against.at(key), baseline),
                   -largestAdvantage, largestAdvantage);
    squares += advantage * advantage;
    for (auto [sum, nudge] : zip(sums, noise.forKey(key)))
      sum += advantage * nudge;
  }
}

void Gradient::applyTo(Policy &policy) const {
  if (squares > 0)
    for (auto [weight, sum] : zip(policy.head, sums))
      weight += static_cast<float>(evolutionRate * sum / std::sqrt(squares));
}

} // namespace phasewalk::mlgo
