// The jobs of one search, between the coroutines that want them and the workers that do them.
//
// A search submits jobs and awaits them in an order of its own choosing, so nothing that it sees
// need depend on which worker finished first. Outside, ask() hands jobs out and tell() takes their
// replies.
#pragma once

#include "core/search/jobs/jobs.h"
#include "core/support/message_json.h"

#include <coroutine>
#include <deque>
#include <map>
#include <memory>
#include <unordered_map>

#include "llvm/Support/SaveAndRestore.h"

namespace phasewalk {

struct JobReply {
  /// Null if the job failed or was cancelled.
  llvm::json::Value result = nullptr;
  /// Why it failed. Empty if it was cancelled.
  std::string error = {};
  /// The step that made it fail, if one did.
  std::optional<Step> culprit = std::nullopt;
  /// The worker that did it, and so holds the state that it reached.
  int worker = -1;

  bool wasCancelled() const { return error.empty() && result.getAsNull(); }
  template <typename Result> std::optional<Result> read() const {
    Result value;
    llvm::json::Path::Root root;
    return readJson(result, value, root) ? std::optional(std::move(value)) : std::nullopt;
  }
};

/// A claim on a job's reply, which any number of coroutines may await. A job whose tickets are all
/// gone is not handed out.
class Ticket {
  friend class Scheduler;
  struct Pending {
    bool isAnswered = false;
    bool outlastsBudget = false;
    JobReply reply;
    /// Weak, because a coroutine may be destroyed while it waits.
    std::vector<std::weak_ptr<std::coroutine_handle<>>> waiters;
  };
  std::shared_ptr<Pending> pending = std::make_shared<Pending>();

public:
  struct Awaiter {
    std::shared_ptr<Pending> pending;
    std::shared_ptr<std::coroutine_handle<>> waiter = nullptr;

    bool await_ready() const { return pending->isAnswered; }
    void await_suspend(std::coroutine_handle<> handle) {
      waiter = std::make_shared<std::coroutine_handle<>>(handle);
      pending->waiters.push_back(waiter);
    }
    /// Valid as long as the ticket.
    const JobReply &await_resume() const { return pending->reply; }
  };

  Awaiter operator co_await() const { return {pending}; }
  bool isAnswered() const { return pending->isAnswered; }
};

/// Its copies share their jobs, and differ only in what those run on.
class Scheduler {
public:
  static constexpr int anyWorker = -1;

  /// A copy whose jobs run on a sample of the program that has so many instructions.
  Scheduler forSample(uint64_t instructions) const;

  /// `request` is of one of the types in jobs/jobs.cpp.
  template <IsMessage Request>
  Ticket submit(const Request &request, int preferredWorker = anyWorker) {
    if (shared->isClosed)
      return answeredTicket();
    constexpr bool needsFreshInstance = requires { Request::needsFreshInstance; };
    return enqueue({.kind = Request::messageName.str(),
                    .request = encode(request),
                    .needsFreshInstance = needsFreshInstance,
                    .sampleSize = sampleSize},
                   preferredWorker);
  }
  /// For a job that only the user's stop cancels. It is taken even when the search's time is up.
  template <IsMessage Request>
  Ticket submitBeyondBudget(const Request &request, int preferredWorker = anyWorker) {
    llvm::SaveAndRestore open(shared->isClosed, false);
    Ticket ticket = submit(request, preferredWorker);
    ticket.pending->outlastsBudget = true;
    return ticket;
  }
  /// As if for a job that was cancelled.
  static Ticket answeredTicket();

  using Pause = Ticket::Awaiter;
  /// Ends at the next `wake`, which comes when there is news.
  Pause nextTurn();
  /// Like nextTurn, but asks for that turn at once. A search that is busy with work of its own
  /// pauses in this way, so that it can report progress and be stopped.
  Pause yieldIf(bool condition);
  bool wantsTurn() const { return shared->isYielding; }

  /// The next jobs for idle workers, of the `workers` that there are. Each gets those that prefer
  /// it. One that is then left with none gets those that prefer nobody, or else the last ones in
  /// the longest queue.
  std::map<int, std::vector<Job>> ask(llvm::ArrayRef<int> idle, size_t workers);
  /// Takes the outcomes of a worker's batch, and takes back the jobs that it did not reach.
  llvm::Error tell(int worker, llvm::ArrayRef<JobOutcome> outcomes, std::vector<Job> unreached);

  /// Answers open jobs as cancelled, and all new ones until `reopen`.
  void close(bool sparesOutlasting);
  void reopen() { shared->isClosed = false; }
  /// Resumes the coroutines whose replies have come.
  void wake();

private:
  Ticket enqueue(Job job, int preferredWorker);
  void answer(uint64_t ticket, JobReply reply);
  bool isWanted(const Job &job);
  std::vector<Job> takeBatch(int worker, int owner, size_t workers);

  struct Shared {
    uint64_t nextTicket = 0;
    std::map<int, std::deque<Job>> queues;
    /// How many jobs each worker is likely to reach in one batch, since sending more is wasted.
    std::map<int, size_t> reach;
    std::map<uint64_t, std::weak_ptr<Ticket::Pending>> unanswered;
    std::deque<std::shared_ptr<Ticket::Pending>> answered;
    Ticket turn;
    Ticket passedTurn = answeredTicket();
    bool isYielding = false;
    bool isClosed = false;
  };
  std::shared_ptr<Shared> shared = std::make_shared<Shared>();
  uint64_t sampleSize = 0;
};

} // namespace phasewalk
