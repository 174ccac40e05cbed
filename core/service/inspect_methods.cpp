#include "core/inspect/back_end_trace.h"
#include "core/service/methods.h"

#include "llvm/IR/Module.h"

using namespace llvm;

namespace phasewalk::methods {
namespace {

/// A copy of the state, so that no cache sees the work that follows.
Expected<LiveModule> beginWatching(Call &call, ArrayRef<Step> steps, StringRef work) {
  TRY_SET(Program * program, call.program());
  TRY_SET(LiveModule module, program->namedCopy(steps));
  call.announce(work);
  return module;
}

TracedPasses messageOf(PassTrace trace) {
  return {std::move(trace.runs),
          std::move(trace.revisions),
          {std::move(trace.code)},
          trace.fingerprint};
}

} // namespace

Expected<ControlFlow> controlFlow(Call &call, FlowRequest &request) {
  TRY_SET(Program * program, call.program());
  TRY_SET(LiveModule before, program->namedCopy(request.before));
  TRY_SET(LiveModule after, program->namedCopy(request.after));
  return compareControlFlow(*before, *after, request.function);
}

Expected<std::vector<Remark>> remarks(Call &call, WatchRequest &request) {
  TRY_SET(LiveModule module, beginWatching(call, request.before, request.step));
  return collectRemarks(*module, request.step);
}

Expected<TracedPasses> tracePasses(Call &call, WatchRequest &request) {
  TRY_SET(Program * program, call.program());
  TRY_SET(LiveModule module, beginWatching(call, request.before, request.step));
  TRY_SET(PassTrace trace, phasewalk::tracePasses(*module, request.step, program->userPasses()));
  return messageOf(std::move(trace));
}

Expected<TracedBackEnd> traceBackEnd(Call &call, FunctionRequest &request) {
  TRY_SET(LiveModule module, beginWatching(call, request.steps, "code generation"));
  TracedBackEnd traced{.functions = listFunctions(*module)};
  if (Function *function = chooseFunction(*module, request.function)) {
    traced.function = symbolOf(*function);
    TRY_SET(PassTrace trace, phasewalk::traceBackEnd(*function));
    traced.passes = messageOf(std::move(trace));
  }
  return traced;
}

Expected<StepOutput> watchOutput(Call &call, WatchRequest &request) {
  TRY_SET(Program * program, call.program());
  return phasewalk::watchOutput(*program, request.before, request.step, call.service.takePrinted);
}

Expected<LineMap> mapLines(Call &call, StepsRequest &request) {
  TRY_SET(LiveModule module, beginWatching(call, request.steps, "code generation"));
  return phasewalk::mapLines(*module);
}

Expected<Hash> hashCode(Call &call, StepsRequest &request) {
  TRY_SET(Program * program, call.program());
  StateCache &states = program->states();
  TRY_SET(State * state, states.advance(states.start(), request.steps));
  TRY_SET(LiveModule module, states.copyOf(*state));
  return phasewalk::hashCode(*module);
}

Expected<std::vector<LineEvent>> traceLine(Call &call, LineRequest &request) {
  TRY_SET(Program * program, call.program());
  TRY_SET(LiveModule module, program->namedCopy({}));
  return phasewalk::traceLine(module, request.steps, request.file, request.line,
                              program->userPasses(), [&](StringRef step) { call.announce(step); });
}

Expected<FunctionAnalysis> analyseFunction(Call &call, FunctionRequest &request) {
  TRY_SET(LiveModule module, beginWatching(call, request.steps, "the analyses"));
  return phasewalk::analyseFunction(*module, request.function);
}

Expected<ValueFacts> describeValue(Call &call, ValueRequest &request) {
  TRY_SET(LiveModule module, beginWatching(call, request.steps, "the analyses"));
  Function *function = chooseFunction(*module, request.function);
  if (function && symbolOf(*function) == request.function)
    if (std::optional<ValueFacts> facts = phasewalk::describeValue(*function, request.place))
      return std::move(*facts);
  return inputError("This state has no such instruction in " + request.function + ".");
}

Expected<std::vector<CallingFunction>> drawCallGraph(Call &call, StepsRequest &request) {
  TRY_SET(LiveModule module, beginWatching(call, request.steps, "the call graph"));
  return phasewalk::drawCallGraph(*module);
}

Expected<Walk> stepThrough(Call &call, WalkRequest &request) {
  TRY_SET(Program * program, call.program());
  return phasewalk::stepThrough(*program, request);
}

} // namespace phasewalk::methods
