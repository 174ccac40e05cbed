// Runs two versions of a module side by side on one input. Wherever the outside world could look,
// the two must agree: in results, visible memory, printed text, volatile and atomic accesses, and
// calls of unknown functions. Both run to their next stop, are compared there, and go on:
//
//   before:  calls send(&buffer, 3)    returns 5
//   after:   calls send(&buffer, 3)    returns 4     they differ at the second stop
//
// Whatever is undefined in the first version may be anything in the second.
#pragma once

#include "core/check/machine/machine.h"
#include "core/check/verdict.h"

namespace phasewalk::check {

/// An input that the original ran to its end on.
struct TestCase {
  Input input;
  int64_t fuelUsed = 0;
  /// The edges that the original took.
  std::vector<uint32_t> edges;
  /// The first values that it read, to show to people.
  std::vector<Choice> firstChoices;
};

class Comparison {
public:
  enum Outcome : uint8_t {
    Same,
    Differs,
    /// The input shows nothing: a version lacks the function or cannot be run, or the first
    /// version's behaviour on it is undefined or not fixed by the IR.
    Inconclusive,
  };

  Comparison(const Code &before, const Code &after);
  Outcome run(const TestCase &test);
  /// Whether both versions have the input's functions, with the same signatures.
  bool canCall(const Input &input) const;

  /// Set when `run` says that they differ.
  Difference difference;
  /// After `run`, each machine's `entered` lists the functions that it ran.
  Machine reference;
  Machine candidate;

private:
  Outcome runInStep(const TestCase &test, Machine &other);

  // Each of these fills in `difference` when it returns false.
  bool stopAlike(Machine &other);
  bool haveSameEffects(Machine &other);
  bool haveSameArguments(Machine &other, const Conduct &conduct);
  bool haveSameVisibleMemory(Machine &other, bool isAtCall);
  /// Compares the addresses from `from` up to `to`. The other version has the same object `shift`
  /// bytes further on.
  bool haveSameBytes(Machine &other, Object &object, uint64_t from, uint64_t to, uint64_t shift);
  bool haveSameContents(Machine &other, Object &object, uint64_t shift);
  bool comparePendingObjects(Machine &other);

  /// Whether two values match. Two versions may put a movable object at different addresses, so
  /// pointers to one match if the contents do. Such objects are queued for comparePendingObjects.
  bool agree(Machine &other, const Cell &expected, const Cell &found, unsigned width,
             PointerUse use = {});

  /// Runs the first version again, choosing differently wherever IR leaves a choice. It is created
  /// only when a difference has to be confirmed.
  std::optional<Machine> otherReference;
  std::vector<std::pair<Object *, uint64_t>> pendingObjects;
};

} // namespace phasewalk::check
