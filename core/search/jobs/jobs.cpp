#include "core/search/jobs/jobs.h"

#include "core/check/checker.h"
#include "core/search/jobs/body_jobs.h"
#include "core/search/jobs/recipe_jobs.h"
#include "core/state/export.h"
#include "core/support/message_json.h"
#include "core/support/names.h"

using namespace llvm;

namespace phasewalk {
namespace {

struct JobKind {
  StringLiteral name;
  Expected<std::string> (*run)(Program &, const Assets &, StringRef request);
};

/// `Work` takes the program, the assets if it needs them, and the request.
template <typename Request, auto Work> constexpr JobKind jobKind() {
  return {Request::messageName,
          [](Program &program, const Assets &assets, StringRef text) -> Expected<std::string> {
            TRY_SET(Request request, decodeText<Request>(text));
            if constexpr (std::invocable<decltype(Work), Program &, Request>) {
              TRY_SET(auto result, Work(program, request));
              return encode(result);
            } else {
              TRY_SET(auto result, Work(program, assets, request));
              return encode(result);
            }
          }};
}

Expected<ExportedLine> exportJob(Program &program, const ExportRequest &request) {
  return exportSequence(program, request.steps, request.expected, request.tryShortForm);
}

constexpr JobKind jobKinds[] = {
    jobKind<BodyRequest, stepBodies>(),
    jobKind<EvaluationRequest, evaluate>(),
    jobKind<TraceRequest, trace>(),
    jobKind<PartsRequest, takeApart>(),
    jobKind<check::CheckRequest, check::checkSteps>(),
    jobKind<check::ReachRequest, check::listRunFunctions>(),
    jobKind<WeighRequest, weigh>(),
    jobKind<CalleesRequest, listCallees>(),
    jobKind<ExportRequest, exportJob>(),
};

} // namespace

Expected<std::string> doJob(Program &program, const Assets &assets, const Job &job) {
  TRY_SET(const JobKind *kind, findRow<JobKind>(jobKinds, "kind of job", job.kind));
  TRY_SET(Program * subject, job.sampleSize > 0 ? program.sample(job.sampleSize) : &program);
  return kind->run(*subject, assets, job.request);
}

} // namespace phasewalk
