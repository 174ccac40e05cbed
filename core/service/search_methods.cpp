#include "core/check/checker.h"
#include "core/search/search_run.h"
#include "core/service/methods.h"

using namespace llvm;

namespace phasewalk::methods {

Expected<Evaluation> evaluate(Call &call, CostRequest &request) {
  TRY_SET(Program * program, call.program());
  return phasewalk::evaluate(*program, call.service.assets,
                             {.steps = request.steps,
                              .cost = request.cost,
                              .willExpand = request.willExpand.value_or(false),
                              .isEstimate = request.isEstimate.value_or(false),
                              .features = request.features.value_or(std::vector<uint64_t>())});
}

Expected<check::Verdict> check(Call &call, check::CheckRequest &request) {
  TRY_SET(Program * program, call.program());
  return check::checkSteps(*program, request);
}

Expected<std::string> doJob(Call &call, Job &job) {
  TRY_SET(Program * program, call.program());
  return phasewalk::doJob(*program, call.service.assets, job);
}

Expected<Nothing> startSearch(Call &call, StartSearchRequest &request) {
  const json::Object *options = request.options.json.getAsObject();
  TRY_SET(call.service.searches[request.id],
          SearchRun::start(request.algorithm, options ? *options : json::Object(),
                           {request.workers, request.isIr, request.backEnd,
                            request.hasOwnReward.value_or(false), request.instructions}));
  return Nothing{};
}

Expected<Turn> exchange(Call &call, ExchangeRequest &request) {
  auto found = call.service.searches.find(request.id);
  if (found == call.service.searches.end())
    return unmet(NeedsSearch{});
  SearchRun &run = *found->second;

  for (FinishedBatch &batch : request.finished)
    TRY(run.scheduler().tell(batch.worker, batch.outcomes, std::move(batch.unreached)));
  if (request.stop)
    run.stop();
  run.advance(request.seconds);

  Turn turn{run.takeLog(), run.isSearching(), run.scheduler().wantsTurn()};
  if (run.isFinished()) {
    TRY_SET(turn.report, run.result());
    return turn;
  }
  for (auto &[worker, jobs] : run.scheduler().ask(request.idle, run.workers()))
    turn.batches.push_back({worker, std::move(jobs)});
  if (request.wantsProgress)
    turn.report = run.progress();
  return turn;
}

Expected<Nothing> endSearch(Call &call, RunId &run) {
  call.service.searches.erase(run.id);
  return Nothing{};
}

} // namespace phasewalk::methods
