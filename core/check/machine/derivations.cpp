#include "core/check/machine/derivations.h"

#include "llvm/IR/InstrTypes.h"

using namespace llvm;

namespace phasewalk::check {
namespace {

constexpr size_t mostNodes = 100'000;

/// A value for which `value <predicate> other` holds. Most of the time it is the nearest such
/// value, since a wrong constant or predicate shows at the boundary.
uint64_t valueSuchThat(CmpInst::Predicate predicate, uint64_t other, Random &random) {
  uint64_t distance = CmpInst::isStrictPredicate(predicate) ? 1 : 0;
  if (random.chance(0.3))
    distance += uint64_t{1} << random.below(6);
  bool isGreater = is_contained(
      {CmpInst::ICMP_UGT, CmpInst::ICMP_UGE, CmpInst::ICMP_SGT, CmpInst::ICMP_SGE}, predicate);
  if (isGreater)
    return other + distance;
  return other - (CmpInst::isUnsigned(predicate) ? std::min(distance, other) : distance);
}

} // namespace

void Derivations::clear() {
  nodes.resize(1);
  read.clear();
  joint.clear();
}

uint32_t Derivations::add(const Node &node) {
  if (nodes.size() == mostNodes)
    return 0;
  nodes.push_back(node);
  return nodes.size() - 1;
}

uint32_t Derivations::addChoice(const Choice &choice) {
  read.push_back(choice);
  return add({.code = Opcode::Load, .width = choice.width, .left = {read.size() - 1}});
}

uint32_t Derivations::addOperation(const Op &op, const Cell &left, const Cell &right) {
  return add({op.code,
              op.width,
              op.detail,
              op.c,
              {left.bits, left.derivation, left.isMovable},
              {right.bits, right.derivation, right.isMovable}});
}

uint32_t Derivations::addJointGoals(ArrayRef<Goal> goals) {
  if (goals.empty())
    return 0;
  append_range(joint, goals);
  return add(
      {.code = Opcode::Call, .left = {joint.size() - goals.size()}, .right = {joint.size()}});
}

Goal Derivations::stepBack(const Node &node, bool changesLeft, Goal goal, Random &random) {
  const Operand &changed = changesLeft ? node.left : node.right;
  uint64_t old = changed.bits, held = (changesLeft ? node.right : node.left).bits;
  uint64_t wanted = goal.value;
  auto become = [&](uint64_t value) { return Goal{changed.derivation, value}; };
  Goal anyOther{changed.derivation, 0, true};

  if (node.code == Opcode::Compare) {
    auto predicate = static_cast<CmpInst::Predicate>(node.detail);
    if ((wanted & 1) == 0)
      predicate = CmpInst::getInversePredicate(predicate);
    if (!changesLeft)
      predicate = CmpInst::getSwappedPredicate(predicate);
    if (predicate == CmpInst::ICMP_NE)
      return node.width == 1 ? become(held ^ 1) : anyOther;
    return become(predicate == CmpInst::ICMP_EQ ? held : valueSuchThat(predicate, held, random));
  }
  if (goal.takesAnyOther) {
    if (node.code == Opcode::And && held != 0) {
      uint64_t someBits = held & scramble(random.below(1 << 16));
      return become(old ^ (someBits != 0 ? someBits : held));
    }
    if (changesLeft && (node.code == Opcode::LShr || node.code == Opcode::AShr))
      return become(old ^ (uint64_t{1} << (held % 64)));
    if (node.code == Opcode::ZExt && node.detail == 1)
      return become(old ^ 1);
    return anyOther;
  }

  int64_t signedWanted = SignExtend64(wanted, node.width);
  auto quotient = [](int64_t whole, int64_t part) {
    return part == -1 ? -static_cast<uint64_t>(whole) : static_cast<uint64_t>(whole / part);
  };
  switch (node.code) {
  case Opcode::Add:
    return become(wanted - held);
  case Opcode::Sub:
    return become(changesLeft ? wanted + held : held - wanted);
  case Opcode::Offset:
    if (changesLeft)
      return become(wanted - (SignExtend64(held, node.detail) * uint64_t{node.stride}));
    return become(quotient(SignExtend64(wanted - held, node.width), std::max(node.stride, 1U)));
  case Opcode::Mul:
    return held == 0 ? anyOther : become(quotient(signedWanted, SignExtend64(held, node.width)));
  case Opcode::UDiv:
  case Opcode::SDiv:
    return changesLeft ? become(wanted * held) : anyOther;
  case Opcode::URem:
  case Opcode::SRem:
    return changesLeft && held != 0 ? become(old - (old % held) + wanted) : anyOther;
  case Opcode::Shl:
    if (!changesLeft)
      return become(held == 0 || wanted < held ? 0 : Log2_64(wanted / held));
    return become((wanted & lowBits(node.width)) >> (held % 64));
  case Opcode::LShr:
  case Opcode::AShr:
    if (!changesLeft)
      return anyOther;
    return become((wanted << (held % 64)) | (old & maskTrailingOnes<uint64_t>(held % 64)));
  case Opcode::And:
    return become((old & ~held) | (wanted & held));
  case Opcode::Or:
    return become(wanted & ~held);
  case Opcode::Xor:
    return become(wanted ^ held);
  case Opcode::Trunc:
    return become((old & ~lowBits(node.width)) | (wanted & lowBits(node.width)));
  case Opcode::ZExt:
  case Opcode::SExt:
    return become(wanted);
  default:
    return anyOther;
  }
}

void Derivations::solve(Goal goal, bool mayNameInternalFunctions, Random &random,
                        std::vector<Change> &changes) const {
  while (goal.derivation != 0) {
    const Node &node = nodes[goal.derivation];
    if (node.code == Opcode::Load) {
      goal.value &= lowBits(node.width);
      changes.push_back({read[node.left.bits], goal});
      return;
    }
    if (node.code == Opcode::Call) {
      ArrayRef<Goal> goals = ArrayRef(joint).take_front(node.right.bits).drop_front(node.left.bits);
      if (goal.takesAnyOther || goal.value != 0)
        return solve({goals.front().derivation, 0, true}, false, random, changes);
      for (Goal each : goals)
        solve(each, false, random, changes);
      return;
    }

    bool hasBoth = node.left.derivation != 0 && node.right.derivation != 0;
    // A number that is put together from bytes needs each of them changed.
    if (hasBoth && !goal.takesAnyOther && (node.left.bits & node.right.bits) == 0 &&
        (node.code == Opcode::Or || node.code == Opcode::Add)) {
      const Node &left = nodes[node.left.derivation], &right = nodes[node.right.derivation];
      auto isField = [](const Node &part) {
        return is_contained({Opcode::Shl, Opcode::ZExt}, part.code);
      };
      if ((isField(left) || isField(right)) && changes.size() < 16 && random.chance(0.7)) {
        solve({node.left.derivation, goal.value}, false, random, changes);
        goal.derivation = node.right.derivation;
        continue;
      }
    }

    bool changesLeft = hasBoth ? random.chance(0.5) : node.left.derivation != 0;
    const Operand &held = changesLeft ? node.right : node.left;
    bool isFunction = static_cast<uint32_t>(held.bits) < region::labels;
    if (node.code == Opcode::Compare && held.isMovable && !(isFunction && mayNameInternalFunctions))
      return;
    goal = stepBack(node, changesLeft, goal, random);
  }
}

std::vector<Choice> Derivations::sourcesOf(uint32_t derivation) const {
  constexpr size_t mostVisited = 64;
  std::vector<Choice> sources;
  std::vector<uint32_t> queue = {derivation};
  for (size_t next = 0; next < std::min(queue.size(), mostVisited); ++next) {
    const Node &node = nodes[queue[next]];
    if (node.code == Opcode::Load)
      sources.push_back(read[node.left.bits]);
    for (uint32_t operand : {node.left.derivation, node.right.derivation})
      if (operand != 0)
        queue.push_back(operand);
  }
  return sources;
}

} // namespace phasewalk::check
