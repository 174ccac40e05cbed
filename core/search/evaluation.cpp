#include "core/search/evaluation.h"

#include "core/rewards/costs.h"
#include "core/support/error.h"

using namespace llvm;

namespace phasewalk {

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
  TRY_SET(Datum cost, subject.observe(request.cost));
  return Evaluation{state->key, state->fingerprint, cost.as<Number>()->value};
}

json::Value toJSON(const EvaluationRequest &request) {
  return json::Object{{"steps", request.steps},
                      {"cost", request.cost},
                      {"willExpand", request.willExpand},
                      {"isEstimate", request.isEstimate}};
}

bool fromJSON(const json::Value &value, EvaluationRequest &request, json::Path path) {
  json::ObjectMapper in(value, path);
  return in && in.map("steps", request.steps) && in.map("cost", request.cost) &&
         in.mapOptional("willExpand", request.willExpand) &&
         in.mapOptional("isEstimate", request.isEstimate);
}

json::Value toJSON(const Evaluation &evaluation) {
  return json::Object{
      {"key", evaluation.key}, {"fingerprint", evaluation.fingerprint}, {"cost", evaluation.cost}};
}

bool fromJSON(const json::Value &value, Evaluation &evaluation, json::Path path) {
  json::ObjectMapper in(value, path);
  return in && in.map("key", evaluation.key) && in.map("fingerprint", evaluation.fingerprint) &&
         in.map("cost", evaluation.cost);
}

} // namespace phasewalk
