#include "core/inspect/control_flow.h"
#include "core/inspect/pass_trace.h"
#include "core/inspect/remarks.h"
#include "core/service/methods.h"

using namespace llvm;

namespace phasewalk::methods {
namespace {

StringRef nameOf(Change change) {
  static constexpr StringLiteral names[] = {"same", "changed", "added", "removed"};
  return names[static_cast<size_t>(change)];
}

json::Value describeFunction(const FunctionChange &function) {
  return json::Object{
      {"name", function.name}, {"label", function.label}, {"change", nameOf(function.change)}};
}

json::Value describeBlock(const FlowBlock &block) {
  json::Array lines;
  for (const FlowLine &line : block.lines)
    lines.push_back(json::Object{{"text", line.text}, {"changed", line.isChanged}});
  json::Array edges;
  for (const FlowEdge &edge : block.edges)
    edges.push_back(
        json::Object{{"target", edge.target}, {"label", edge.label}, {"back", edge.isBack}});
  return json::Object{{"name", block.name},
                      {"change", nameOf(block.change)},
                      {"lines", std::move(lines)},
                      {"edges", std::move(edges)}};
}

json::Value describeRemark(const Remark &remark) {
  static constexpr StringLiteral kindNames[] = {"passed", "missed", "analysis"};
  return json::Object{
      {"kind", kindNames[remark.kind]}, {"pass", remark.pass},   {"name", remark.name},
      {"function", remark.function},    {"block", remark.block}, {"location", remark.location},
      {"message", remark.message},      {"count", remark.count}};
}

json::Value describeRun(const PassRun &run) {
  static constexpr StringLiteral scopeNames[] = {"module", "scc", "function", "loop"};
  json::Object fields{
      {"pass", run.pass}, {"scope", scopeNames[run.scope]},   {"functions", run.functions},
      {"loop", run.loop}, {"instructions", run.instructions}, {"change", run.change}};
  if (run.code) {
    auto [before, after] = *run.code;
    fields["code"] = {before.start, before.end, after.start, after.end};
  }
  return fields;
}

struct StepToWatch {
  /// A copy of the state before it, so that no cache sees what follows.
  LiveModule module;
  Step step;
};

Expected<StepToWatch> readStep(Service::Call &call) {
  Fields in(call.request);
  auto before = in.get<Sequence>("before");
  auto step = in.get<Step>("step");
  TRY(in.check());
  TRY_SET(Program * program, call.program());
  TRY_SET(LiveModule module, program->namedCopy(before));
  if (call.service.listener)
    call.service.listener(step);
  return StepToWatch{std::move(module), std::move(step)};
}

} // namespace

Expected<json::Value> controlFlow(Service::Call &call) {
  Fields in(call.request);
  auto beforeSteps = in.get<Sequence>("before");
  auto afterSteps = in.get<Sequence>("after");
  auto function = in.get<std::optional<std::string>>("function");
  TRY(in.check());
  TRY_SET(Program * program, call.program());
  TRY_SET(LiveModule before, program->namedCopy(beforeSteps));
  TRY_SET(LiveModule after, program->namedCopy(afterSteps));

  ControlFlow flow = compareControlFlow(*before, *after, function);
  return json::Object{{"functions", json::Array(map_range(flow.functions, describeFunction))},
                      {"function", flow.function},
                      {"before", json::Array(map_range(flow.before, describeBlock))},
                      {"after", json::Array(map_range(flow.after, describeBlock))}};
}

Expected<json::Value> remarks(Service::Call &call) {
  TRY_SET(StepToWatch watched, readStep(call));
  TRY_SET(std::vector<Remark> found, collectRemarks(*watched.module, watched.step));
  return json::Array(map_range(found, describeRemark));
}

/// The code that the runs point into is the reply's one blob.
Expected<json::Value> trace(Service::Call &call) {
  TRY_SET(StepToWatch watched, readStep(call));
  TRY_SET(PassTrace traced, tracePasses(*watched.module, watched.step));
  call.output.push_back(std::move(traced.code));
  return json::Object{{"runs", json::Array(map_range(traced.runs, describeRun))},
                      {"fingerprint", traced.fingerprint}};
}

} // namespace phasewalk::methods
