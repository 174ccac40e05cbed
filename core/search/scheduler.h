// The jobs of one search, between the coroutine that wants them and the workers that do them.
//
// The coroutine submits jobs and awaits them in an order of its own choosing, so nothing that it
// sees depends on which worker finished first. Outside, ask() hands jobs out and tell() takes
// their replies.
#pragma once

#include "llvm/Support/JSON.h"

#include <coroutine>
#include <deque>
#include <map>
#include <unordered_map>

namespace phasewalk {

/// A call for a worker's Service.
struct Job {
  uint64_t ticket = 0;
  std::string method;
  llvm::json::Value request = nullptr;
};

struct JobReply {
  /// Null if the job failed or was cancelled.
  llvm::json::Value result = nullptr;
  /// Why it failed. Empty if it was cancelled.
  std::string error = {};
  /// Who did it, and so holds the state that it reached.
  int worker = -1;
};

class Scheduler {
public:
  static constexpr int anyWorker = -1;

  /// Returns a ticket, to be awaited once or abandoned.
  uint64_t submit(std::string method, llvm::json::Value request, int preferredWorker = anyWorker);

  struct Awaiter {
    Scheduler &scheduler;
    uint64_t ticket;
    bool await_ready() const { return scheduler.hasReply(ticket); }
    void await_suspend(std::coroutine_handle<> handle) { scheduler.waiter = {handle, ticket}; }
    JobReply await_resume() { return std::move(*scheduler.open.extract(ticket).mapped()); }
  };
  Awaiter reply(uint64_t ticket) { return {*this, ticket}; }
  bool hasReply(uint64_t ticket) const;
  void abandon(uint64_t ticket);

  /// The next jobs for an idle worker: its own, else anyone's, else the last of another's.
  std::vector<Job> ask(int worker, size_t workers);
  void tell(uint64_t ticket, JobReply reply);
  /// Takes back jobs that a worker was given and did not reach.
  void giveBack(int worker, std::vector<Job> jobs);
  /// Answers every open job as cancelled.
  void cancelAll();
  /// Resumes the coroutine if what it waits for has come.
  void wake();

private:
  uint64_t nextTicket = 0;
  std::map<int, std::deque<Job>> queues;
  /// The tickets that have not been awaited, with the replies that have come.
  std::unordered_map<uint64_t, std::optional<JobReply>> open;
  std::pair<std::coroutine_handle<>, uint64_t> waiter;
};

} // namespace phasewalk
