#include "core/check/comparison.h"

#include "core/check/machine/describe.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace phasewalk::check {
namespace {

/// The reference gets `mostSlowdown` times the fuel that the original used, plus `spareFuel`. The
/// candidate's fuel is worked out from the reference's in the same way.
constexpr int64_t mostSlowdown = 3;
constexpr int64_t spareFuel = 100'000;
/// When a pointer leads to a global, such as a constant string, this many of its first bytes are
/// compared even if neither version touched them.
constexpr uint64_t constantBytesCompared = 512;

bool haveSameSignature(const FunctionCode &a, const FunctionCode &b) {
  auto isAsWide = [](const Part &x, const Part &y) { return x.width == y.width; };
  return a.convention == b.convention && a.isVariadic == b.isVariadic &&
         std::ranges::equal(a.parameters, b.parameters, isAsWide) &&
         std::ranges::equal(a.results, b.results, isAsWide);
}

bool agreeInBits(const Cell &expected, const Cell &found) {
  return expected.isPoison || (((expected.bits ^ found.bits) & ~expected.unknown) == 0 &&
                               (!found.isPoison || expected.unknown != 0));
}

std::string quoteFrom(StringRef text, size_t position) {
  constexpr size_t context = 30;
  size_t from = position - std::min(position, context);
  std::string quoted;
  raw_string_ostream(quoted).write_escaped(text.substr(from, 2 * context));
  return text.empty() ? "prints nothing" : "prints \"" + quoted + "\"";
}

} // namespace

Comparison::Comparison(const Code &before, const Code &after)
    : reference(before, Role::Reference), candidate(after, Role::Candidate, &before) {}

bool Comparison::agree(Machine &other, const Cell &expected, const Cell &found, unsigned width,
                       PointerUse use) {
  if (!expected.isMovable || !expected.isDefined() || width != reference.code.pointerWidth)
    return agreeInBits(expected, found);
  if (reference.functionAt(expected.bits))
    return other.functionAt(found.bits) && !found.isPoison;
  Object *object = reference.memory.objectAt(expected.bits);
  if (!object || expected.bits - object->base > object->size) {
    // A pointer to a freed object or to a label is of no use outside the module, so any value will
    // do.
    uint64_t low = expected.bits - reference.code.highBits;
    return (low >= region::labels && low < region::end) || agreeInBits(expected, found);
  }
  if (!object->isMovable)
    return agreeInBits(expected, found);
  if (!object->isAlive)
    return true;

  uint64_t shift = found.bits - expected.bits;
  Object *counterpart = other.memory.objectAt(found.bits);
  if (!counterpart || found.isPoison)
    return false;
  if (object->isVisible && object->shift == shift)
    return true;
  if (use.captures) {
    object->isVisible = true;
    object->shift = shift;
    if (counterpart->isMovable) {
      counterpart->isVisible = true;
      counterpart->shift = -shift;
    }
  }
  if (use.reads)
    pendingObjects.emplace_back(object, shift);
  return true;
}

bool Comparison::haveSameBytes(Machine &other, Object &object, uint64_t from, uint64_t to,
                               uint64_t shift) {
  from = std::max(from, object.base);
  to = std::min(to, object.end());
  Object *counterpart = other.memory.objectAt(from + shift);
  auto loadBoth = [&](uint64_t address, uint64_t bytes) {
    Part part{0, static_cast<uint8_t>(8 * bytes)};
    return std::pair(reference.memory.load(object, address, part),
                     counterpart && counterpart->holds(address + shift, bytes)
                         ? other.memory.load(*counterpart, address + shift, part)
                         : Cell{.isPoison = true});
  };

  uint64_t word = reference.code.pointerWidth / 8;
  for (uint64_t address = from, bytes = 0; address < to; address += bytes) {
    bytes = std::min(word - (address % word), to - address);
    auto [expected, found] = loadBoth(address, bytes);
    bool isPointer = expected.isMovable && expected.isDefined() && bytes == word;
    if (!expected.isPoison && agree(other, expected, found, 8 * bytes))
      continue;
    // One poisoned byte makes the whole loaded word poison, so compare the bytes one at a time.
    auto bytesOfWord = seq(address, address + bytes);
    auto wrong = find_if(bytesOfWord, [&](uint64_t at) {
      return isPointer || !std::apply(agreeInBits, loadBoth(at, 1));
    });
    if (wrong == bytesOfWord.end())
      continue;

    // Report the four bytes around the wrong one, since most fields are that size.
    if (!isPointer && bytes == 8) {
      address = alignDown(*wrong, 4);
      std::tie(expected, found) = loadBoth(address, bytes = 4);
    }
    Part part{0, static_cast<uint8_t>(8 * bytes), isPointer ? Kind::Pointer : Kind::Integer};
    auto describe = [&](Machine &machine, uint64_t place, const Cell &value) {
      return describeStop(machine) + " with " + describePlace(machine, place) + " = " +
             describeValue(machine, value, part);
    };
    difference.before = describe(reference, address, expected);
    difference.after = describe(other, address + shift, found);
    return false;
  }
  return true;
}

bool Comparison::haveSameContents(Machine &other, Object &object, uint64_t shift) {
  uint64_t high = object.base & ~uint64_t{UINT32_MAX};
  SmallVector<uint64_t> pages;
  for (uint32_t number : make_first_range(object.pages))
    pages.push_back(high + (uint64_t{number} * pageBytes));
  // Also compare the pages that only the other version touched. Locals and heap blocks need not,
  // since their untouched bytes are undefined and match anything.
  if (const Object *counterpart = other.memory.objectAt(object.base + shift);
      counterpart && (object.global || object.inputKey))
    for (uint32_t number : make_first_range(counterpart->pages))
      pages.push_back(high + (uint64_t{number} * pageBytes) - shift);
  llvm::sort(pages);
  pages.erase(llvm::unique(pages), pages.end());
  return (!object.global ||
          haveSameBytes(other, object, object.base, object.base + constantBytesCompared, shift)) &&
         all_of(pages, [&](uint64_t page) {
           return haveSameBytes(other, object, page, page + pageBytes, shift);
         });
}

bool Comparison::comparePendingObjects(Machine &other) {
  // Each object is compared once. Otherwise one that two wrong pointers lead to, at different
  // shifts, could be queued again without end.
  DenseSet<Object *> compared;
  while (!pendingObjects.empty()) {
    auto [object, shift] = pendingObjects.back();
    pendingObjects.pop_back();
    if (compared.insert(object).second && !haveSameContents(other, *object, shift))
      return false;
  }
  return true;
}

bool Comparison::haveSameVisibleMemory(Machine &other, bool isAtCall) {
  for (Machine *machine : {&reference, &other}) {
    std::vector<uint64_t> &changed = machine->memory.changedPages;
    for (uint64_t page : std::exchange(changed, {})) {
      Object *written = machine->memory.objectAt(page);
      if (!written || !written->isVisible)
        continue;
      uint64_t from = machine == &reference ? page : page + written->shift;
      Object *object = reference.memory.objectAt(from);
      if (object && isAtCall && object->restrictCount > 0) {
        changed.push_back(page);
        continue;
      }
      machine->memory.pageAt(*written, page).isChanged = false;
      if (object && object->isVisible && object->isAlive &&
          !haveSameBytes(other, *object, from, from + pageBytes, object->shift))
        return false;
    }
  }
  return true;
}

bool Comparison::haveSameArguments(Machine &other, const Conduct &conduct) {
  if (reference.callee != other.callee || reference.arguments.size() != other.arguments.size())
    return false;
  for (auto [argument, expected, found] :
       zip(reference.describeArguments(), reference.arguments, other.arguments)) {
    argument.use.reads &= conduct.readsArguments;
    if (argument.copiedBytes == 0) {
      if (!agree(other, expected, found, argument.width, argument.use))
        return false;
    } else if (Object *object = reference.memory.objectAt(expected.bits)) {
      if (!haveSameBytes(other, *object, expected.bits, expected.bits + argument.copiedBytes,
                         found.bits - expected.bits))
        return false;
    }
  }
  return true;
}

bool Comparison::haveSameEffects(Machine &other) {
  if (reference.printed != other.printed) {
    std::string before = join(make_second_range(reference.printed), "");
    std::string after = join(make_second_range(other.printed), "");
    size_t position = std::ranges::mismatch(before, after).in1 - before.begin();
    difference.before = quoteFrom(before, position);
    difference.after = quoteFrom(after, position) + (before == after ? " to another stream" : "");
    return false;
  }

  auto [expected, found] = std::ranges::mismatch(
      reference.accesses, other.accesses, [](const Access &a, const Access &b) {
        return a.what == b.what && a.width == b.width && a.ordering == b.ordering &&
               a.isVolatile == b.isVolatile && a.address == b.address &&
               (a.value.isMovable || agreeInBits(a.value, b.value));
      });
  bool isInBefore = expected != reference.accesses.end(), isInAfter = found != other.accesses.end();
  if ((isInBefore || isInAfter) && !reference.hasCopiedVolatile) {
    difference.before = isInBefore ? describeAccess(reference, *expected) : "does not";
    difference.after = isInAfter ? describeAccess(other, *found) : "does not";
    return false;
  }
  for (Machine *machine : {&reference, &other}) {
    machine->printed.clear();
    machine->accesses.clear();
    machine->hasCopiedVolatile = false;
  }
  return true;
}

bool Comparison::stopAlike(Machine &other) {
  pendingObjects.clear();
  bool isAtCall = reference.stop == Stop::CallsUnknown;
  bool showsMemory = reference.stop != Stop::Ended;
  bool isAlike = reference.stop == other.stop;
  if (isAlike && isAtCall) {
    Conduct conduct = reference.conductOfCall();
    showsMemory = conduct.readsOtherMemory;
    isAlike = haveSameArguments(other, conduct);
  } else if (isAlike && reference.stop == Stop::Returned) {
    for (auto [expected, found, part] :
         zip(reference.results, other.results, reference.entry->results))
      isAlike &= agree(other, expected, found, part.width);
  } else if (isAlike && reference.stop == Stop::Threw) {
    isAlike = agree(other, reference.exception.pointer, other.exception.pointer,
                    reference.code.pointerWidth);
  }
  if (!isAlike && difference.before.empty()) {
    difference.before = describeStop(reference);
    difference.after = describeStop(other);
  }
  return isAlike && haveSameEffects(other) &&
         (!showsMemory || haveSameVisibleMemory(other, isAtCall)) && comparePendingObjects(other);
}

Comparison::Outcome Comparison::runInStep(const TestCase &test, Machine &other) {
  int64_t fuel = (mostSlowdown * test.fuelUsed) + spareFuel;
  reference.reset(test.input, fuel);
  other.reset(test.input, (mostSlowdown * fuel) + spareFuel);
  difference = {};
  while (reference.canResume()) {
    if (!isFair(reference.resume()) || other.resume() == Stop::Unsupported)
      return Inconclusive;
    if (!stopAlike(other))
      return Differs;
    if (reference.stop == Stop::CallsUnknown) {
      Answer answer = reference.decideAnswer();
      reference.answer(answer);
      other.answer(answer);
      // An exception that nothing catches ends both at once.
      if (reference.stop == Stop::Threw && !stopAlike(other))
        return Differs;
    }
  }
  return isFair(reference.stop) ? Same : Inconclusive;
}

bool Comparison::canCall(const Input &input) const {
  return all_of(input.calls, [&](uint64_t address) {
    const FunctionCode *before = reference.functionAt(address);
    const FunctionCode *after = candidate.functionAt(address);
    // A candidate that has no body for the function falls back on the reference's, and then `after
    // == before` and there is nothing to compare.
    return before && before->hasBody() && after != before && haveSameSignature(*before, *after) &&
           (input.reach == Reach::Direct || (before->isEntry && after->isEntry));
  });
}

Comparison::Outcome Comparison::run(const TestCase &test) {
  if (!canCall(test.input))
    return Inconclusive;
  Outcome outcome = runInStep(test, candidate);
  if (outcome != Differs)
    return outcome;
  Difference found = std::move(difference);
  found.function = readableName(reference.entry->name);
  found.input = describeInput(reference, test.input, test.firstChoices);

  // The candidate is not to blame if the reference goes on to undefined behaviour, or if it differs
  // from itself when it takes the other choices that IR allows.
  SaveAndRestore unwatched(reference.watcher, {});
  if (!otherReference)
    otherReference.emplace(reference.code, Role::OtherReference);
  if (runInStep(test, *otherReference) != Same)
    return Inconclusive;
  difference = std::move(found);
  return Differs;
}

} // namespace phasewalk::check
