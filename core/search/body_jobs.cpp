#include "core/search/body_jobs.h"

#include "core/observations/autophase.h"
#include "core/program/body_cache.h"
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

Expected<Parts> takeApart(Program &program, const EvaluationRequest &request) {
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
      parts.bodies.push_back({digest, featuresOf(function, request.features)});
  return parts;
}

Expected<BodyResults> stepBody(Program &program, const BodyRequest &request) {
  StateCache &states = program.states();
  TRY_SET(State * anchor, states.advance(states.start(), request.anchor));
  TRY_SET(Workbench * workbench,
          program.bodies().workbenchFor(*anchor, join(request.actions, " or ")));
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
    BodyForm form{*made, {}};
    if (!request.features.empty())
      form.features = featuresOf(workbench->functionOf(*made), request.features);
    if (request.willExpand)
      workbench->expectReturn(*made);
    result = std::move(form);
  }
  return results;
}

json::Value toJSON(const BodyForm &form) {
  return json::Array{form.digest.fingerprint, form.digest.key, form.digest.instructions,
                     form.features};
}

bool fromJSON(const json::Value &value, BodyForm &form, json::Path path) {
  const json::Array *fields = value.getAsArray();
  if (!fields || fields->size() != 4)
    return false;
  form.digest.instructions = (*fields)[2].getAsInteger().value_or(0);
  return fromJSON((*fields)[0], form.digest.fingerprint, path) &&
         fromJSON((*fields)[1], form.digest.key, path) &&
         fromJSON((*fields)[3], form.features, path);
}

json::Value toJSON(const Parts &parts) {
  return json::Object{
      {"shell", parts.shell}, {"shellEntries", parts.shellEntries}, {"bodies", parts.bodies}};
}

bool fromJSON(const json::Value &value, Parts &parts, json::Path path) {
  json::ObjectMapper in(value, path);
  return in && in.map("shell", parts.shell) && in.map("shellEntries", parts.shellEntries) &&
         in.map("bodies", parts.bodies);
}

json::Value toJSON(const BodyRequest &request) {
  return json::Object{{"anchor", request.anchor},        {"position", request.position},
                      {"steps", request.steps},          {"key", request.key},
                      {"actions", request.actions},      {"features", request.features},
                      {"willExpand", request.willExpand}};
}

bool fromJSON(const json::Value &value, BodyRequest &request, json::Path path) {
  json::ObjectMapper in(value, path);
  return in && in.map("anchor", request.anchor) && in.map("position", request.position) &&
         in.map("steps", request.steps) && in.map("key", request.key) &&
         in.map("actions", request.actions) && in.map("features", request.features) &&
         in.map("willExpand", request.willExpand);
}

} // namespace phasewalk
