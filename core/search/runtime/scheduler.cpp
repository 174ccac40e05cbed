#include "core/search/runtime/scheduler.h"

#include "core/support/error.h"
#include "core/support/invariant.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace phasewalk {
namespace {

constexpr size_t largestBatch = 64;

} // namespace

Ticket Scheduler::answeredTicket() {
  Ticket ticket;
  ticket.pending->isAnswered = true;
  return ticket;
}

Scheduler Scheduler::forSample(uint64_t instructions) const {
  Scheduler copy = *this;
  copy.sampleSize = instructions;
  return copy;
}

Ticket Scheduler::enqueue(Job job, int preferredWorker) {
  Ticket ticket;
  job.ticket = shared->nextTicket++;
  shared->unanswered[job.ticket] = ticket.pending;
  shared->queues[preferredWorker].push_back(std::move(job));
  return ticket;
}

Scheduler::Pause Scheduler::nextTurn() { return {shared->turn.pending}; }

Scheduler::Pause Scheduler::yieldIf(bool condition) {
  shared->isYielding |= condition;
  return {(condition ? shared->turn : shared->passedTurn).pending};
}

bool Scheduler::isWanted(const Job &job) {
  auto found = shared->unanswered.find(job.ticket);
  if (found == shared->unanswered.end())
    return false;
  if (!found->second.expired())
    return true;
  shared->unanswered.erase(found);
  return false;
}

std::vector<Job> Scheduler::takeBatch(int worker, int owner, size_t workers) {
  size_t queued = 0;
  for (const auto &entry : shared->queues)
    queued += entry.second.size();
  // Batches shrink as the work runs out, so that workers finish together.
  size_t wanted = std::clamp<size_t>(workers == 1 ? queued : queued / (2 * workers), 1,
                                     shared->reach.try_emplace(worker, largestBatch).first->second);
  std::deque<Job> &queue = shared->queues[owner];
  bool steals = owner != worker && owner != anyWorker;
  std::vector<Job> jobs;
  while (jobs.empty() && !queue.empty()) {
    auto count = static_cast<ptrdiff_t>(std::min(wanted, queue.size()));
    auto first = steals ? queue.end() - count : queue.begin();
    jobs.assign(std::move_iterator(first), std::move_iterator(first + count));
    queue.erase(first, first + count);
    llvm::erase_if(jobs, [&](const Job &job) { return !isWanted(job); });
  }
  return jobs;
}

std::map<int, std::vector<Job>> Scheduler::ask(ArrayRef<int> idle, size_t workers) {
  std::map<int, std::vector<Job>> batches;
  auto feed = [&](int worker, int owner) {
    if (batches.contains(worker))
      return;
    if (std::vector<Job> jobs = takeBatch(worker, owner, workers); !jobs.empty())
      batches[worker] = std::move(jobs);
  };
  for (int worker : idle)
    feed(worker, worker);
  for (int worker : idle) {
    feed(worker, anyWorker);
    while (!batches.contains(worker)) {
      auto longest = std::ranges::max_element(
          shared->queues, {}, [](const auto &entry) { return entry.second.size(); });
      if (longest->second.empty())
        break;
      feed(worker, longest->first);
    }
  }
  return batches;
}

void Scheduler::answer(uint64_t ticket, JobReply reply) {
  auto entry = shared->unanswered.extract(ticket);
  if (auto pending = entry ? entry.mapped().lock() : nullptr) {
    INVARIANT(!pending->isAnswered, "A job is answered once.");
    pending->reply = std::move(reply);
    pending->isAnswered = true;
    shared->answered.push_back(std::move(pending));
  }
}

Error Scheduler::tell(int worker, ArrayRef<JobOutcome> outcomes, std::vector<Job> unreached) {
  for (const JobOutcome &outcome : outcomes) {
    JobReply reply{.worker = worker};
    if (outcome.failure) {
      reply.error = outcome.failure->message;
      reply.culprit = outcome.failure->culprit;
    } else {
      TRY_SET(reply.result, json::parse(outcome.result.value_or("")));
    }
    answer(outcome.ticket, std::move(reply));
  }
  size_t &reach = shared->reach[worker];
  reach = std::clamp<size_t>(std::max(2 * outcomes.size(), unreached.empty() ? reach : 0), 1,
                             largestBatch);
  for (Job &job : reverse(unreached))
    shared->queues[worker].push_front(std::move(job));
  return Error::success();
}

void Scheduler::close(bool sparesOutlasting) {
  shared->isClosed = true;
  for (const auto &[ticket, claim] : make_early_inc_range(shared->unanswered))
    if (auto pending = claim.lock(); !(pending && pending->outlastsBudget && sparesOutlasting))
      answer(ticket, {});
}

void Scheduler::wake() {
  shared->isYielding = false;
  shared->passedTurn = std::exchange(shared->turn, Ticket());
  shared->passedTurn.pending->isAnswered = true;
  shared->answered.push_back(shared->passedTurn.pending);
  while (!shared->answered.empty()) {
    auto waiters = std::move(shared->answered.front()->waiters);
    shared->answered.pop_front();
    for (const auto &waiter : waiters)
      if (auto handle = waiter.lock())
        handle->resume();
  }
}

} // namespace phasewalk
