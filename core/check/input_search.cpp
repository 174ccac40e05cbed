#include "core/check/input_search.h"

#include "llvm/ADT/DenseSet.h"

using namespace llvm;

namespace phasewalk::check {
namespace {

// All amounts of work are in fuel. One unit is about one operation of the interpreter. The whole
// search gets `workPerOperation` for each operation in the code under test, within these limits.
constexpr int64_t workPerOperation = 500;
constexpr int64_t leastWork = 400'000;
constexpr int64_t mostWork = 6'000'000;
/// The fixed cost of a run, and the work spent on one function before the next gets its turn.
constexpr int64_t workPerRun = 100;
constexpr int64_t workPerTurn = 8'000;
/// A run starts with the first amount of fuel. If it runs out, it may be tried again with the next.
constexpr std::array<int64_t, 3> fuelLevels = {3'000, 40'000, 600'000};
constexpr int64_t fuelForMain = 6'000'000;
/// The work for trying odd integers once the branches are covered, and the fuel of one such run.
constexpr int64_t workForOddValues = 60'000;
constexpr int64_t fuelForOddValues = 400;

/// An edge is of no more interest once this many kept inputs take it.
constexpr uint8_t inputsPerEdge = 3;
constexpr uint8_t triesPerEdge = 12;
constexpr uint8_t repairsPerAttempt = 5;

class InputSearch {
public:
  InputSearch(const Code &code, Reach reach);
  TestCases run(function_ref<void()> onProgress);

private:
  /// An input to try, given as changes to an earlier input.
  struct Attempt {
    std::shared_ptr<const Input> parent;
    std::vector<Change> changes = {};
    /// The edge that it is meant to reach.
    uint32_t edge = noIndex;
    uint8_t repairsLeft = repairsPerAttempt;
    uint8_t fuelLevel = 0;
  };
  /// A function under test, with the inputs still to try whose last call is of that function.
  struct Target {
    const FunctionCode *function;
    std::deque<Attempt> attempts = {};
    /// Changes of kept inputs that aim at nothing new, for when there is nothing better to try.
    std::vector<Attempt> variations = {};
    /// How many more unguided runs may find nothing new before the search gives up on the function.
    int patience = 0;
    std::array<uint8_t, fuelLevels.size()> longRunsLeft = {0, 6, 1};
  };

  bool isWorthCalling(const FunctionCode &function) const;
  int patienceFor(const FunctionCode &function) const;
  Attempt freshAttempt(const Target &target);
  Attempt nextAttempt(Target &target);
  void tryInput(Target &target, const Attempt &attempt);
  void keep(const Input &input, int64_t fuelUsed);
  void countDroppedRun();
  Attempt attemptFor(const std::shared_ptr<const Input> &parent, Fork fork, uint8_t fuelLevel);
  void planRepair(Target &target, Attempt attempt);
  void tryOddValues();
  void runMain(const FunctionCode &main);
  void findStatefulEntries();

  const Code &code;
  const Reach reach;
  Random random{1, static_cast<uint32_t>(reach)};
  Machine machine{code, Role::Reference};
  Recorder recorder{code, random};
  std::vector<Target> targets;
  /// For each edge: how many kept inputs take it, and how many attempts have aimed at it.
  std::vector<uint8_t> takers, tries;
  /// The addresses of the functions that use internal variables, directly or through their callees.
  /// One call of these can leave state behind for the next, so they are tested in sequences.
  DenseSet<uint64_t> stateful;
  std::vector<uint64_t> statefulInOrder;
  int64_t workLeft = 0;
  TestCases made;
};

InputSearch::InputSearch(const Code &code, Reach reach)
    : code(code), reach(reach), takers(code.edgeCount), tries(code.edgeCount) {
  for (const FunctionCode &function : code.functions) {
    bool isTarget = isWorthCalling(function);
    if (isTarget)
      targets.push_back({.function = &function, .patience = patienceFor(function)});
    if (isTarget || reach == Reach::FromOutside)
      workLeft += workPerOperation * std::ssize(function.ops);
    else
      std::fill_n(takers.begin() + function.firstEdge, function.edges.size(), inputsPerEdge);
  }
  workLeft = std::clamp(workLeft, leastWork, mostWork);
}

/// Entries are already tested from outside. Calling one directly shows more only if it uses
/// internal variables, which a direct call can make up.
bool InputSearch::isWorthCalling(const FunctionCode &function) const {
  if (!function.hasBody() || function.name.empty())
    return false;
  return reach == Reach::FromOutside ? function.isEntry
                                     : !function.isEntry || !function.internalVariables.empty();
}

int InputSearch::patienceFor(const FunctionCode &function) const {
  ArrayRef<uint8_t> own = ArrayRef(takers).slice(function.firstEdge, function.edges.size());
  return 6 + (3 * static_cast<int>(std::min<ptrdiff_t>(count(own, 0), 40)));
}

InputSearch::Attempt InputSearch::freshAttempt(const Target &target) {
  Input input;
  input.reach = reach;
  uint64_t address = target.function->address;
  if (stateful.contains(address))
    for (size_t earlier = random.below(4); earlier > 0; --earlier)
      input.calls.push_back(random.pick(statefulInOrder));
  input.calls.push_back(address);
  // `globalopt` may move a constructor's work into initializers, which must then be used.
  input.startsFromInitializers =
      (reach == Reach::FromOutside && !code.constructors.empty()) || random.chance(0.2);
  return {std::make_shared<Input>(std::move(input))};
}

InputSearch::Attempt InputSearch::nextAttempt(Target &target) {
  while (!target.attempts.empty()) {
    Attempt attempt = std::move(target.attempts.front());
    target.attempts.pop_front();
    if (attempt.edge == noIndex || takers[attempt.edge] < inputsPerEdge)
      return attempt;
  }
  --target.patience;
  if (target.variations.empty() || random.chance(0.25))
    return freshAttempt(target);
  std::swap(target.variations[random.below(target.variations.size())], target.variations.back());
  Attempt attempt = std::move(target.variations.back());
  target.variations.pop_back();
  return attempt;
}

InputSearch::Attempt InputSearch::attemptFor(const std::shared_ptr<const Input> &parent, Fork fork,
                                             uint8_t fuelLevel) {
  Attempt attempt{.parent = parent, .edge = fork.edge, .fuelLevel = fuelLevel};
  recorder.derivations.solve(fork.goal, reach == Reach::Direct, random, attempt.changes);
  return attempt;
}

void InputSearch::keep(const Input &input, int64_t fuelUsed) {
  constexpr size_t choicesShown = 24;
  for (uint32_t edge : recorder.edges)
    takers[edge] = std::min<uint8_t>(takers[edge] + 1, inputsPerEdge);
  made.cases.push_back(
      {input, fuelUsed, recorder.edges, recorder.derivations.choices().take_front(choicesShown)});
}

void InputSearch::countDroppedRun() {
  ++made.obstacles[machine.stop == Stop::Unsupported ? "uses " + machine.reason : machine.reason];
}

/// Plans another try at a run that was dropped. It gives a more ordinary value to one of the
/// choices that led to the trouble, or else takes the other side of a branch shortly before it.
void InputSearch::planRepair(Target &target, Attempt attempt) {
  std::vector<Choice> sources = recorder.derivations.sourcesOf(machine.culprit);
  auto strangeness = [&](const Choice &choice) -> uint64_t {
    bool leadsSomewhere = choice.value - code.highBits >= region::functions &&
                          choice.value - code.highBits < region::allocations;
    if (choice.kind == Kind::Pointer)
      return machine.isCulpritAnAddress && !leadsSomewhere ? UINT64_MAX : 0;
    return choice.value + 1;
  };
  attempt.changes.clear();
  if (!sources.empty() && random.chance(0.85)) {
    Choice choice = random.chance(0.75) ? *std::ranges::max_element(sources, {}, strangeness)
                                        : random.pick(sources);
    // An integer that is as wide as a pointer, and alone made the bad address, may really be a
    // pointer.
    if (machine.isCulpritAnAddress && choice.width == code.pointerWidth && sources.size() == 1 &&
        random.chance(0.5))
      choice.kind = Kind::Pointer;
    bool isLarge = choice.kind == Kind::Integer && choice.value > 3;
    attempt.changes.push_back({choice, {0, random.below(4), /*takesAnyOther=*/!isLarge}});
  } else if (std::optional<Fork> fork = recorder.pickLateFork()) {
    attempt.changes = attemptFor(attempt.parent, *fork, 0).changes;
  }
  if (!attempt.changes.empty())
    target.attempts.push_front(std::move(attempt));
}

void InputSearch::tryInput(Target &target, const Attempt &attempt) {
  auto input = std::make_shared<Input>(*attempt.parent);
  for (const Change &change : attempt.changes)
    recorder.apply(change, *input);
  recorder.begin(*input);
  int64_t fuel = fuelLevels[attempt.fuelLevel];
  Stop stop = machine.runAlone(*input, fuel, &recorder);
  int64_t fuelUsed = fuel - std::max<int64_t>(machine.fuel, 0);
  workLeft -= fuelUsed + workPerRun;

  auto takesEdgeBelow = [&](uint8_t count) {
    return any_of(recorder.edges, [&](uint32_t edge) { return takers[edge] < count; });
  };
  bool isNew = takesEdgeBelow(1);
  // A long run would slow every comparison, so it is kept only if it takes a new edge.
  bool isWanted = isNew || (fuelUsed <= fuelLevels[0] && takesEdgeBelow(inputsPerEdge));
  if (!isFair(stop)) {
    countDroppedRun();
    if (!isNew || attempt.repairsLeft == 0)
      return;
    Attempt again{
        input, {}, noIndex, static_cast<uint8_t>(attempt.repairsLeft - 1), attempt.fuelLevel};
    size_t level = attempt.fuelLevel + 1;
    bool mayRunLonger = stop == Stop::OutOfFuel && level < fuelLevels.size() &&
                        target.longRunsLeft[level] > 0 && fuelLevels[level] < workLeft;
    if (mayRunLonger && (again.repairsLeft < 3 || recorder.forks.empty())) {
      --target.longRunsLeft[level];
      again.fuelLevel = level;
      again.repairsLeft = 2;
      target.attempts.push_front(std::move(again));
    } else {
      planRepair(target, std::move(again));
    }
    return;
  }

  // Keep only what this run read. A value left over from another path might be read as the wrong
  // kind, such as an integer as a pointer, by the inputs that are derived from this one.
  input->rewrite(recorder.derivations.choices());
  if (isWanted)
    keep(*input, fuelUsed);
  if (isNew)
    target.patience = patienceFor(*target.function);
  uint8_t fuelLevel = fuelUsed > fuelLevels[0] / 2 ? std::max<uint8_t>(attempt.fuelLevel, 1) : 0;
  for (Fork fork : recorder.forks) {
    uint8_t allowed = takers[fork.edge] == 0 ? triesPerEdge : inputsPerEdge + 1;
    // An input that was not kept is seldom a better starting point than its parent, so most of its
    // forks are skipped.
    if (takers[fork.edge] >= inputsPerEdge || tries[fork.edge] >= allowed ||
        (!isWanted && attempt.edge != fork.edge && !random.chance(0.3)))
      continue;
    Attempt next = attemptFor(input, fork, fuelLevel);
    ++tries[fork.edge];
    if (!next.changes.empty())
      target.attempts.push_back(std::move(next));
  }
  for (size_t count = isNew ? 4 : isWanted; count > 0 && !recorder.forks.empty(); --count) {
    Attempt variation = attemptFor(input, random.pick(recorder.forks), fuelLevel);
    variation.edge = noIndex;
    target.variations.push_back(std::move(variation));
  }
}

/// Wrong arithmetic takes no other branch than right arithmetic, so coverage does not lead to the
/// values that show it. Each integer of the short inputs is also given those that often do.
void InputSearch::tryOddValues() {
  constexpr size_t integersPerInput = 4;
  std::vector<std::pair<size_t, Choice>> places;
  for (auto [index, test] : enumerate(made.cases))
    if (test.fuelUsed <= fuelForOddValues)
      for (const Choice &choice : ArrayRef(test.firstChoices).take_front(integersPerInput))
        if (choice.kind == Kind::Integer)
          places.emplace_back(index, choice);

  // They are -7, the least and the largest value, -1, 0, and mixed bits.
  auto oddValues = [&](unsigned width) {
    uint64_t signBit = uint64_t{1} << (width - 1);
    return std::array{-uint64_t{7}, signBit,     signBit - 1,
                      ~uint64_t{0}, uint64_t{0}, scramble(random.below(1 << 30))};
  };
  workLeft = workForOddValues;
  for (size_t round = 0; round < std::tuple_size_v<decltype(oddValues(1))>; ++round)
    for (auto [index, choice] : places) {
      if (workLeft <= 0)
        return;
      Input input = made.cases[index].input;
      choice.value = oddValues(choice.width)[round] & lowBits(choice.width);
      input.write(choice);
      recorder.begin(input);
      Stop stop = machine.runAlone(input, fuelForOddValues, &recorder);
      int64_t fuelUsed = fuelForOddValues - std::max<int64_t>(machine.fuel, 0);
      workLeft -= fuelUsed + workPerRun;
      if (!isFair(stop))
        continue;
      input.rewrite(recorder.derivations.choices());
      keep(input, fuelUsed);
    }
}

/// Runs `main` as the program is really started: with `argc` of 1, and with enough fuel to finish.
void InputSearch::runMain(const FunctionCode &main) {
  Input input;
  input.calls = {main.address};
  input.startsFromInitializers = true;
  if (!main.parameters.empty())
    input.write({Machine::keyOfArgument(main, 0, 0), main.parameters[0].width, Kind::Integer, 1});
  recorder.begin(input);
  if (isFair(machine.runAlone(input, fuelForMain, &recorder)))
    keep(input, fuelForMain - machine.fuel);
  else
    countDroppedRun();
}

void InputSearch::findStatefulEntries() {
  DenseMap<uint64_t, SmallVector<const FunctionCode *>> callers;
  SmallVector<const FunctionCode *> found;
  for (const FunctionCode &function : code.functions) {
    for (const CallSite &site : function.calls)
      if (site.callee & constantBit)
        callers[function.constants[site.callee & ~constantBit].bits & INT64_MAX].push_back(
            &function);
    if (!function.internalVariables.empty())
      found.push_back(&function);
  }
  while (!found.empty()) {
    const FunctionCode &function = *found.pop_back_val();
    if (!stateful.insert(function.address).second)
      continue;
    append_range(found, callers[function.address]);
    if (isWorthCalling(function) && function.name != "main")
      statefulInOrder.push_back(function.address);
  }
  if (statefulInOrder.empty())
    stateful.clear();
}

TestCases InputSearch::run(function_ref<void()> onProgress) {
  onProgress();
  if (reach == Reach::FromOutside) {
    findStatefulEntries();
    for (Target &target : targets)
      if (target.function->name == "main") {
        runMain(*target.function);
        stateful.erase(target.function->address);
        target.longRunsLeft = {};
      }
  }

  while (workLeft > 0 && !targets.empty()) {
    for (Target &target : targets) {
      onProgress();
      int64_t turnEnd = std::max<int64_t>(workLeft - workPerTurn, 0);
      while (workLeft > turnEnd && (target.patience > 0 || !target.attempts.empty()))
        tryInput(target, nextAttempt(target));
    }
    llvm::erase_if(targets, [](const Target &target) {
      return target.patience <= 0 && target.attempts.empty();
    });
  }
  tryOddValues();
  return std::move(made);
}

} // namespace

TestCases makeTestCases(const Code &code, Reach reach, function_ref<void()> onProgress) {
  return InputSearch(code, reach).run(onProgress);
}

} // namespace phasewalk::check
