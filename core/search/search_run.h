// A search from start to finish: baselines, the algorithm, then the check and the replay that
// verify its answer.
#pragma once

#include "core/search/algorithms.h"

namespace phasewalk {

class SearchRun {
public:
  /// Checks the options, and submits the first jobs.
  static llvm::Expected<std::unique_ptr<SearchRun>>
  start(llvm::StringRef algorithm, const llvm::json::Object &options, size_t workers);

  /// Where workers get their jobs and leave their replies.
  Scheduler &scheduler() { return search.scheduler; }
  /// Goes on as far as the replies allow. `seconds` is the time since the start.
  void advance(double seconds);
  /// Gives up searching, and finishes with the best so far.
  void stop();

  bool isSearching() const { return phase == Phase::Searching; }
  bool isFinished() const { return task->await_ready(); }
  llvm::json::Object progress() { return describe(/*isResult=*/false); }
  /// Once it is finished, and only once.
  llvm::Expected<llvm::json::Object> result();
  std::vector<std::string> takeLog() { return search.takeLog(); }

private:
  SearchRun(Options options, const Reward &reward, Sequence actions, Sequence named, size_t workers)
      : search(std::move(options), reward, std::move(actions), std::move(named), workers) {}

  Task<llvm::Error> run(const AlgorithmSpec &spec);
  Task<llvm::Error> awaitBaseline(Baseline baseline, Ticket ticket);
  Task<llvm::Error> exportLine(Candidate candidate);
  Task<llvm::Error> verifyBest();
  llvm::json::Object describe(bool isResult);

  SearchContext search;
  std::unique_ptr<Algorithm> algorithm;
  enum class Phase : uint8_t { Baselines, Searching, Verifying } phase = Phase::Baselines;
  std::string pipeline;
  bool verified = false;
  /// Last, because it refers to the rest.
  std::unique_ptr<Task<llvm::Error>> task;
};

} // namespace phasewalk
