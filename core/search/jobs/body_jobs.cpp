#include "core/search/jobs/body_jobs.h"

#include "core/observations/autophase.h"
#include "core/state/evaluator_workbenches.h"
#include "core/support/error.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace phasewalk {
namespace {

std::vector<double> featuresOf(const Function &function, ArrayRef<uint64_t> indices) {
  return indices.empty() ? std::vector<double>()
                         : selectFeatures(countFunctionAutophase(function), indices);
}

} // namespace

Expected<Parts> takeApart(Program &program, const PartsRequest &request) {
  StateCache &states = program.states();
  TRY_SET(State * state, states.advance(states.start(), request.steps));
  Parts parts{state->shell, {}, {}};
  if (state->sharedNodes != 0)
    return parts;

  TRY_SET(const Module *module, states.moduleOf(*state));
  parts.shellEntries = digestShellEntries(*module);
  auto definitions =
      make_filter_range(*module, [](const Function &f) { return !f.isDeclaration(); });
  if (all_of(definitions, FrozenBody::canFreeze))
    for (auto [digest, function] : zip(state->bodies, definitions))
      parts.bodies.push_back({digest.fingerprint, digest.key, digest.instructions,
                              featuresOf(function, request.features)});
  return parts;
}

Expected<BodyResults> stepBody(Program &program, const BodyRequest &request) {
  StateCache &states = program.states();
  TRY_SET(State * anchor, states.advance(states.start(), request.anchor));
  TRY_SET(Workbench * workbench,
          program.workbenches().workbenchFor(*anchor, join(request.actions, " or ")));
  Workbench::Body *body = workbench->original(request.position);
  for (const Step &step : request.steps)
    body = body ? workbench->advance(*body, step) : nullptr;

  BodyResults results(request.actions.size());
  if (!body || body->key != request.key)
    return results;
  for (auto [action, result] : zip(request.actions, results)) {
    Workbench::Body *made = workbench->advance(*body, action);
    if (!made)
      continue;
    BodyForm form{made->fingerprint, made->key, made->instructions, {}};
    if (!request.features.empty())
      form.features = featuresOf(workbench->functionOf(*made), request.features);
    if (request.willExpand)
      workbench->expectReturn(*made);
    result = std::move(form);
  }
  return results;
}

} // namespace phasewalk
