#include "core/inspect/control_flow.h"

#include "core/inspect/labels.h"
#include "core/module/digest.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ModuleSlotTracker.h"

using namespace llvm;

namespace phasewalk {
namespace {

/// Removes metadata and the attribute groups of calls. Both are printed as numbers (!7, #2), which
/// mean nothing in a graph and change when unrelated code does.
void stripAnnotations(Function &function) {
  stripDebugInfo(function);
  for (Instruction &instruction : instructions(function)) {
    instruction.dropUnknownNonDebugMetadata();
    if (auto *call = dyn_cast<CallBase>(&instruction))
      call->setAttributes(call->getAttributes().removeFnAttributes(function.getContext()));
  }
}

std::string edgeLabel(const Instruction &terminator, unsigned successor) {
  if (const auto *branch = dyn_cast<BranchInst>(&terminator); branch && branch->isConditional())
    return successor == 0 ? "true" : "false";
  if (const auto *choice = dyn_cast<SwitchInst>(&terminator)) {
    auto arm = SwitchInst::ConstCaseIt::fromSuccessorIndex(choice, successor);
    return successor == 0 ? "default" : toString(arm->getCaseValue()->getValue(), 10, true);
  }
  return isa<InvokeInst>(terminator) && successor == 1 ? "unwind" : "";
}

/// `%7 = add i32 %n, %6` has the shape `% = add i32 %n, %`.
std::string shapeOf(StringRef line) {
  std::string shape;
  for (char letter : line)
    if (!isDigit(letter) || !shape.ends_with('%'))
      shape += letter;
  return shape;
}

/// A function in one of the two states.
struct Side {
  explicit Side(Function *function);

  FlowBlock &drawn(const BasicBlock *block) { return graph[numbers.lookup(block)]; }
  std::string shapeOfBlock(const BasicBlock *block);

  std::vector<const BasicBlock *> blocks;
  std::vector<FlowBlock> graph;
  DenseMap<const BasicBlock *, unsigned> numbers;
};

Side::Side(Function *function) {
  if (!function)
    return;
  stripAnnotations(*function);
  for (const BasicBlock &block : *function) {
    numbers[&block] = blocks.size();
    blocks.push_back(&block);
  }
  SmallVector<std::pair<const BasicBlock *, const BasicBlock *>> backEdgeList;
  FindFunctionBackedges(*function, backEdgeList);
  DenseSet<std::pair<const BasicBlock *, const BasicBlock *>> backEdges(backEdgeList.begin(),
                                                                        backEdgeList.end());
  ModuleSlotTracker slots(function->getParent(), /*ShouldInitializeAllMetadata=*/false);
  slots.incorporateFunction(*function);

  for (const BasicBlock *block : blocks) {
    FlowBlock &node = graph.emplace_back();
    raw_string_ostream name(node.name);
    block->printAsOperand(name, /*PrintType=*/false, slots);
    node.name.erase(0, 1);

    for (const Instruction &instruction : *block) {
      std::string text;
      raw_string_ostream out(text);
      instruction.print(out, slots);
      // A switch or an invoke takes several lines.
      auto parts = map_range(split(text, '\n'), [](StringRef part) { return part.trim(); });
      node.lines.push_back({join(SmallVector<StringRef>(parts), " ")});
    }

    MapVector<const BasicBlock *, SmallVector<std::string, 1>> labels;
    for (auto [index, successor] : enumerate(successors(block)))
      labels[successor].push_back(edgeLabel(*block->getTerminator(), index));
    for (auto &[successor, texts] : labels) {
      llvm::erase(texts, "");
      node.edges.push_back(
          {numbers.lookup(successor), join(texts, ", "), backEdges.contains({block, successor})});
    }
  }
}

std::string Side::shapeOfBlock(const BasicBlock *block) {
  std::string shape;
  for (const FlowLine &line : drawn(block).lines)
    shape += shapeOf(line.text) + '\n';
  return shape;
}

class Comparison {
public:
  Comparison(Function *oldFunction, Function *newFunction);

  Side before, after;

private:
  bool pair(const Value *old, const Value *now);
  void pairBlocks();
  void pairInstructions(const BasicBlock *old, const BasicBlock *now);
  bool haveSameOperands(const Instruction &old, const Instruction &now) const;
  void mark(Side &side, FlowChange ifAlone);

  /// The pairs of matching values, entered in both directions.
  DenseMap<const Value *, const Value *> partners;
  /// Instructions that have a partner, but in another place among their neighbours.
  DenseSet<const Value *> moved;
};

Comparison::Comparison(Function *oldFunction, Function *newFunction)
    : before(oldFunction), after(newFunction) {
  if (oldFunction && newFunction) {
    if (oldFunction->arg_size() == newFunction->arg_size())
      for (auto [old, now] : zip(oldFunction->args(), newFunction->args()))
        pair(&old, &now);
    pairBlocks();
  }
  for (const BasicBlock *old : before.blocks)
    if (const Value *now = partners.lookup(old))
      pairInstructions(old, cast<BasicBlock>(now));
  mark(before, FlowChange::Removed);
  mark(after, FlowChange::Added);
  // A block that only lost lines has no changed line in the new state, so it takes its partner's
  // mark.
  for (const BasicBlock *old : before.blocks)
    if (const Value *now = partners.lookup(old)) {
      FlowChange &oldChange = before.drawn(old).change;
      FlowChange &newChange = after.drawn(cast<BasicBlock>(now)).change;
      oldChange = newChange = std::max(oldChange, newChange);
    }
}

bool Comparison::pair(const Value *old, const Value *now) {
  if (partners.contains(old) || partners.contains(now))
    return false;
  partners[old] = now;
  partners[now] = old;
  return true;
}

/// Pairs named blocks by name. A nameless block is paired by the shape of its code if that is
/// unique, and otherwise by its position among the successors of a paired block.
void Comparison::pairBlocks() {
  auto keyOf = [](Side &side, const BasicBlock *block) {
    return block->hasName() ? block->getName().str() : '\n' + side.shapeOfBlock(block);
  };
  std::vector<const BasicBlock *> paired;
  auto pairBlock = [&](const BasicBlock *old, const BasicBlock *now) {
    if (old->getName() == now->getName() && pair(old, now))
      paired.push_back(old);
  };
  pairBlock(before.blocks.front(), after.blocks.front());

  std::map<std::string, std::array<SmallVector<const BasicBlock *, 1>, 2>> alike;
  for (const BasicBlock *block : before.blocks)
    alike[keyOf(before, block)][0].push_back(block);
  for (const BasicBlock *block : after.blocks)
    alike[keyOf(after, block)][1].push_back(block);
  for (const auto &[key, sides] : alike)
    if (sides[0].size() == 1 && sides[1].size() == 1)
      pairBlock(sides[0].front(), sides[1].front());

  while (!paired.empty()) {
    const BasicBlock *old = paired.back();
    paired.pop_back();
    const auto *now = cast<BasicBlock>(partners.lookup(old));
    if (succ_size(old) == succ_size(now))
      for (auto [oldNext, newNext] : zip(successors(old), successors(now)))
        pairBlock(oldNext, newNext);
  }
  // Following edges misses unreachable blocks, so pair what is left in order.
  for (const auto &[key, sides] : alike)
    for (auto [old, now] : zip(sides[0], sides[1]))
      pair(old, now);
}

/// Pairs the nth line of each shape in the old block with the nth line of that shape in the new.
void Comparison::pairInstructions(const BasicBlock *old, const BasicBlock *now) {
  StringMap<SmallVector<const Instruction *, 1>> waiting;
  for (auto [instruction, line] : zip(reverse(*old), reverse(before.drawn(old).lines)))
    waiting[shapeOf(line.text)].push_back(&instruction);

  const Instruction *last = nullptr;
  for (auto [instruction, line] : zip(*now, after.drawn(now).lines)) {
    auto &candidates = waiting[shapeOf(line.text)];
    if (candidates.empty())
      continue;
    const Instruction *partner = candidates.pop_back_val();
    pair(partner, &instruction);
    if (last && partner->comesBefore(last)) {
      moved.insert(partner);
      moved.insert(&instruction);
    }
    last = partner;
  }
}

/// The two lines have the same shape, so only nameless operands can differ. Two operands that both
/// lack a partner count as the same, since the change is marked on the lines that define them.
bool Comparison::haveSameOperands(const Instruction &old, const Instruction &now) const {
  return all_of(zip(old.operand_values(), now.operand_values()), [&](auto operands) {
    auto [mine, theirs] = operands;
    return mine->hasName() || partners.lookup(mine) == theirs ||
           (!partners.contains(mine) && !partners.contains(theirs));
  });
}

void Comparison::mark(Side &side, FlowChange ifAlone) {
  for (auto [block, node] : zip(side.blocks, side.graph)) {
    for (auto [instruction, line] : zip(*block, node.lines)) {
      const auto *partner = cast_or_null<Instruction>(partners.lookup(&instruction));
      line.changed =
          !partner || moved.contains(partner) || !haveSameOperands(instruction, *partner);
      if (line.changed)
        node.change = partners.contains(block) ? FlowChange::Changed : ifAlone;
    }
  }
}

struct Body {
  Function *function = nullptr;
  Hash fingerprint;
};

} // namespace

std::vector<FlowBlock> drawBlocks(Function &function) { return Side(&function).graph; }

ControlFlow compareControlFlow(Module &before, Module &after,
                               const std::optional<std::string> &function) {
  MapVector<std::string, std::array<Body, 2>, StringMap<unsigned>> bodies;
  for (auto [side, module] : enumerate(std::array{&before, &after})) {
    ModuleDigest digest = digestModule(*module);
    auto defined = make_filter_range(*module, [](Function &f) { return !f.isDeclaration(); });
    for (auto [each, body] : zip(defined, digest.bodies))
      bodies[symbolOf(each)][side] = {&each, body.fingerprint};
  }

  ControlFlow flow;
  for (const auto &[name, sides] : bodies) {
    const auto &[old, now] = sides;
    FlowChange change = !old.function                        ? FlowChange::Added
                        : !now.function                      ? FlowChange::Removed
                        : old.fingerprint == now.fingerprint ? FlowChange::Same
                                                             : FlowChange::Changed;
    flow.functions.push_back({name, labelOf(now.function ? *now.function : *old.function), change});
  }
  if (bodies.empty())
    return flow;

  auto shown = min_element(flow.functions, [&](const auto &a, const auto &b) {
    auto rank = [&](const FunctionChange &each) {
      return std::tuple(each.name != function, each.change != FlowChange::Changed,
                        each.change == FlowChange::Same);
    };
    return rank(a) < rank(b);
  });
  const auto &[old, now] = bodies[shown->name];
  Comparison comparison(old.function, now.function);
  flow.function = shown->name;
  flow.before = std::move(comparison.before.graph);
  flow.after = std::move(comparison.after.graph);
  return flow;
}

} // namespace phasewalk
