// Keeping wrong code out of a search's answer.
//
// Deleting needed code is the best gain there is, so a search seeks out LLVM's bugs. The referee
// has the search's best checked now and then, and at the end. When a check fails, it bans the step
// that is to blame, and the search goes on from the best that is left:
//
//   [sroa, loop-fusion, gvn] fails, so loop-fusion is banned and [sroa, gvn] is tried in its place.
#pragma once

#include "core/search/runtime/report.h"
#include "core/search/runtime/scheduler.h"
#include "core/search/runtime/task.h"

#include "llvm/ADT/StringSet.h"

namespace phasewalk {

class SearchContext;

struct Candidate {
  Sequence steps;
  double cost = 0;
  Hash fingerprint;
  /// A worker that has the state in its cache.
  int worker = Scheduler::anyWorker;
};

class Referee {
public:
  explicit Referee(SearchContext &search);

  /// Steps that the user named one by one need no evidence, though they are still checked.
  void exempt(llvm::ArrayRef<Step> steps) { llvm::append_range(named, steps); }

  /// Whether a candidate that fails is measured again without its culprit. That is outside the
  /// budget, so an algorithm that promises a number of evaluations turns it off.
  bool mendsFailures = true;

  /// For the search of a sample. It bans what `other` does, and all that needs evidence there,
  /// since the check of a large program seldom runs every function that a pass has changed.
  void takeRulesOf(const Referee &other);

  bool isBanned(const Step &step) const {
    return banned.contains(step) || (bansUnproven && needsEvidence(step));
  }
  bool allows(llvm::ArrayRef<Step> steps) const {
    return (banned.empty() && !bansUnproven) ||
           llvm::none_of(steps, [&](const Step &step) { return isBanned(step); });
  }
  Sequence withoutBanned(Sequence steps) const;
  void ban(const Step &step) { banned.insert(step); }

  /// To be awaited between an algorithm's rounds. It takes the verdict of the check that is under
  /// way and starts the next, when they are due. Returns whether it banned a step.
  Task<bool> review();
  /// Starts a check of the best now, unless one is under way.
  void startCheck();
  /// Goes on until the search's best has passed. Returns whether it banned a step.
  Task<bool> settle();
  /// Checks any candidate, and bans a step if it fails. True also if the search was stopped first.
  Task<bool> passes(Candidate candidate);

  bool hasPassed(const Candidate &candidate) const {
    return !isOn || verdicts.contains(candidate.fingerprint);
  }

  /// Adds `validation` and `rejected` to the result.
  void describe(SearchReport &report) const;

private:
  struct Check {
    Candidate candidate;
    Ticket ticket;
    double began = 0;
  };
  struct Rejection {
    Candidate candidate;
    Step culprit;
    std::string reason;
  };

  bool needsEvidence(const Step &step) const;
  Check submit(Candidate candidate);
  /// Returns whether it passed, or was cancelled.
  Task<bool> conclude(Check check);
  Task<bool> reject(Candidate candidate, Step culprit, std::string reason);

  SearchContext &search;
  const bool isOn;
  bool bansUnproven = false;
  Sequence named;
  llvm::StringSet<> banned;
  /// The verdicts on the states that did not fail, by fingerprint. Any other steps that reach the
  /// same code are just as right.
  std::map<Hash, check::Verdict> verdicts;
  std::vector<Rejection> rejections;
  std::optional<Check> running;
  /// The worker that has made the checker's inputs.
  int worker = Scheduler::anyWorker;
  double nextSecond = 0;
  uint64_t nextEvaluation = 0;
};

} // namespace phasewalk
