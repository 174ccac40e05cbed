#include "core/search/scheduler.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace phasewalk {

uint64_t Scheduler::submit(std::string method, json::Value request, int preferredWorker) {
  queues[preferredWorker].push_back({nextTicket, std::move(method), std::move(request)});
  open.try_emplace(nextTicket);
  return nextTicket++;
}

bool Scheduler::hasReply(uint64_t ticket) const { return open.at(ticket).has_value(); }

void Scheduler::abandon(uint64_t ticket) { open.erase(ticket); }

std::vector<Job> Scheduler::ask(int worker, size_t workers) {
  constexpr size_t largestBatch = 64;
  size_t queued = 0;
  for (const auto &[owner, queue] : queues)
    queued += queue.size();
  // Batches shrink as the work runs out, so that workers finish together.
  size_t wanted = std::clamp<size_t>(queued / (2 * workers), 1, largestBatch);

  std::deque<Job> *queue = queues[worker].empty() ? &queues[anyWorker] : &queues[worker];
  bool steals = queue->empty();
  if (steals)
    queue = &max_element(queues, [](const auto &a, const auto &b) {
               return a.second.size() < b.second.size();
             })->second;

  auto count = static_cast<ptrdiff_t>(std::min(wanted, queue->size()));
  auto first = steals ? queue->end() - count : queue->begin();
  std::vector<Job> jobs(std::move_iterator(first), std::move_iterator(first + count));
  queue->erase(first, first + count);
  llvm::erase_if(jobs, [&](const Job &job) { return !open.contains(job.ticket); });
  return jobs.empty() && count > 0 ? ask(worker, workers) : jobs;
}

void Scheduler::tell(uint64_t ticket, JobReply reply) {
  if (auto found = open.find(ticket); found != open.end() && !found->second)
    found->second = std::move(reply);
}

void Scheduler::giveBack(int worker, std::vector<Job> jobs) {
  for (Job &job : reverse(jobs))
    if (open.contains(job.ticket) && !hasReply(job.ticket))
      queues[worker].push_front(std::move(job));
}

void Scheduler::cancelAll() {
  queues.clear();
  for (auto &[ticket, reply] : open)
    if (!reply)
      reply.emplace();
}

void Scheduler::wake() {
  if (waiter.first && hasReply(waiter.second))
    std::exchange(waiter.first, nullptr).resume();
}

} // namespace phasewalk
