// The jobs of one search, between the coroutines that want them and the workers that do them.
//
// A search submits jobs and awaits them in an order of its own choosing, so nothing that it sees
// need depend on which worker finished first. Outside, ask() hands jobs out and tell() takes their
// replies.
#pragma once

#include "llvm/Support/JSON.h"

#include <coroutine>
#include <deque>
#include <map>
#include <memory>
#include <unordered_map>

namespace phasewalk {

/// A call for a worker's Service.
struct Job {
  uint64_t ticket = 0;
  std::string method;
  /// As JSON text, which the router between the workers passes on unread.
  std::string request;
};

struct JobReply {
  /// Null if the job failed or was cancelled.
  llvm::json::Value result = nullptr;
  /// Why it failed. Empty if it was cancelled.
  std::string error = {};
  /// Who did it, and so holds the state that it reached.
  int worker = -1;

  bool wasCancelled() const { return error.empty() && result.getAsNull(); }
  template <typename Result> std::optional<Result> read() const {
    Result value;
    llvm::json::Path::Root root;
    return fromJSON(result, value, root) ? std::optional(std::move(value)) : std::nullopt;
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

class Scheduler {
public:
  static constexpr int anyWorker = -1;

  Ticket submit(std::string method, const llvm::json::Value &request,
                int preferredWorker = anyWorker);
  /// For a job that only the user's stop cancels. It is taken even when the search's time is up.
  Ticket submitBeyondBudget(std::string method, const llvm::json::Value &request,
                            int preferredWorker = anyWorker);
  /// As if for a job that was cancelled.
  static Ticket answeredTicket();

  using Pause = Ticket::Awaiter;
  /// Ends at the next `wake`, which comes when there is news.
  Pause nextTurn();
  /// The same, but asks for that turn at once: for a search that has work but must let others
  /// speak.
  Pause yieldIf(bool condition);
  bool wantsTurn() const { return isYielding; }

  /// The next jobs for an idle worker: its own, else anyone's, else the last of another's.
  std::vector<Job> ask(int worker, size_t workers);
  /// `reply` is the text of a Service's reply.
  llvm::Error tell(uint64_t ticket, llvm::StringRef reply, int worker);
  /// Takes back jobs that a worker was given and did not reach.
  void giveBack(int worker, std::vector<Job> jobs);

  /// Answers open jobs as cancelled, and all new ones until `reopen`.
  void close(bool sparesOutlasting);
  void reopen() { isClosed = false; }
  /// Resumes the coroutines whose replies have come.
  void wake();

private:
  void answer(uint64_t ticket, JobReply reply);
  bool isWanted(const Job &job);

  uint64_t nextTicket = 0;
  std::map<int, std::deque<Job>> queues;
  std::map<uint64_t, std::weak_ptr<Ticket::Pending>> unanswered;
  std::deque<std::shared_ptr<Ticket::Pending>> answered;
  Ticket turn;
  Ticket passedTurn = answeredTicket();
  bool isYielding = false;
  bool isClosed = false;
};

} // namespace phasewalk
