// The evolution has three phases:
//
//   1. Try -Oz, and the openings that did well on the training programs (library.h). The step
//      policy puts those, and the endings, in the order that suits this program.
//   2. Keep the few best sequences as a population. Append each mined ending to them, and then
//      mutate them (mutation.h). A worker runs only the steps that follow the change.
//   3. Drop the steps that the best sequence does not need.
//
//   [default<Oz>] 61  ->  [default<Oz>, gvn, sink, dce] 58  ->  [default<Oz>, gvn] 58
//
// A candidate loses the steps that had no effect. If the cost is free to measure, the candidate is
// also cut off at its best state.
#include "core/search/algorithms/evolve/evolve.h"

#include "core/search/algorithms/evolve/library.h"
#include "core/search/algorithms/evolve/mutation.h"
#include "core/search/runtime/shortening.h"
#include "core/search/runtime/trial_window.h"
#include "core/support/error.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <bitset>
#include <unordered_set>

using namespace llvm;

namespace phasewalk {
namespace {

constexpr size_t populationSize = 6;
constexpr size_t longestSequence = 250;
/// No new opening is tried once this share of the budget has been used.
constexpr double openingShare = 0.6;
/// The share of the budget that goes to dropping needless steps at the end.
constexpr double minimisingShare = 0.1;
/// Running a whole pipeline, or generating code to measure it, counts as this many single passes.
constexpr double pipelineWork = 30;
/// Where candidates are ranked by an estimate, the leader is measured exactly this often.
constexpr uint64_t evaluationsPerMeasure = 16;

/// A set of the library's endings, with one bit for each.
using EndingSet = std::bitset<64>;

class Evolve final : public Algorithm {
public:
  Evolve(SearchContext &search, const std::vector<Sequence> &starts);
  Task<Error> run() override;

private:
  /// Its cost is an estimate, if the cost has one.
  struct Member : Candidate {
    uint64_t instructions = UINT32_MAX;
    EndingSet endingsTried = {};
  };
  struct Trial {
    Mutator::Proposal proposal;
    /// An opening has no parent.
    std::optional<Member> parent;
    std::optional<size_t> ending;
    /// How many steps it shares with its parent.
    size_t shared = 0;
    Ticket ticket = {};
  };

  Library chooseLibrary() const;
  Task<bool> rankLibrary();
  Member &pickMember();
  bool wantsOpening() const;
  Trial propose();
  std::optional<Trial> startTrial();
  void judge(const Trial &trial, const JobReply &reply);
  double admit(Member member, const std::optional<Member> &parent);
  bool mayBreed(const Candidate &candidate) const;
  void announce(const Candidate &candidate);
  Task<bool> measureLeader();
  void dropBanned();

  const bool mayTakeAll = search.actionSet == NamedSet::All;
  const bool countsBytes = search.reward.cost->unit == "bytes";
  const bool estimates = search.reward.cost->estimate != nullptr;
  Random random{search.options.seed};
  Library library = chooseLibrary();
  Mutator mutator;
  /// The openings that are still to be tried. The user's own come first, and are all tried.
  std::deque<Sequence> openings;
  size_t ownOpenings;
  /// Endings that have gained before. They are tried again after every gain.
  EndingSet fruitfulEndings;
  /// The best first.
  std::vector<Member> population;
  TrialWindow<Trial> trials{
      search, {.inOrder = 8, .againstClock = search.workers + 1}, minimisingShare};
  std::unordered_set<Hash> triedSequences;
  Hash measuredLeader;
  uint64_t nextMeasure = evaluationsPerMeasure / 2;
};

Library Evolve::chooseLibrary() const {
  Library chosen = libraryFor(search);
  chosen.openings.push_back({ozInParts()});
  chosen.endings.resize(std::min(chosen.endings.size(), EndingSet().size()));
  return chosen;
}

std::vector<Sequence> examplesOf(std::vector<Sequence> starts, const Library &library) {
  for (const MinedSequence &mined : concat<const MinedSequence>(library.openings, library.endings))
    starts.push_back(mined.steps);
  return starts;
}

Evolve::Evolve(SearchContext &search, const std::vector<Sequence> &starts)
    : Algorithm(search), mutator(stepsAllowedIn(search), examplesOf(starts, library), random),
      openings(starts.begin(), starts.end()) {
  if (mayTakeAll && search.reward.baseline == Baseline::O3)
    openings.push_back(stepsOf(Baseline::O3, LevelsOf::Opt));
  if (mayTakeAll && !mayBreed(search.baselines[Baseline::Oz]))
    openings.push_back(stepsOf(Baseline::Oz, LevelsOf::Opt));
  ownOpenings = openings.size();
}

/// Endings will run on good states, so they are ranked for the one that -Oz reaches.
Task<bool> Evolve::rankLibrary() {
  const Candidate &oz = search.baselines[Baseline::Oz];
  if (!library.openings.front().weights.empty()) {
    Ticket atStart = search.evaluate(withFeatures({}), search.start.worker);
    Ticket atOz = search.evaluate(withFeatures(oz.steps), oz.worker);
    auto featuresIn = [](const JobReply &reply) {
      return reply.read<Evaluation>().value_or(Evaluation()).features;
    };
    rankByPolicy(library.openings, featuresIn(co_await atStart));
    rankByPolicy(library.endings, featuresIn(co_await atOz));
  }
  for (const MinedSequence &opening : library.openings)
    openings.push_back(mutator.allowedPartOf(opening.steps));
  co_return true;
}

/// For the form `passes`, an answer must be one that `opt` can run, unless it is the unbeaten
/// baseline. Then a level of clang's is no parent.
bool Evolve::mayBreed(const Candidate &candidate) const {
  return search.form == Form::Any || none_of(allBaselines, [&](Baseline level) {
           return level != Baseline::O0 && candidate.steps == stepsOf(level, LevelsOf::Clang);
         });
}

Evolve::Member &Evolve::pickMember() {
  size_t rank = 0;
  while (rank + 1 < population.size() && random.chance(0.25))
    ++rank;
  return population[rank];
}

/// Openings are slow, so half the workers go on with what is already good.
bool Evolve::wantsOpening() const {
  if (openings.empty() || ownOpenings > 0)
    return !openings.empty();
  size_t running = count_if(trials.running(), [](const Trial &trial) { return !trial.parent; });
  return population.size() == 1 ||
         (running < trials.capacity() / 2 && search.shareUsed() < openingShare);
}

Evolve::Trial Evolve::propose() {
  Trial trial;
  if (wantsOpening()) {
    trial.proposal.steps = std::move(openings.front());
    openings.pop_front();
    ownOpenings -= ownOpenings > 0;
    return trial;
  }

  Member &parent = pickMember();
  size_t ending = 0;
  while (ending < library.endings.size() && parent.endingsTried[ending])
    ++ending;
  Sequence &steps = trial.proposal.steps;
  if (ending < library.endings.size() && !parent.steps.empty()) {
    parent.endingsTried.set(trial.ending.emplace(ending));
    steps = parent.steps;
    append_range(steps, mutator.allowedPartOf(library.endings[ending].steps));
  } else {
    trial.proposal = mutator.propose(parent.steps, pickMember().steps);
  }
  steps.resize(std::min(steps.size(), std::max(longestSequence, parent.steps.size())));
  trial.shared = std::ranges::mismatch(parent.steps, steps).in1 - parent.steps.begin();
  trial.parent = parent;
  return trial;
}

/// Returns nothing if it keeps proposing sequences that have already been tried.
std::optional<Evolve::Trial> Evolve::startTrial() {
  constexpr int mostRepeats = 200;
  for (int repeats = 0; repeats < mostRepeats; ++repeats) {
    Trial trial = propose();
    Sequence &steps = trial.proposal.steps;
    // Mutations use only allowed steps, so it is mostly openings that hold a banned one.
    if (!search.referee.allows(steps)) {
      if (trial.parent)
        continue;
      steps = search.referee.withoutBanned(std::move(steps));
    }
    if (steps.empty() || !triedSequences.insert(Hash::of(join(steps, " "))).second)
      continue;

    // The worker must report at least the last step, even if the sequence is a prefix of its
    // parent.
    trial.shared = std::min(trial.shared, steps.size() - 1);
    TraceRequest request{.steps = steps, .from = trial.shared, .isEstimate = estimates};
    // Code that has grown by this much is seldom smaller in bytes, and generating it is slow.
    if (countsBytes && trial.parent && trial.parent->instructions != UINT32_MAX)
      request.mostInstructions = trial.parent->instructions + (trial.parent->instructions / 12) + 2;
    trial.ticket = search.trace(std::move(request),
                                trial.parent ? trial.parent->worker : Scheduler::anyWorker);
    return trial;
  }
  return std::nullopt;
}

void Evolve::announce(const Candidate &candidate) {
  if (search.offer(candidate.cost, candidate.fingerprint, [&] { return candidate.steps; }))
    search.log(formatv("{0,6:F2} s: {1} {2} in {3} step{4}", search.seconds,
                       json::Value(candidate.cost), search.reward.cost->unit,
                       candidate.steps.size(), candidate.steps.size() == 1 ? "" : "s"));
}

/// Returns its gain: 1 for a new leader, and less for beating only its parent.
double Evolve::admit(Member member, const std::optional<Member> &parent) {
  bool beatsParent = parent && member.cost < parent->cost;
  double gain = member.cost < population.front().cost ? 1 : beatsParent * 0.25;
  if (!search.referee.allows(member.steps) || !mayBreed(member))
    return 0;
  if (!estimates)
    announce(member);

  // A baseline came in at its exact cost, which its rivals' estimates may never reach.
  llvm::erase_if(population, [&](const Member &other) {
    return other.fingerprint == member.fingerprint && other.cost != member.cost;
  });
  // One member for each cost keeps the population from filling with one sequence's variants.
  auto rival = find_if(population, [&](const Member &other) { return other.cost >= member.cost; });
  if (rival == population.end() || rival->cost > member.cost) {
    population.insert(rival, std::move(member));
  } else if (member.steps.size() <=
             rival->steps.size() + (rival->fingerprint == member.fingerprint ? 0 : 2)) {
    member.endingsTried |= rival->endingsTried;
    *rival = std::move(member);
  }
  population.resize(std::min(population.size(), populationSize));
  return gain;
}

void Evolve::judge(const Trial &trial, const JobReply &reply) {
  ++search.evaluations;
  if (!reply.error.empty()) {
    search.warn(reply.error);
    if (reply.culprit)
      mutator.ban(*reply.culprit);
    return;
  }

  const Sequence &proposed = trial.proposal.steps;
  Trace traced = reply.read<Trace>().value_or(Trace());
  Sequence steps = ArrayRef(proposed).take_front(trial.shared);
  std::optional<Member> best;
  double work =
      search.reward.cost->isFree || traced.empty() || !traced.back().cost ? 0 : pipelineWork;
  for (auto [step, state] : zip(drop_begin(proposed, trial.shared), traced)) {
    work += step.kind() == Step::Kind::Action ? 1 : pipelineWork;
    if (state.hadEffect)
      steps.push_back(step);
    if (state.cost && (!best || *state.cost < best->cost))
      best = Member{{steps, *state.cost, state.fingerprint, reply.worker}, state.instructions};
  }

  if (best && trial.parent) {
    best->endingsTried = trial.parent->endingsTried;
    if (best->cost < trial.parent->cost) {
      if (trial.ending) {
        fruitfulEndings.set(*trial.ending);
        // Another trial may have gone ahead meanwhile, without this ending.
        population.front().endingsTried.reset(*trial.ending);
      }
      best->endingsTried &= ~fruitfulEndings;
    }
  }
  // If the new steps had no effect, the worker found all the later ones in its cache.
  if (trial.parent && steps == trial.parent->steps)
    work = static_cast<double>(trial.proposal.drawn.size() + 1);
  double gain = best ? admit(std::move(*best), trial.parent) : 0;
  if (trial.parent && !trial.ending)
    mutator.rewardMutation(trial.proposal.mutation, gain, work);
  for (size_t place : trial.proposal.drawn)
    if (place >= trial.shared && place < trial.shared + traced.size())
      mutator.rewardAction(proposed[place], traced[place - trial.shared].hadEffect, gain);
}

/// Only an exact cost is ever called the best. Returns whether there was one to measure.
Task<bool> Evolve::measureLeader() {
  Candidate leader = population.front();
  nextMeasure = search.evaluations + evaluationsPerMeasure;
  if (std::exchange(measuredLeader, leader.fingerprint) == leader.fingerprint || search.stopped)
    co_return false;
  Ticket ticket = search.measure(leader.steps, leader.worker);
  const JobReply &reply = co_await ticket;
  if (std::optional<Evaluation> exact = reply.read<Evaluation>())
    announce({leader.steps, exact->cost, exact->fingerprint});
  co_return true;
}

/// Members that have a banned step are tried again without it.
void Evolve::dropBanned() {
  for (const Step &action : stepsAllowedIn(search))
    if (search.referee.isBanned(action))
      mutator.ban(action);
  auto isWrong = [&](const Member &member) { return !search.referee.allows(member.steps); };
  for (const Member &member : reverse(population))
    if (isWrong(member)) {
      openings.push_front(member.steps);
      ++ownOpenings;
    }
  llvm::erase_if(population, isWrong);
  if (population.empty())
    population.push_back({search.start});
  admit({search.best}, std::nullopt);
  if (mayTakeAll)
    admit({search.baselines[Baseline::Oz]}, std::nullopt);
}

Task<Error> Evolve::run() {
  population.push_back({search.start});
  if (mayTakeAll)
    for (Baseline level : {Baseline::Oz, search.reward.baseline})
      announce(search.baselines[level]);
  dropBanned();
  co_await rankLibrary();

  std::deque<Task<bool>> measures;
  for (;;) {
    if (co_await search.referee.review())
      dropBanned();
    if (!trials.fill([&] { return startTrial(); }))
      break;
    if (estimates && search.evaluations >= nextMeasure && !search.isOver() &&
        (measures.empty() || measures.back().await_ready())) {
      measures.push_back(measureLeader());
      if (trials.isInOrder())
        co_await measures.back();
    }
    std::optional<Trial> done = trials.takeAnswered();
    if (!done) {
      co_await search.scheduler.nextTurn();
      continue;
    }
    if (const JobReply &reply = co_await done->ticket; !reply.wasCancelled())
      judge(*done, reply);
  }

  trials.beginShortening();
  const Member &leader = population.front();
  if (estimates)
    measures.push_back(measureLeader());
  for (Task<bool> &measure : measures)
    co_await measure;
  // Among sequences that are equally good, the population has kept a short one.
  if (leader.fingerprint == search.best.fingerprint ||
      (!estimates && leader.cost == search.best.cost))
    search.best = {leader.steps, search.best.cost, leader.fingerprint};
  // Minimising seldom changes the code, so the check need not wait for it.
  search.referee.startCheck();
  co_await sweepBackwards(search.best.steps, keepsBest(search, leader.worker));
  co_return Error::success();
}

} // namespace

std::unique_ptr<Algorithm> makeEvolution(SearchContext &search,
                                         const std::vector<Sequence> &starts) {
  return std::make_unique<Evolve>(search, starts);
}

} // namespace phasewalk
