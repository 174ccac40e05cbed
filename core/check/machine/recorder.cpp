#include "core/check/machine/recorder.h"

#include <bit>

using namespace llvm;

namespace phasewalk::check {

void Recorder::begin(Input &next) {
  input = &next;
  ++run;
  forkCount = 0;
  function = nullptr;
  derivations.clear();
  edges.clear();
  forks.clear();
}

uint64_t Recorder::newObject(Input &changed) const {
  uint64_t number = changed.objectCount++ % mostInputObjects;
  return code.highBits + region::inputs + (number * inputObjectSpacing) + inputObjectLead;
}

/// Most integers are small, since they are often counts and indices, and a large one tends to end
/// the run in undefined behaviour or use up its fuel.
uint64_t Recorder::drawInteger(unsigned width) {
  size_t roll = random.below(100);
  if (roll < 14)
    return 0;
  if (roll < 66)
    return 1 + random.below(7);
  if (roll < 80 || width <= 8)
    return random.below(width <= 8 ? 256 : 64);
  if (roll < 90 && function && !function->constants.empty())
    if (const Cell &known = random.pick(function->constants);
        known.isDefined() && !known.isMovable && known.bits < region::functions)
      return known.bits + random.below(3) - 1;
  if (roll < 94)
    return -(1 + random.below(4));
  uint64_t signBit = uint64_t{1} << (width - 1);
  if (roll < 96)
    return signBit - random.below(2);
  return scramble(random.below(1 << 30)) >> (64 - width + random.below(width));
}

uint64_t Recorder::drawValue(Part part, Input &changed) {
  switch (part.kind) {
  case Kind::Boolean:
    return random.below(2);
  case Kind::Pointer:
    // Lists and trees must end, so null grows likelier as the input grows.
    return random.chance(std::min(0.04 + (0.004 * changed.objectCount), 0.5)) ? 0
                                                                              : newObject(changed);
  case Kind::Float: {
    constexpr double special[] = {0.0, -0.0, 1, -1, 0.5, 1e9, -1e-9, INFINITY, NAN};
    double value = random.chance(0.25) ? random.pick(special) : (random.uniform() - 0.25) * 16;
    return part.width == 32 ? std::bit_cast<uint32_t>(static_cast<float>(value))
                            : std::bit_cast<uint64_t>(value);
  }
  case Kind::Integer:
    break;
  }
  return drawInteger(part.width) & lowBits(part.width);
}

Cell Recorder::take(Key key, Part part) {
  if (!input->hasChosen(key, part.bytes()))
    input->write({key, part.width, part.kind, drawValue(part, *input)}, /*keepsChosen=*/true);
  Choice choice{key, part.width, part.kind, input->read(key, part.bytes())};
  return {.bits = choice.value, .derivation = derivations.addChoice(choice)};
}

void Recorder::apply(Change change, Input &changed) {
  auto &[choice, goal] = change;
  uint64_t old = choice.value;
  choice.value = goal.value;
  if (choice.kind == Kind::Pointer) {
    uint64_t low = goal.value - code.highBits;
    bool leadsSomewhere = low >= region::functions && low < region::allocations;
    if (goal.takesAnyOther || (goal.value != 0 && !leadsSomewhere))
      choice.value = newObject(changed);
  } else if (goal.takesAnyOther) {
    do
      choice.value = drawValue({0, choice.width, choice.kind}, changed);
    while (choice.value == old);
  }
  changed.write(choice);
}

std::optional<Fork> Recorder::pickLateFork() {
  if (forkCount == 0)
    return std::nullopt;
  size_t back = 0;
  while (back + 1 < std::min(forkCount, lastForks.size()) && random.chance(0.5))
    ++back;
  return lastForks[(forkCount - 1 - back) % lastForks.size()];
}

} // namespace phasewalk::check
