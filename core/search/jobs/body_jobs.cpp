#include "core/search/jobs/body_jobs.h"

#include "core/observations/autophase.h"
#include "core/state/evaluator_workbenches.h"
#include "core/support/error.h"

#include "llvm/IR/Module.h"

using namespace llvm;

namespace phasewalk {
namespace {

std::vector<double> featuresOf(const Function &function, ArrayRef<uint64_t> indices) {
  return indices.empty() ? std::vector<double>()
                         : selectFeatures(countFunctionAutophase(function), indices);
}

std::optional<BodyResult> tryAction(Workbench &workbench, Workbench::Body &body, const Step &action,
                                    const BodyRequest &request) {
  const auto &[made, declared] = workbench.advance(body, action);
  if (!made)
    return std::nullopt;
  BodyForm form{made->fingerprint, made->key, made->instructions, {}};
  if (!request.features.empty())
    form.features = featuresOf(workbench.functionOf(*made), request.features);
  if (request.willExpand)
    workbench.expectReturn(*made);
  return BodyResult{std::move(form), declared};
}

} // namespace

Expected<Parts> takeApart(Program &program, const PartsRequest &request) {
  StateCache &states = program.states();
  TRY_SET(State * state, states.advance(states.start(), request.steps));
  Parts parts;
  if (state->sharedNodes != 0)
    return parts;

  TRY_SET(const Module *module, states.moduleOf(*state));
  parts.shell = outlineShell(*module);
  auto definitions =
      make_filter_range(*module, [](const Function &f) { return !f.isDeclaration(); });
  if (all_of(definitions, FrozenBody::canFreeze))
    for (auto [digest, function] : zip(state->bodies, definitions))
      parts.bodies.push_back({digest.fingerprint, digest.key, digest.instructions,
                              featuresOf(function, request.features)});
  return parts;
}

Expected<BodyResults> stepBodies(Program &program, const BodyRequest &request) {
  StateCache &states = program.states();
  BodyResults results;
  states.announce("passes on single functions");
  for (const BodyQuestion &question : request.questions) {
    TRY_SET(State * anchor, states.advance(states.start(), question.anchor));
    TRY_SET(Workbench * workbench, program.workbenches().workbenchFor(*anchor));
    Workbench::Body *body = workbench->original(question.position);
    for (const Step &step : question.steps)
      body = body ? workbench->advance(*body, step).to : nullptr;
    bool isFound = body && body->fingerprint == question.fingerprint;
    for (const Step &action : question.actions)
      results.push_back(isFound ? tryAction(*workbench, *body, action, request) : std::nullopt);
  }
  return results;
}

} // namespace phasewalk
