#include "core/service/service.h"

#include "core/execution/host_job.h"
#include "core/service/methods.h"
#include "core/support/names.h"

using namespace llvm;

namespace phasewalk {
namespace {

struct MethodRow {
  StringLiteral name;
  methods::Method *run;
};

constexpr MethodRow methodTable[] = {
    {"evaluate", methods::evaluate},
    {"stepBody", methods::stepBody},
    {"traceSteps", methods::traceSteps},
    {"check", methods::checkSteps},
    {"takeApart", methods::takeApart},
    {"step", methods::step},
    {"exchange", methods::exchange},
    {"configure", methods::configure},
    {"fail", methods::fail},
    {"catalog", methods::catalog},
    {"prepare", methods::prepare},
    {"open", methods::open},
    {"addAsset", methods::addAsset},
    {"emitFile", methods::emitFile},
    {"quoteCommands", methods::quoteCommands},
    {"parse", methods::parse},
    {"parseWithNotes", methods::parseWithNotes},
    {"export", methods::exportLine},
    {"startSearch", methods::startSearch},
    {"endSearch", methods::endSearch},
    {"wrap", methods::wrap},
    {"caveat", methods::caveat},
    {"commandline", methods::commandline},
    {"checkReward", methods::checkReward},
    {"space", methods::space},
    {"controlFlow", methods::controlFlow},
    {"remarks", methods::remarks},
    {"trace", methods::trace},
    {"traceDecisions", methods::traceDecisions},
    {"evaluatePolicy", methods::evaluatePolicy},
    {"replayDecisions", methods::replayDecisions},
    {"collectTrajectories", methods::collectTrajectories},
    {"buildQuantiles", methods::buildQuantiles},
    {"preprocess", methods::preprocess},
    {"readBuckets", methods::readBuckets},
    {"writeBuckets", methods::writeBuckets},
    {"rollout", methods::rollout},
    {"startTraining", methods::startTraining},
    {"train", methods::train},
    {"endTraining", methods::endTraining},
};

json::Value describeError(Error error) {
  static constexpr StringLiteral kindNames[] = {"input",       "step",        "needs-program",
                                                "needs-steps", "needs-asset", "needs-search"};
  StringRef kind = kindNames[Failure::Input];
  std::string message;
  handleAllErrors(
      std::move(error),
      [&](const Failure &failure) {
        kind = kindNames[failure.kind];
        message = failure.text;
      },
      [&](const ErrorInfoBase &other) { message = other.message(); });
  return json::Object{{"kind", kind}, {"message", json::fixUTF8(message)}};
}

} // namespace

Expected<Program *> Service::Call::program() const {
  auto &programs = service.programs;
  auto found = find_if(programs, [&](const auto &entry) { return entry.first == programId; });
  if (found == programs.end())
    return make_error<Failure>(Failure::NeedsProgram, "This instance has not opened the program.");
  programs.splice(programs.begin(), programs, found);
  return &found->second;
}

Expected<json::Value> Service::dispatch(StringRef method, StringRef program, StringRef request,
                                        Blobs input, Blobs &output) {
  TRY_SET(const MethodRow *row, findRow<MethodRow>(methodTable, "method", method));
  TRY_SET(json::Value parsed, json::parse(request));
  Call call{*this, program, parsed, std::move(input), output};
  return row->run(call);
}

Reply Service::call(StringRef method, StringRef program, StringRef request, Blobs blobs) {
  Reply reply;
  Expected<json::Value> result = dispatch(method, program, request, std::move(blobs), reply.blobs);
  if (result && method != "addAsset")
    forgetJobAnswers(assets);
  json::Value body = result ? json::Object{{"result", std::move(*result)}}
                            : json::Object{{"error", describeError(result.takeError())}};
  raw_string_ostream out(reply.json);
  out.SetBuffered();
  out << body;
  out.flush();
  trim();
  return reply;
}

void Service::trim() {
  constexpr size_t mostPrograms = 32;
  constexpr size_t budget = 3 * StateCache::defaultBudget;
  if (programs.empty())
    return;
  programs.front().second.trim();
  size_t memory = 0;
  for (const auto &[id, program] : programs)
    memory += program.memory();
  while (programs.size() > 1 && (programs.size() > mostPrograms || memory > budget)) {
    memory -= programs.back().second.memory();
    programs.pop_back();
  }
}

} // namespace phasewalk
