#include "core/search/algorithms/evolve/mutation.h"

#include "core/search/algorithms/evolve/library.h"
#include "core/state/program.h"

using namespace llvm;

namespace phasewalk {
namespace {

/// The starting weight of an action that no example uses. One that all of them use starts at about
/// 1.
constexpr double weightOfUnknown = 0.06;

auto at(Sequence &steps, size_t place) { return steps.begin() + static_cast<ptrdiff_t>(place); }

void insertAt(Sequence &steps, size_t place, ArrayRef<Step> more) {
  steps.insert(at(steps, place), more.begin(), more.end());
}

} // namespace

struct Mutator::Draft : Proposal {
  const Sequence &mate;
};

Mutator::Mutator(Sequence allowed, ArrayRef<Sequence> given, Random &random)
    : actions(std::move(allowed)), weights(actions.size(), weightOfUnknown), examples(given),
      mutations{{&Mutator::appendActions, 3, 30}, {&Mutator::insertActions, 2, 40},
                {&Mutator::deleteSteps, 1, 50},   {&Mutator::replaceStep, 1, 60},
                {&Mutator::swapSteps, 1, 100},    {&Mutator::repeatTail, 1, 50},
                {&Mutator::appendExample, 3, 40}, {&Mutator::insertExample, 1, 60},
                {&Mutator::spliceMate, 1, 60},    {&Mutator::openOz, 1, 200}},
      random(random) {
  for (auto [index, action] : enumerate(actions)) {
    indexOf.try_emplace(action, index);
    for (const Sequence &example : examples)
      weights[index] +=
          is_contained(example, action) ? 1 / static_cast<double>(examples.size()) : 0;
  }
}

Sequence Mutator::allowedPartOf(Sequence steps) const {
  llvm::erase_if(steps, [&](const Step &step) {
    auto found = indexOf.find(step);
    return found == indexOf.end() || weights[found->second] == 0;
  });
  return steps;
}

/// Picks a position in `steps`. Late ones are likelier, since only the steps after a change must be
/// run again.
size_t Mutator::placeIn(const Sequence &steps) {
  return std::max(random.below(steps.size() + 1), random.below(steps.size() + 1));
}

void Mutator::insertDrawn(Draft &draft, size_t place, size_t count) {
  for (size_t end = place + count; place < end; ++place) {
    draft.steps.insert(at(draft.steps, place), actions[random.weighted(weights)]);
    draft.drawn.push_back(place);
  }
}

Sequence Mutator::slice(const Sequence &steps, size_t longest) {
  return allowedPartOf(ArrayRef(steps)
                           .drop_front(random.below(steps.size() + 1) * 7 / 8)
                           .take_front(2 + random.below(longest - 1)));
}

/// Many passes show a gain only after a clean-up pass has removed what they leave behind.
void Mutator::appendCleanUp(Draft &draft) {
  static const Sequence cleanUps[] = {
      {"instcombine", "simplifycfg"},
      {"sroa", "instcombine", "simplifycfg"},
      {"gvn", "simplifycfg-hoist-sink", "instcombine"},
      {"mem2reg", "early-cse-memssa", "simplifycfg", "instsimplify"}};
  append_range(draft.steps, allowedPartOf(random.pick(cleanUps)));
}

void Mutator::appendActions(Draft &draft) {
  insertDrawn(draft, draft.steps.size(), 2 + random.below(5));
  appendCleanUp(draft);
}

void Mutator::insertActions(Draft &draft) {
  size_t place = placeIn(draft.steps);
  insertDrawn(draft, place, 1 + random.below(3));
}

void Mutator::deleteSteps(Draft &draft) {
  size_t end = placeIn(draft.steps);
  draft.steps.erase(at(draft.steps, end - std::min(end, 1 + random.below(3))),
                    at(draft.steps, end));
}

void Mutator::replaceStep(Draft &draft) {
  size_t place = placeIn(draft.steps);
  if (place > 0)
    draft.steps.erase(at(draft.steps, --place));
  insertDrawn(draft, place, 1);
}

void Mutator::swapSteps(Draft &draft) {
  size_t later = placeIn(draft.steps);
  if (later > 1)
    std::swap(draft.steps[later - 1], draft.steps[later - std::min(later, 2 + random.below(4))]);
}

void Mutator::repeatTail(Draft &draft) {
  Sequence tail = ArrayRef(draft.steps).take_back(3 + random.below(12));
  append_range(draft.steps, tail);
}

void Mutator::appendExample(Draft &draft) {
  append_range(draft.steps, slice(random.pick(examples), 14));
  appendCleanUp(draft);
}

void Mutator::insertExample(Draft &draft) {
  size_t place = placeIn(draft.steps);
  insertAt(draft.steps, place, slice(random.pick(examples), 6));
}

void Mutator::spliceMate(Draft &draft) {
  draft.steps.resize(placeIn(draft.steps));
  append_range(draft.steps,
               ArrayRef(draft.mate).take_back(1 + random.below(draft.mate.size() + 1)));
}

void Mutator::openOz(Draft &draft) {
  auto place = static_cast<size_t>(find(draft.steps, Step("default<Oz>")) - draft.steps.begin());
  if (place < draft.steps.size())
    draft.steps.erase(at(draft.steps, place));
  insertAt(draft.steps, place, allowedPartOf(ozInParts()));
}

Mutator::Proposal Mutator::propose(const Sequence &parent, const Sequence &mate) {
  std::vector<double> worth;
  worth.reserve(mutations.size());
  for (const Mutation &mutation : mutations)
    worth.push_back(mutation.gain / mutation.work);
  Draft draft{{parent, random.weighted(worth)}, mate};
  (this->*mutations[draft.mutation].apply)(draft);
  return {std::move(draft.steps), draft.mutation, std::move(draft.drawn)};
}

void Mutator::rewardMutation(size_t mutation, double gain, double work) {
  // A mutation that paid early in a search may stop paying, so older results count for less.
  constexpr double kept = 0.97;
  constexpr double leastGain = 0.5;
  Mutation &used = mutations[mutation];
  used.gain = std::max((used.gain * kept) + gain, leastGain);
  used.work = (used.work * kept) + work;
}

void Mutator::rewardAction(const Step &action, bool hadEffect, double gain) {
  constexpr double least = weightOfUnknown / 8;
  double &weight = weights[indexOf.lookup(action)];
  if (weight > 0)
    weight = std::max(hadEffect ? (weight * 0.95) + (gain * 0.3) : weight * 0.7, least);
}

void Mutator::ban(const Step &action) {
  if (auto found = indexOf.find(action); found != indexOf.end())
    weights[found->second] = 0;
}

} // namespace phasewalk
