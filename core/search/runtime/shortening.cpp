#include "core/search/runtime/shortening.h"

using namespace llvm;

namespace phasewalk {
namespace {

// Coroutines take their arguments by value, since they outlive the call.
// NOLINTBEGIN(performance-unnecessary-value-param)

Sequence without(Sequence steps, size_t index) {
  steps.erase(steps.begin() + static_cast<ptrdiff_t>(index));
  return steps;
}

Task<Sequence> bisect(Sequence steps, Predicate test, bool keepsEnd) {
  Sequence kept = steps;
  for (ptrdiff_t low = 0, high = std::ssize(steps) - 1; low <= high;) {
    ptrdiff_t middle = (low + high) / 2;
    Sequence part =
        keepsEnd ? ArrayRef(steps).drop_front(middle) : ArrayRef(steps).take_front(middle);
    Verdict verdict = co_await test(part);
    if (verdict == Verdict::OutOfTime)
      break;
    if (verdict == Verdict::Holds)
      kept = part;
    if ((verdict == Verdict::Holds) == keepsEnd)
      low = middle + 1;
    else
      high = middle - 1;
  }
  co_return kept;
}

Task<Sequence> deleteAtRandom(Sequence steps, Predicate test, Random &random) {
  constexpr double firstRatio = 0.75;
  constexpr size_t fewestSteps = 5;
  double ratio = firstRatio;
  auto rounds = steps.empty() ? 0 : static_cast<size_t>(5 * std::log2(steps.size()));
  for (; rounds > 0 && steps.size() >= fewestSteps; --rounds) {
    auto count = static_cast<size_t>(std::ceil(ratio * static_cast<double>(steps.size())));
    Sequence rest = steps;
    while (rest.size() + count > steps.size())
      rest.erase(rest.begin() + static_cast<ptrdiff_t>(random.below(rest.size())));
    Verdict verdict = co_await test(rest);
    if (verdict == Verdict::OutOfTime || (verdict == Verdict::Fails && count == 1))
      break;
    if (verdict == Verdict::Holds)
      steps = rest;
    ratio = verdict == Verdict::Holds ? firstRatio : ratio * firstRatio;
  }
  co_return steps;
}

Task<Sequence> deleteEach(Sequence steps, Predicate test, Random & /*random*/) {
  size_t before = 0;
  do {
    before = steps.size();
    for (size_t index = 0; index < steps.size();) {
      Verdict verdict = co_await test(without(steps, index));
      if (verdict == Verdict::OutOfTime)
        co_return steps;
      if (verdict == Verdict::Holds)
        steps = without(steps, index);
      else
        ++index;
    }
  } while (steps.size() < before && steps.size() > 1);
  co_return steps;
}

/// A sequence that fails has no reward, so it does not hold.
Task<Verdict> testReward(SearchContext &search, Sequence steps, double cost, int worker) {
  if (search.isOver())
    co_return Verdict::OutOfTime;
  Ticket ticket = search.evaluate({.steps = steps}, worker);
  const JobReply &reply = co_await ticket;
  if (reply.wasCancelled())
    co_return Verdict::OutOfTime;
  ++search.evaluations;
  std::optional<Evaluation> evaluation = reply.read<Evaluation>();
  if (!evaluation || search.isBetter(cost, evaluation->cost))
    co_return Verdict::Fails;
  if (!search.offer(evaluation->cost, evaluation->fingerprint, [&] { return steps; }))
    search.best = {steps, evaluation->cost, evaluation->fingerprint};
  co_return Verdict::Holds;
}

} // namespace

Task<Sequence> sweepBackwards(Sequence steps, Predicate test) {
  for (size_t index = steps.size(); index-- > 0;) {
    Verdict verdict = co_await test(without(steps, index));
    if (verdict == Verdict::OutOfTime)
      break;
    if (verdict == Verdict::Holds)
      steps = without(steps, index);
  }
  co_return steps;
}

ArrayRef<Minimiser> allMinimisers() {
  static constexpr Minimiser table[] = {
      {"iterative", deleteEach},
      {"bisection",
       [](Sequence steps, Predicate test, Random &) { return bisect(steps, test, false); }},
      {"reverse-bisection",
       [](Sequence steps, Predicate test, Random &) { return bisect(steps, test, true); }},
      {"random", deleteAtRandom},
  };
  return table;
}

// NOLINTEND(performance-unnecessary-value-param)

Predicate keepsReward(SearchContext &search, int worker) {
  return [&search, cost = search.best.cost, worker](Sequence steps) {
    return testReward(search, std::move(steps), cost, worker);
  };
}

Predicate keepsBest(SearchContext &search, int worker) {
  return [&search, worker](Sequence steps) {
    return testReward(search, std::move(steps), search.best.cost, worker);
  };
}

} // namespace phasewalk
