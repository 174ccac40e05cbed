#include "core/service/methods.h"

using namespace llvm;

namespace phasewalk::methods {
namespace {

/// A copy of the state before the step, so that no cache sees what follows.
Expected<LiveModule> beginWatching(Call &call, const WatchRequest &request) {
  TRY_SET(Program * program, call.program());
  TRY_SET(LiveModule module, program->namedCopy(request.before));
  call.announce(request.step);
  return module;
}

} // namespace

Expected<ControlFlow> controlFlow(Call &call, FlowRequest &request) {
  TRY_SET(Program * program, call.program());
  TRY_SET(LiveModule before, program->namedCopy(request.before));
  TRY_SET(LiveModule after, program->namedCopy(request.after));
  return compareControlFlow(*before, *after, request.function);
}

Expected<std::vector<Remark>> remarks(Call &call, WatchRequest &request) {
  TRY_SET(LiveModule module, beginWatching(call, request));
  return collectRemarks(*module, request.step);
}

Expected<TracedPasses> tracePasses(Call &call, WatchRequest &request) {
  TRY_SET(LiveModule module, beginWatching(call, request));
  TRY_SET(PassTrace traced, phasewalk::tracePasses(*module, request.step));
  return TracedPasses{std::move(traced.runs), {std::move(traced.code)}, traced.fingerprint};
}

} // namespace phasewalk::methods
