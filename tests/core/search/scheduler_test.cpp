#include "core/search/jobs/evaluation.h"
#include "core/search/runtime/scheduler.h"
#include "tests/core/support.h"

using namespace phasewalk;

TEST_CASE("a job goes to the worker that it prefers, and is stolen only if that one is busy") {
  Scheduler scheduler;
  Ticket first = scheduler.submit(EvaluationRequest{}, 1);
  auto batches = scheduler.ask({0, 1}, 2);
  CHECK(batches.size() == 1);
  CHECK(batches[1].size() == 1);

  Ticket second = scheduler.submit(EvaluationRequest{}, 1);
  CHECK(scheduler.ask(0, 2)[0].size() == 1);
  CHECK(scheduler.ask({0, 1}, 2).empty());
}

TEST_CASE(
    "a worker that reached few of its jobs is given fewer, and those that it left come first") {
  Scheduler scheduler;
  std::vector<Ticket> tickets(100);
  for (Ticket &ticket : tickets)
    ticket = scheduler.submit(EvaluationRequest{}, 0);
  std::vector<Job> jobs = scheduler.ask(0, 1)[0];
  REQUIRE(jobs.size() == 64);

  JobOutcome done{jobs[0].ticket, "{}"};
  llvm::cantFail(scheduler.tell(0, done, {jobs.begin() + 1, jobs.end()}));
  CHECK(tickets[0].isAnswered());
  std::vector<Job> next = scheduler.ask(0, 1)[0];
  REQUIRE(next.size() == 2);
  CHECK(next[0].ticket == jobs[1].ticket);
}
