// Running two versions of a module side by side on one input. Wherever the outside world could
// look, the two must show it the same: results, visible memory, printed text, volatile and atomic
// accesses, and the calls of unknown functions.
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
    /// The input says nothing: a version lacks its function or cannot be run, or what the first
    /// does with it is undefined.
    Inconclusive,
  };

  Comparison(const Code &before, const Code &after);
  Outcome run(const TestCase &test);

  /// Set when `run` says that they differ.
  Difference difference;
  /// After `run`, these say which functions it entered.
  Machine reference;
  Machine candidate;

private:
  bool canCall(const Input &input) const;
  Outcome runInStep(const TestCase &test, Machine &other);

  // Each of these fills in `difference` when it returns false.
  bool stopAlike(Machine &other);
  bool haveSameEffects(Machine &other);
  bool haveSameArguments(Machine &other, const Conduct &conduct);
  bool haveSameVisibleMemory(Machine &other, bool isAtCall);
  /// The other version has the object `shift` bytes further on.
  bool haveSameBytes(Machine &other, Object &object, uint64_t from, uint64_t to, uint64_t shift);
  bool haveSameContents(Machine &other, Object &object, uint64_t shift);
  bool comparePendingObjects(Machine &other);

  /// A pointer to something movable agrees with any other, if what they point to agrees. That is
  /// left for comparePendingObjects.
  bool agree(Machine &other, const Cell &expected, const Cell &found, unsigned width,
             PointerUse use = {});

  /// Made when it is first needed.
  std::optional<Machine> otherReference;
  std::vector<std::pair<Object *, uint64_t>> pendingObjects;
};

} // namespace phasewalk::check
