#include "core/check/checker.h"
#include "core/search/body_jobs.h"
#include "core/service/methods.h"

using namespace llvm;

namespace phasewalk::methods {
namespace {

json::Value describeJob(const Job &job) {
  return json::Object{{"ticket", job.ticket}, {"method", job.method}, {"request", job.request}};
}

/// Reads the call's request, and does `work` with it on the call's program.
template <typename Request, typename Work>
Expected<json::Value> doJob(Service::Call &call, Work work) {
  Request request;
  if (json::Path::Root root; !fromJSON(call.request, request, root))
    return root.getError();
  TRY_SET(Program * program, call.program());
  return work(*program, request);
}

/// Takes one worker's batch: jobs with the text of a Reply, and jobs that it did not reach.
Error takeBatch(Scheduler &scheduler, int worker, const json::Array &jobs) {
  std::vector<Job> unreached;
  for (const json::Value &job : jobs) {
    Fields in(job);
    auto ticket = in.get<uint64_t>("ticket");
    auto reply = in.get<std::optional<std::string>>("reply");
    auto method = in.get<std::string>("method", "");
    auto request = in.get<std::string>("request", "");
    TRY(in.check());
    if (!reply)
      unreached.push_back({ticket, method, request});
    else if (Error error = scheduler.tell(ticket, *reply, worker))
      return error;
  }
  scheduler.giveBack(worker, std::move(unreached));
  return Error::success();
}

} // namespace

Expected<json::Value> evaluate(Service::Call &call) {
  return doJob<EvaluationRequest>(call, [&](Program &program, const auto &request) {
    return phasewalk::evaluate(program, call.service.assets, request);
  });
}

Expected<json::Value> traceSteps(Service::Call &call) {
  return doJob<TraceRequest>(call, [&](Program &program, const auto &request) {
    return phasewalk::trace(program, call.service.assets, request);
  });
}

Expected<json::Value> checkSteps(Service::Call &call) {
  return doJob<check::CheckRequest>(call, check::checkSteps);
}

Expected<json::Value> takeApart(Service::Call &call) {
  return doJob<EvaluationRequest>(call, phasewalk::takeApart);
}

Expected<json::Value> stepBody(Service::Call &call) {
  return doJob<BodyRequest>(call, phasewalk::stepBody);
}

Expected<json::Value> startSearch(Service::Call &call) {
  Fields in(call.request);
  auto id = in.get<int64_t>("id");
  auto algorithm = in.get<std::string>("algorithm");
  auto workers = in.get<uint64_t>("workers");
  TRY(in.check());
  const json::Object *options = call.request.getAsObject()->getObject("options");
  TRY_SET(call.service.searches[id],
          SearchRun::start(algorithm, options ? *options : json::Object(), workers));
  return nullptr;
}

/// One turn of the coordinator: takes what workers have done, and hands the idle ones more.
Expected<json::Value> exchange(Service::Call &call) {
  Fields in(call.request);
  auto id = in.get<int64_t>("id");
  auto seconds = in.get<double>("seconds");
  auto idle = in.get<std::vector<int>>("idle");
  auto workers = in.get<uint64_t>("workers");
  bool stop = in.get("stop", false);
  bool wantsProgress = in.get("wantsProgress", false);
  TRY(in.check());
  auto found = call.service.searches.find(id);
  if (found == call.service.searches.end() || !found->second)
    return make_error<Failure>(Failure::NeedsSearch, "This instance has not started the search.");
  SearchRun &run = *found->second;

  for (const json::Value &batch : *call.request.getAsObject()->getArray("finished")) {
    const json::Object &fields = *batch.getAsObject();
    TRY(takeBatch(run.scheduler(), static_cast<int>(fields.getInteger("worker").value_or(0)),
                  *fields.getArray("jobs")));
  }
  if (stop)
    run.stop();
  run.advance(seconds);

  json::Object turn{{"log", run.takeLog()},
                    {"isSearching", run.isSearching()},
                    {"wantsTurn", run.scheduler().wantsTurn()}};
  if (run.isFinished()) {
    TRY_SET(turn["result"], run.result());
    return turn;
  }
  json::Array batches;
  for (int worker : idle)
    if (std::vector<Job> jobs = run.scheduler().ask(worker, workers); !jobs.empty())
      batches.push_back(
          json::Object{{"worker", worker}, {"jobs", json::Array(map_range(jobs, describeJob))}});
  turn["batches"] = std::move(batches);
  if (wantsProgress)
    turn["progress"] = run.progress();
  return turn;
}

Expected<json::Value> endSearch(Service::Call &call) {
  Fields in(call.request);
  call.service.searches.erase(in.get<int64_t>("id"));
  TRY(in.check());
  return nullptr;
}

} // namespace phasewalk::methods
