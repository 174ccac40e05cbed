#include "core/search/evolve.h"

#include "core/actions/actions.h"
#include "core/search/library.h"
#include "core/search/minimise.h"
#include "core/search/mutation.h"
#include "core/support/error.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <unordered_set>

using namespace llvm;

namespace phasewalk {
namespace {

constexpr size_t populationSize = 6;
constexpr size_t longestSequence = 250;
/// Of the budget: the most that the library may take, and what minimising gets.
constexpr double libraryShare = 0.45;
constexpr double minimisingShare = 0.1;
/// In ordinary steps: a whole pipeline, and measuring a cost that is not free.
constexpr double pipelineWork = 30;

bool isNamedSet(StringRef actions, StringRef name) {
  return actions.trim().equals_insensitive(name);
}

std::vector<Sequence> joined(std::vector<Sequence> first, ArrayRef<Sequence> second) {
  append_range(first, second);
  return first;
}

class Evolve final : public Algorithm {
public:
  Evolve(SearchContext &search, std::vector<Sequence> starts);
  Task<Error> run() override;

private:
  struct Member : Candidate {
    uint64_t instructions = UINT32_MAX;
    int worker = Scheduler::anyWorker;
  };
  struct Trial {
    Mutator::Proposal proposal;
    /// None for a beginning.
    std::optional<Member> parent;
    /// How many steps it shares with its parent.
    size_t shared = 0;
    Ticket ticket = {};
  };

  Sequence allowedActions() const;
  std::vector<Sequence> library() const;
  const Member &pickMember();
  std::optional<Trial> nextTrial();
  void judge(const Trial &trial, const JobReply &reply);
  double admit(Member member, const std::optional<Member> &parent);

  const bool mayTakeAll = isNamedSet(search.options.text("actions"), "all") ||
                          search.options.text("actions").trim().empty();
  const bool countsBytes = search.reward.cost->unit == "bytes";
  Random random{search.options.integer("seed")};
  Mutator mutator;
  /// The user's, then the library's.
  std::deque<Sequence> beginnings;
  size_t ownBeginnings;
  /// The best first.
  std::vector<Member> population;
  std::unordered_set<Hash> triedSequences;
};

Sequence Evolve::allowedActions() const {
  Sequence allowed = search.actions;
  if (mayTakeAll || isNamedSet(search.options.text("actions"), "compilergym"))
    llvm::erase_if(allowed, [](const Step &step) {
      return findAction(step)->trait == Action::ChangesMeaning;
    });
  if (mayTakeAll)
    append_range(allowed, stepsOf(Baseline::Oz));
  return allowed;
}

std::vector<Sequence> Evolve::library() const {
  Goal goal = mayTakeAll ? Goal::Instructions : Goal::InstructionsWithoutExtras;
  std::vector<Sequence> sequences = minedSequences(countsBytes ? Goal::Bytes : goal);
  if (search.options.has("library") && search.options.integer("library") < sequences.size())
    sequences.resize(search.options.integer("library"));
  sequences.push_back(ozInParts());
  return sequences;
}

Evolve::Evolve(SearchContext &search, std::vector<Sequence> starts)
    : Algorithm(search), mutator(allowedActions(), joined(starts, library()), random),
      beginnings(starts.begin(), starts.end()) {
  if (mayTakeAll && search.reward.baseline == Baseline::O3)
    beginnings.push_back(stepsOf(Baseline::O3));
  ownBeginnings = beginnings.size();
  for (const Sequence &sequence : library())
    beginnings.push_back(mutator.allowedPartOf(sequence));
}

const Evolve::Member &Evolve::pickMember() {
  size_t rank = 0;
  while (rank + 1 < population.size() && random.chance(0.3))
    ++rank;
  return population[rank];
}

/// None if all that it can think of has been tried.
std::optional<Evolve::Trial> Evolve::nextTrial() {
  constexpr int mostRepeats = 200;
  for (int repeats = 0; repeats < mostRepeats; ++repeats) {
    Trial trial;
    if (!beginnings.empty() && (ownBeginnings > 0 || search.shareUsed() < libraryShare)) {
      trial.proposal.steps = std::move(beginnings.front());
      beginnings.pop_front();
      ownBeginnings -= ownBeginnings > 0;
    } else {
      const Sequence &parent = trial.parent.emplace(pickMember()).steps;
      trial.proposal = mutator.propose(parent, pickMember().steps);
      trial.proposal.steps.resize(
          std::min(trial.proposal.steps.size(), std::max(longestSequence, parent.size())));
      trial.shared = std::ranges::mismatch(parent, trial.proposal.steps).in1 - parent.begin();
    }
    const Sequence &steps = trial.proposal.steps;
    if (steps.empty() || !triedSequences.insert(Hash::of(join(steps, " "))).second)
      continue;

    // The last step is always told of, since a sequence may be just its parent's beginning.
    trial.shared = std::min(trial.shared, steps.size() - 1);
    TraceRequest request{.steps = steps, .from = trial.shared};
    // Code that has grown by this much is seldom smaller in bytes, and generating it is slow.
    if (countsBytes && trial.parent && trial.parent->instructions != UINT32_MAX)
      request.mostInstructions = trial.parent->instructions + (trial.parent->instructions / 25) + 2;
    trial.ticket = search.trace(std::move(request),
                                trial.parent ? trial.parent->worker : Scheduler::anyWorker);
    return trial;
  }
  return std::nullopt;
}

/// Returns its gain: 1 for a new best, and less for beating only its parent.
double Evolve::admit(Member member, const std::optional<Member> &parent) {
  double gain = parent && member.cost < parent->cost ? 0.25 : 0;
  if (search.offer(member.cost, member.fingerprint, [&] { return member.steps; })) {
    gain = 1;
    search.log(formatv("{0,6:F2} s: {1} {2} in {3} steps", search.seconds, json::Value(member.cost),
                       search.reward.cost->unit, member.steps.size()));
  }

  // One member for each cost keeps the population from filling with one sequence's variants.
  auto rival = find_if(population, [&](const Member &other) { return other.cost >= member.cost; });
  if (rival == population.end() || rival->cost > member.cost)
    population.insert(rival, std::move(member));
  else if (member.steps.size() <=
           rival->steps.size() + (rival->fingerprint == member.fingerprint ? 0 : 2))
    *rival = std::move(member);
  population.resize(std::min(population.size(), populationSize));
  return gain;
}

void Evolve::judge(const Trial &trial, const JobReply &reply) {
  ++search.evaluations;
  if (!reply.error.empty()) {
    search.warn(reply.error);
    // The message of a pass that aborts or hangs opens with its name.
    mutator.ban(StringRef(reply.error).split(' ').first.str());
    return;
  }

  const Sequence &proposed = trial.proposal.steps;
  Trace traced = reply.read<Trace>().value_or(Trace());
  Sequence steps = ArrayRef(proposed).take_front(trial.shared);
  std::optional<Member> best;
  double work =
      search.reward.cost->isFree || traced.empty() || !traced.back().cost ? 0 : pipelineWork;
  for (auto [step, state] : zip(drop_begin(proposed, trial.shared), traced)) {
    work += findAction(step) ? 1 : pipelineWork;
    if (state.hadEffect)
      steps.push_back(step);
    if (state.cost && (!best || *state.cost < best->cost))
      best = Member{{steps, *state.cost, state.fingerprint}, state.instructions, reply.worker};
  }

  // Then the worker had the rest in its cache.
  if (trial.parent && steps == trial.parent->steps)
    work = static_cast<double>(trial.proposal.drawn.size() + 1);
  double gain = best ? admit(std::move(*best), trial.parent) : 0;
  if (trial.parent)
    mutator.rewardMutation(trial.proposal.mutation, gain, work);
  for (size_t place : trial.proposal.drawn)
    if (place >= trial.shared && place < trial.shared + traced.size())
      mutator.rewardAction(proposed[place], traced[place - trial.shared].hadEffect, gain);
}

Task<Error> Evolve::run() {
  population.push_back({search.start});
  if (mayTakeAll)
    admit({search.baselines[Baseline::Oz]}, std::nullopt);

  // With a budget of evaluations, replies are taken in order from a window of a fixed size, so that
  // the workers do not matter. Against the clock, they are taken as they come.
  uint64_t budget = search.options.integer("evaluations");
  size_t window = budget > 0 ? 8 : search.workers + 1;
  uint64_t evolvingBudget =
      budget - static_cast<uint64_t>(minimisingShare * static_cast<double>(budget));
  double began = search.seconds;
  std::deque<Trial> trials;
  for (;;) {
    while (trials.size() < window && !search.isOver() &&
           (budget == 0 || search.evaluations + trials.size() < evolvingBudget)) {
      std::optional<Trial> trial = nextTrial();
      if (!trial)
        break;
      trials.push_back(std::move(*trial));
    }
    if (trials.empty())
      break;
    auto end = budget > 0 ? trials.begin() + 1 : trials.end();
    auto done = std::find_if(trials.begin(), end,
                             [](const Trial &trial) { return trial.ticket.isAnswered(); });
    if (done == end) {
      co_await search.scheduler.nextTurn();
      continue;
    }
    if (const JobReply &reply = co_await done->ticket; !reply.wasCancelled())
      judge(*done, reply);
    trials.erase(done);
  }

  const Member &fittest = population.front();
  if (fittest.cost == search.best.cost)
    search.best = static_cast<const Candidate &>(fittest);
  if (budget == 0)
    search.grant(std::max(minimisingShare * (search.seconds - began), 0.01), 0);
  co_await sweepBackwards(search.best.steps, keepsReward(search, fittest.worker));
  co_return Error::success();
}

} // namespace

std::vector<OptionSpec> evolveOptions() {
  return {{"start", OptionSpec::Text, nullptr,
           "Sequences of your own to start from as well, apart by |."},
          {"library", OptionSpec::Integer, nullptr,
           "How many of the mined sequences to use, if not all."}};
}

Expected<std::unique_ptr<Algorithm>> makeEvolve(SearchContext &search) {
  std::vector<Sequence> starts;
  for (StringRef text : split(search.options.text("start"), '|')) {
    TRY_SET(Sequence steps, parseSequence(text));
    if (!steps.empty())
      starts.push_back(std::move(steps));
  }
  return std::make_unique<Evolve>(search, std::move(starts));
}

} // namespace phasewalk
