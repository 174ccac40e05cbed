// A search from start to finish: baselines, the algorithm, then the check and the replay that
// verify its answer.
#pragma once

#include "core/search/algorithms/table.h"
#include "core/state/export.h"

namespace phasewalk {

class SearchRun {
public:
  /// Checks the options, and submits the first jobs.
  static llvm::Expected<std::unique_ptr<SearchRun>> start(llvm::StringRef algorithm,
                                                          const llvm::json::Object &options,
                                                          const SearchSetting &setting = {});

  /// Where workers get their jobs and leave their replies.
  Scheduler &scheduler() { return search.scheduler; }
  size_t workers() const { return search.workers; }
  /// Goes on as far as the replies allow. `seconds` is the time since the start.
  void advance(double seconds);
  /// Gives up searching, and finishes with the best so far. A large program would take long to
  /// check and replay, so its search ends at once, with the best that has already passed the check.
  void stop();

  bool isSearching() const { return phase == SearchPhase::Searching; }
  bool isFinished() const { return isAbandoned || task->await_ready(); }
  SearchReport progress() { return describe(/*isResult=*/false); }
  /// Call it once, when the run is finished.
  llvm::Expected<SearchReport> result();
  std::vector<std::string> takeLog() { return search.takeLog(); }

private:
  SearchRun(CommonOptions options, const Reward &reward, ActionChoice choice,
            const SearchSetting &setting)
      : search(std::move(options), reward, std::move(choice), setting) {}

  Task<llvm::Error> run(const AlgorithmSpec &spec);
  Task<llvm::Error> awaitBaseline(Baseline baseline, Ticket ticket);
  Task<llvm::Error> exportLine(Candidate candidate);
  Task<llvm::Error> verifyBest();
  llvm::Error abandon();
  SearchReport describe(bool isResult);

  SearchContext search;
  std::unique_ptr<Algorithm> algorithm;
  Command command = Command::Search;
  SearchPhase phase = SearchPhase::Baselines;
  bool isAbandoned = false;
  ExportedLine line;
  /// It comes last, so that it is destroyed before the members that it refers to.
  std::unique_ptr<Task<llvm::Error>> task;
};

} // namespace phasewalk
