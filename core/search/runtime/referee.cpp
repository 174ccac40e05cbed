#include "core/search/runtime/referee.h"

#include "core/check/step_kinds.h"
#include "core/search/runtime/search_context.h"

using namespace llvm;

namespace phasewalk {
namespace {

/// After a check, the next waits this many times as long as it took.
constexpr double restPerCheck = 4;
/// With a budget of evaluations: the fewest between two checks. The gap grows with the search.
constexpr uint64_t evaluationsPerCheck = 32;

} // namespace

// Coroutines take their arguments by value, since they outlive the call.
// NOLINTBEGIN(performance-unnecessary-value-param)

Referee::Referee(SearchContext &search) : search(search), isOn(search.options.validate) {}

void Referee::takeRulesOf(const Referee &other) {
  named = other.named;
  banned = other.banned;
  bansUnproven = other.isOn;
}

Sequence Referee::withoutBanned(Sequence steps) const {
  llvm::erase_if(steps, [&](const Step &step) { return isBanned(step); });
  return steps;
}

bool Referee::needsEvidence(const Step &step) const {
  return !check::isRunByClang(step) && !is_contained(named, step);
}

Referee::Check Referee::submit(Candidate candidate) {
  Ticket ticket = search.scheduler.submitBeyondBudget(
      check::CheckRequest{candidate.steps, /*needsEvidence=*/true, named},
      worker == Scheduler::anyWorker ? candidate.worker : worker);
  return {std::move(candidate), std::move(ticket), search.seconds};
}

Task<bool> Referee::reject(Candidate candidate, Step culprit, std::string reason) {
  search.log("Dropped " + culprit.text() + ". " + reason);
  rejections.push_back({candidate, culprit, std::move(reason)});
  ban(culprit);
  search.forgetBanned();
  if (!mendsFailures)
    co_return false;

  Sequence mended = withoutBanned(candidate.steps);
  Ticket ticket = search.measure(mended, worker);
  const JobReply &reply = co_await ticket;
  if (std::optional<Evaluation> evaluation = reply.read<Evaluation>())
    search.offer(evaluation->cost, evaluation->fingerprint, [&] { return mended; });
  co_return false;
}

Task<bool> Referee::conclude(Check check) {
  const JobReply &reply = co_await check.ticket;
  if (reply.wasCancelled())
    co_return true;
  worker = reply.worker;
  nextSecond = search.seconds + (restPerCheck * (search.seconds - check.began));

  const Sequence &steps = check.candidate.steps;
  std::optional<check::Verdict> verdict = reply.read<check::Verdict>();
  if (!verdict) {
    // The check itself failed, so there is no evidence for any step.
    std::string reason = "Not checked. " + reply.error;
    auto unproven = find_if(steps, [&](const Step &step) { return needsEvidence(step); });
    if (unproven != steps.end())
      co_return co_await reject(check.candidate, *unproven, reason);
    verdict = check::Verdict{.summary = reason};
  }
  if (!verdict->culprit) {
    verdicts[check.candidate.fingerprint] = *verdict;
    co_return true;
  }

  // When a pass of clang's makes wrong code, it has most likely been misled by a rarer one before
  // it, as by a false attribute.
  auto suspects = reverse(ArrayRef(steps).take_front(verdict->culprit->step));
  auto rare = find_if_not(suspects, check::isRunByClang);
  co_return co_await reject(check.candidate,
                            rare != suspects.end() ? *rare : verdict->culprit->action,
                            verdict->errors.front());
}

Task<bool> Referee::passes(Candidate candidate) {
  if (!allows(candidate.steps))
    co_return false;
  if (hasPassed(candidate))
    co_return true;
  co_return co_await conclude(submit(std::move(candidate)));
}

void Referee::startCheck() {
  if (!running && !hasPassed(search.best) && !search.stopped)
    running = submit(search.best);
}

Task<bool> Referee::review() {
  // Unless there is a time limit, the answer must not depend on when a verdict comes.
  bool isTimed = search.hasTimeLimit();
  if (!isTimed && search.evaluations < nextEvaluation)
    co_return false;
  nextEvaluation = search.evaluations + std::max(evaluationsPerCheck, search.evaluations);

  bool hasBanned = false;
  if (running && (!isTimed || running->ticket.isAnswered())) {
    Check check = std::move(*running);
    running.reset();
    hasBanned = !co_await conclude(std::move(check));
  }
  if (!search.best.steps.empty() && !search.isOver() && (!isTimed || search.seconds >= nextSecond))
    startCheck();
  co_return hasBanned;
}

Task<bool> Referee::settle() {
  size_t bansBefore = rejections.size();
  // The verdict on an earlier best is not worth waiting for.
  if (std::optional<Check> check = std::exchange(running, std::nullopt);
      check && check->candidate.fingerprint == search.best.fingerprint)
    co_await conclude(std::move(*check));
  while (!co_await passes(search.best))
    search.forgetBanned();
  co_return rejections.size() > bansBefore;
}

// NOLINTEND(performance-unnecessary-value-param)

void Referee::describe(SearchReport &report) const {
  if (!isOn)
    return;
  std::vector<Rejected> &rejected = report.rejected.emplace();
  for (const auto &[candidate, culprit, reason] : rejections)
    if (search.isBetter(candidate.cost, search.best.cost))
      rejected.push_back(
          {candidate.steps, candidate.cost, search.rewardAt(candidate.cost), culprit, reason});
  auto verdict = verdicts.find(search.best.fingerprint);
  report.validation = verdict != verdicts.end()
                          ? verdict->second
                          : check::Verdict{.summary = "Not checked. The search was stopped before "
                                                      "this answer had been checked."};
}

} // namespace phasewalk
