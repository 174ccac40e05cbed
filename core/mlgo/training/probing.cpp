#include "core/mlgo/training/probing.h"

#include "llvm/Analysis/InlineModelFeatureMaps.h"

#include <cmath>

using namespace llvm;

namespace phasewalk::mlgo {
namespace {

// Weights are in bytes.
constexpr double unmeasuredWeight = 2;
constexpr double hopelessWeight = 20;
constexpr double largestWeight = 100;
/// A refused call is not worth probing if LLVM's cost estimate is above this, after allowing for a
/// callee that would be deleted. The estimate counts 5 for an instruction, so this is 30 of them.
constexpr double hopelessCost = 150;

double featureOf(const Decision &decision, FeatureIndex feature) {
  return decision.rows[static_cast<size_t>(feature)];
}

/// A callee that can be deleted is worth inlining everywhere or nowhere, so all its calls are
/// flipped together. An empty caller means that.
Flip flipFor(const Decision &decision) {
  return {decision.isDiscardable ? "" : decision.caller, decision.callee, 1 - decision.action};
}

bool isHopeless(const Decision &decision) {
  double users = std::max(1.0, featureOf(decision, FeatureIndex::callee_users));
  double addedShare = decision.isDiscardable ? (users - 1) / users : 1;
  return decision.action == 0 &&
         featureOf(decision, FeatureIndex::cost_estimate) * addedShare > hopelessCost;
}

double sizeWithin(const Trace &trace, const std::set<std::string> &functions) {
  double size = 0;
  for (const std::string &name : functions)
    if (auto found = trace.functionSizes.find(name); found != trace.functionSizes.end())
      size += found->second;
  return size;
}

} // namespace

Probing::Probing(const Trace &usual) : usual(&usual) {
  for (const Decision &decision : usual.decisions)
    weights.push_back(isHopeless(decision) ? hopelessWeight : unmeasuredWeight);

  for (Probe &probe : planProbes()) {
    auto clashes = [&](const Probe &other) {
      return other.reach.contains(probe.flip.callee) || probe.reach.contains(other.flip.callee) ||
             any_of(probe.reach, [&](const auto &name) { return other.reach.contains(name); });
    };
    auto free = find_if(batches, [&](const auto &batch) { return none_of(batch, clashes); });
    (free == batches.end() ? batches.emplace_back() : *free).push_back(std::move(probe));
  }
}

std::vector<Probing::Probe> Probing::planProbes() const {
  // Where the heuristic's answers for a callee are mixed, the flip is to inline the rest too.
  std::map<std::pair<std::string, std::string>, Flip> flips;
  for (const Decision &decision : usual->decisions) {
    Flip flip = flipFor(decision);
    Flip &known = flips.try_emplace({flip.callee, flip.caller}, flip).first->second;
    known.action = std::max(known.action, flip.action);
  }
  std::vector<Probe> probes;
  for (const Flip &flip : make_second_range(flips))
    if (any_of(usual->decisions, [&](const Decision &decision) {
          return flip.covers(decision) && decision.action != flip.action && !isHopeless(decision);
        }))
      probes.push_back(probeOf(flip));
  llvm::stable_sort(probes,
                    [](const Probe &a, const Probe &b) { return a.reach.size() < b.reach.size(); });
  return probes;
}

Probing::Probe Probing::probeOf(Flip flip) const {
  // The inliner works from callees to callers, so one pass finds all that the change is copied to.
  std::set<std::string> reach;
  for (const Decision &decision : usual->decisions)
    if (flip.covers(decision) || (decision.action == 1 && reach.contains(decision.callee)))
      reach.insert(decision.caller);
  if (flip.caller.empty())
    reach.insert(flip.callee);
  return {std::move(flip), std::move(reach)};
}

std::vector<Flip> Probing::flipsOf(size_t batch) const {
  std::vector<Flip> flips;
  for (const Probe &probe : batches[batch])
    flips.push_back(probe.flip);
  return flips;
}

void Probing::learn(size_t batch, const Trace &flipped) {
  for (const Probe &probe : batches[batch]) {
    auto isCovered = [&](const Decision &decision) { return probe.flip.covers(decision); };
    double saved = sizeWithin(*usual, probe.reach) - sizeWithin(flipped, probe.reach);
    const Trace &better = saved > 0 ? flipped : *usual;
    // A callee is deleted only if every one of its calls is inlined, so each of those decisions
    // gets the whole difference as its weight. Otherwise the decisions share it.
    bool stakesAll = probe.flip.caller.empty() && (saved > 0) == (probe.flip.action == 1);
    auto sharers = stakesAll ? 1 : std::max<ptrdiff_t>(1, count_if(better.decisions, isCovered));
    double weight = std::min(largestWeight, std::abs(saved) / static_cast<double>(sharers));

    for (auto [decision, usualWeight] : zip(usual->decisions, weights))
      if (isCovered(decision))
        usualWeight = saved > 0 ? 0 : weight;
    if (saved > 0)
      for (const Decision &decision : make_filter_range(flipped.decisions, isCovered))
        winners.emplace_back(decision, weight);
  }
}

void Probing::addLessons(std::vector<Lesson> &lessons) const {
  for (auto [decision, weight] : zip(usual->decisions, weights))
    if (weight > 0)
      lessons.push_back({&decision, weight});
  for (const auto &[decision, weight] : winners)
    lessons.push_back({&decision, weight});
}

} // namespace phasewalk::mlgo
