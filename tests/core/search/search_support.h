// Runs searches in one process, on workers that finish in a random order.
#pragma once

#include "core/search/search_run.h"
#include "core/service/methods.h"
#include "core/support/random.h"
#include "tests/core/support.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace phasewalk {

struct Searched {
  llvm::json::Value result = nullptr;
  std::string log;
  /// By all workers together.
  uint64_t passesRun = 0;

  /// The part of the result at a path such as "best.cost", as JSON.
  std::string at(llvm::StringRef path) const {
    const llvm::json::Value *part = &result;
    for (llvm::StringRef key : llvm::split(path, '.'))
      part = part->getAsArray() ? &(*part->getAsArray())[std::stoul(key.str())]
                                : part->getAsObject()->get(key);
    return llvm::formatv("{0}", *part);
  }
  double number(llvm::StringRef path) const { return std::stod(at(path)); }
};

/// Each job takes a millisecond on the search's clock. After `stopAfter` jobs, it is told to stop.
inline Searched runSearch(llvm::StringRef ir, llvm::StringRef algorithm,
                          const llvm::json::Object &options, size_t workers = 1,
                          size_t stopAfter = SIZE_MAX) {
  Searched searched;
  std::deque<Service> services;
  for (size_t i = 0; i < workers; ++i)
    services.emplace_back([&](llvm::StringRef) { ++searched.passesRun; })
        .call(methods::open, "p", {{must(prepareProgram("a.ll", ir)).bitcode}, "", {}});

  std::unique_ptr<SearchRun> run = must(SearchRun::start(algorithm, options, {workers}));
  std::vector<std::vector<Job>> held(workers);
  Random random(workers);
  for (size_t jobsDone = 0; !run->isFinished();) {
    int worker = static_cast<int>(random.below(workers));
    for (const Job &job : held[worker]) {
      Outcome<std::string> done = services[worker].call(methods::doJob, "p", job);
      JobOutcome outcome{job.ticket, done.result};
      if (done.refusal)
        outcome.failure = {done.refusal->message, done.refusal->culprit};
      llvm::cantFail(run->scheduler().tell(worker, outcome, {}));
      ++jobsDone;
    }
    if (jobsDone >= stopAfter)
      run->stop();
    run->advance(static_cast<double>(jobsDone) / 1000);
    held[worker] = run->scheduler().ask(worker, workers)[worker];
  }
  searched.log = llvm::join(run->takeLog(), "\n");
  searched.result = asJson(must(run->result()));
  return searched;
}

} // namespace phasewalk
