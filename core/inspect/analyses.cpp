#include "core/inspect/analyses.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SCCIterator.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/BlockFrequencyInfo.h"
#include "llvm/Analysis/BranchProbabilityInfo.h"
#include "llvm/Analysis/CallGraph.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/KnownBits.h"

using namespace llvm;

namespace phasewalk {
namespace {

struct KnownFacts {
  explicit KnownFacts(Function &function)
      : knownLibrary(Triple(function.getParent()->getTargetTriple())),
        library(knownLibrary, &function), assumptions(function), dominators(function),
        loops(dominators), evolution(function, library, assumptions, dominators, loops) {}

  TargetLibraryInfoImpl knownLibrary;
  TargetLibraryInfo library;
  AssumptionCache assumptions;
  DominatorTree dominators;
  LoopInfo loops;
  ScalarEvolution evolution;
};

/// An expression shares its parts, so its text can be exponentially longer than the code.
std::string printExpression(const SCEV &expression) {
  constexpr unsigned mostParts = 100;
  if (expression.getExpressionSize() > mostParts)
    return "an expression that is too long to show";
  std::string text;
  raw_string_ostream(text) << expression;
  return json::fixUTF8(text);
}

template <typename Range> auto numberAll(Range &&range) {
  DenseMap<const void *, unsigned> numbers;
  for (const auto *each : range)
    numbers.try_emplace(each, numbers.size());
  return numbers;
}

Nullable<unsigned> numberOf(const DenseMap<const void *, unsigned> &numbers, const void *thing) {
  return thing ? Nullable<unsigned>(numbers.lookup(thing)) : std::nullopt;
}

std::pair<std::string, std::string> boundsOf(const ConstantRange &range, bool isSigned) {
  return {toString(isSigned ? range.getSignedMin() : range.getUnsignedMin(), 10, isSigned),
          toString(isSigned ? range.getSignedMax() : range.getUnsignedMax(), 10, isSigned)};
}

} // namespace

FunctionAnalysis analyseFunction(Module &module, const std::optional<std::string> &name) {
  FunctionAnalysis result{.functions = listFunctions(module)};
  Function *function = chooseFunction(module, name);
  if (!function)
    return result;
  result.function = symbolOf(*function);
  KnownFacts known(*function);
  BranchProbabilityInfo odds(*function, known.loops, &known.library, &known.dominators);
  BlockFrequencyInfo frequencies(*function, odds, known.loops);
  SmallVector<Loop *, 4> loops = known.loops.getLoopsInPreorder();
  auto blockNumbers = numberAll(make_pointer_range(*function)), loopNumbers = numberAll(loops);

  for (const Loop *loop : loops) {
    LoopFacts &facts = result.loops.emplace_back();
    facts.header = blockNumbers.lookup(loop->getHeader());
    facts.parent = numberOf(loopNumbers, loop->getParentLoop());
    if (unsigned count = known.evolution.getSmallConstantTripCount(loop))
      facts.tripCount = std::to_string(count);
    else if (const SCEV *taken = known.evolution.getBackedgeTakenCount(loop);
             !isa<SCEVCouldNotCompute>(taken))
      facts.tripCount = printExpression(
          *known.evolution.getTripCountFromExitCount(taken, taken->getType(), loop));
    if (unsigned most = known.evolution.getSmallConstantMaxTripCount(loop))
      facts.mostTrips = most;
  }

  result.blocks = drawBlocks(*function);
  auto blocks = to_vector(make_pointer_range(*function));
  for (auto [block, drawn] : zip(blocks, result.blocks)) {
    const DomTreeNode *node = known.dominators.getNode(block);
    BlockFacts &facts = result.facts.emplace_back();
    facts.dominator =
        numberOf(blockNumbers, node && node->getIDom() ? node->getIDom()->getBlock() : nullptr);
    facts.loop = numberOf(loopNumbers, known.loops.getLoopFor(block));
    facts.frequency = static_cast<double>(frequencies.getBlockFreq(block).getFrequency()) /
                      static_cast<double>(frequencies.getEntryFreq().getFrequency());
    for (const FlowEdge &edge : drawn.edges)
      facts.probabilities.push_back(
          static_cast<double>(odds.getEdgeProbability(block, blocks[edge.target]).getNumerator()) /
          BranchProbability::getDenominator());
  }
  return result;
}

std::optional<ValueFacts> describeValue(Function &function, InstructionPlace place) {
  if (place.block >= function.size())
    return std::nullopt;
  BasicBlock &home = *std::next(function.begin(), place.block);
  if (place.index >= home.size())
    return std::nullopt;
  Instruction &value = *std::next(home.begin(), place.index);

  ValueFacts facts;
  for (auto [blockIndex, block] : enumerate(function))
    for (auto [index, user] : enumerate(block))
      if (is_contained(user.operand_values(), &value))
        facts.users.push_back({static_cast<unsigned>(blockIndex), static_cast<unsigned>(index)});
  if (!value.getType()->isIntOrPtrTy())
    return facts;

  KnownFacts known(function);
  KnownBits bits = computeKnownBits(&value, function.getDataLayout(), 0, &known.assumptions, &value,
                                    &known.dominators);
  const SCEV *expression = known.evolution.getSCEV(&value);
  raw_string_ostream(facts.knownBits.emplace()) << bits;
  if (!isa<SCEVUnknown>(expression))
    facts.evolution = printExpression(*expression);
  if (!value.getType()->isIntegerTy())
    return facts;
  for (bool isSigned : {true, false}) {
    auto preferred = isSigned ? ConstantRange::Signed : ConstantRange::Unsigned;
    ConstantRange range = isSigned ? known.evolution.getSignedRange(expression)
                                   : known.evolution.getUnsignedRange(expression);
    range = range.intersectWith(
        computeConstantRange(&value, isSigned, true, &known.assumptions, &value, &known.dominators),
        preferred);
    if (!range.isEmptySet())
      (isSigned ? facts.signedRange : facts.unsignedRange) = boundsOf(range, isSigned);
  }
  return facts;
}

std::vector<CallingFunction> drawCallGraph(Module &module) {
  auto functions = to_vector(make_pointer_range(
      make_filter_range(module, [](const Function &each) { return !each.isIntrinsic(); })));
  auto numbers = numberAll(functions);
  std::vector<CallingFunction> graph;
  graph.reserve(functions.size());
  for (const Function *function : functions) {
    CallingFunction node{symbolOf(*function), labelOf(*function), function->getInstructionCount()};
    MapVector<unsigned, unsigned> sites;
    for (const Instruction &instruction : instructions(function))
      if (const auto *call = dyn_cast<CallBase>(&instruction)) {
        node.indirectCalls += call->isIndirectCall() ? 1 : 0;
        if (auto callee = numbers.find(call->getCalledFunction()); callee != numbers.end())
          ++sites[callee->second];
      }
    for (auto [callee, count] : sites)
      node.calls.push_back({callee, count});
    graph.push_back(std::move(node));
  }
  CallGraph calls(module);
  for (auto group = scc_begin(&calls); !group.isAtEnd(); ++group)
    for (const CallGraphNode *node : *group)
      if (node->getFunction() && group.hasCycle())
        graph[numbers.lookup(node->getFunction())].isRecursive = true;
  return graph;
}

} // namespace phasewalk
