#include "core/search/jobs/evaluation.h"

#include "core/rewards/costs.h"
#include "core/support/error.h"

using namespace llvm;

namespace phasewalk {

std::vector<double> selectFeatures(ArrayRef<double> all, ArrayRef<uint64_t> indices) {
  std::vector<double> selected;
  for (uint64_t index : indices)
    selected.push_back(index < all.size() ? all[index] : 0);
  return selected;
}

Expected<Evaluation> evaluate(Program &program, const Assets &assets,
                              const EvaluationRequest &request) {
  StateCache &states = program.states();
  TRY_SET(State * state, states.advance(states.start(), request.steps));
  if (request.willExpand)
    states.expectReturn(*state);
  Subject subject{program, *state, assets, request.steps};
  if (request.isEstimate) {
    TRY_SET(double estimate, estimateCost(request.cost, subject));
    return Evaluation{state->key, state->fingerprint, estimate};
  }
  TRY_SET(const Cost *cost, findCost(request.cost));
  Evaluation evaluation{state->key, state->fingerprint};
  TRY_SET(evaluation.cost, measureCost(*cost, subject));
  if (!request.features.empty()) {
    TRY_SET(Datum all, subject.observe("Autophase"));
    evaluation.features = selectFeatures(all.as<Tensor>()->elements(), request.features);
  }
  return evaluation;
}

Expected<Trace> trace(Program &program, const Assets &assets, const TraceRequest &request) {
  TRY_SET(const Cost *cost, findCost(request.cost));
  StateCache &states = program.states();
  ArrayRef<Step> steps = request.steps;
  TRY_SET(State * state, states.advance(states.start(), steps.take_front(request.from)));

  Trace traced;
  for (size_t taken = request.from + 1; taken <= steps.size(); ++taken) {
    const State *before = state;
    TRY_SET(state, states.advance(*state, steps[taken - 1]));
    TracedStep &step = traced.emplace_back(
        TracedStep{state != before, state->fingerprint, state->instructions, std::nullopt});
    if (!cost->isFree && !request.measuresEach &&
        (taken < steps.size() || state->instructions > request.mostInstructions))
      continue;
    Subject subject{program, *state, assets, steps.take_front(taken)};
    TRY_SET(step.cost,
            request.isEstimate ? estimateCost(cost->name, subject) : measureCost(*cost, subject));
  }
  if (request.measuresEach)
    states.expectReturn(*state);
  return traced;
}

} // namespace phasewalk
