// The operations on blocks, on the control-flow graph, and on its analyses.
#include "core/user_passes/edit_rules.h"
#include "core/user_passes/operation.h"

#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/IR/Verifier.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

// NOLINTBEGIN(performance-unnecessary-value-param): the table passes each argument by value.
namespace phasewalk {
namespace {

using Dominators = KnownBy<PassClass::DominatorTree, Function>;
using Frontiers = KnownBy<PassClass::DominanceFrontier, Function>;
using Loops = KnownBy<PassClass::LoopInfo, Function>;
using TreeNode = KnownBy<PassClass::DomTreeNode, BasicBlock>;
using OneLoop = KnownBy<PassClass::Loop, BasicBlock>;
using Blocks = std::vector<BasicBlock *>;

constexpr uint64_t bytesOfBlock = 300;

/// LLVM's own `phis` reads past the end of a block that has nothing else.
std::vector<PHINode *> phisOf(BasicBlock *block) {
  std::vector<PHINode *> phis;
  for (Instruction &instruction : *block)
    if (auto *phi = dyn_cast<PHINode>(&instruction))
      phis.push_back(phi);
  return phis;
}

Error checkHome(const Value &value, const Function &function) {
  if (const Function *home = homeOf(value); home && home != &function)
    return inputError("The value belongs to another function, " + home->getName() + ".");
  return Error::success();
}

/// LLVM's larger edits rely on valid IR.
Error checkValid(PassSession &session, Function &function) {
  TRY(session.analysesOf(function).takeError());
  session.spendOn(function);
  std::string complaint;
  raw_string_ostream out(complaint);
  if (verifyFunction(function, &out))
    return inputError("The function must be valid first. " +
                      StringRef(complaint).take_front(400).trim());
  return Error::success();
}

Error eraseBlock(PassSession &session, BasicBlock *self) {
  if (self->isEntryBlock())
    return inputError("The entry block cannot be erased.");
  auto isUsedElsewhere = [&](const Value &value) {
    return any_of(value.users(), [&](const User *user) {
      return !isa<Instruction>(user) || cast<Instruction>(user)->getParent() != self;
    });
  };
  if (isUsedElsewhere(*self) || any_of(*self, isUsedElsewhere))
    return inputError("Another block still jumps to this one, or uses one of its instructions.");
  session.spendOn(*self->getParent());
  for (BasicBlock &other : *self->getParent())
    for (const PHINode *phi : phisOf(&other))
      if (&other != self && is_contained(phi->blocks(), self))
        return inputError("A phi still has a value for this block. Call removePredecessor first.");
  session.noteEditOfFlow();
  self->eraseFromParent();
  return Error::success();
}

Expected<BasicBlock *> splitBlock(PassSession &session, BasicBlock *self, Instruction *first,
                                  OptionalName name) {
  if (first->getParent() != self || isa<PHINode>(first) || first->isEHPad())
    return inputError("The instruction must be in this block, and be no phi or landing pad.");
  TRY(checkValid(session, *self->getParent()));
  TRY(session.allocate(bytesOfBlock));
  session.noteEditOfFlow();
  BasicBlock *rest = self->splitBasicBlock(first);
  TRY(rename(session, *rest, name.value_or("")));
  return rest;
}

template <typename Analysis> Expected<Analysis> analyse(PassSession &session, Function *function) {
  TRY(session.analysesOf(*function).takeError());
  return Analysis{function};
}

/// The analyses of a function, for a question about a value that must belong to it.
Expected<FlowAnalyses *> analysesFor(PassSession &session, Function &function, const Value &value) {
  TRY(checkHome(value, function));
  return session.analysesOf(function);
}

Expected<DomTreeNode *> nodeOf(PassSession &session, BasicBlock *block) {
  TRY_SET(FlowAnalyses * known, session.analysesOf(*block->getParent()));
  if (DomTreeNode *node = known->dominators.getNode(block))
    return node;
  return inputError("The block cannot be reached from the entry.");
}

Expected<Loop *> loopOf(PassSession &session, OneLoop self) {
  TRY_SET(FlowAnalyses * known, session.analysesOf(*self.key->getParent()));
  if (!known->loops.isLoopHeader(self.key))
    return inputError("This is no longer a loop.");
  Loop *loop = known->loops.getLoopFor(self.key);
  session.spend(loop->getNumBlocks());
  return loop;
}

std::optional<OneLoop> loopOrNull(const Loop *loop) {
  return loop ? std::optional(OneLoop{loop->getHeader()}) : std::nullopt;
}

template <typename Range> std::vector<OneLoop> listLoops(const Range &loops) {
  auto all = map_range(loops, [](const Loop *loop) { return OneLoop{loop->getHeader()}; });
  return {all.begin(), all.end()};
}

Expected<bool> dominates(PassSession &session, Dominators self, Value *first, Value *second) {
  TRY(checkHome(*first, *self.key));
  TRY_SET(FlowAnalyses * known, analysesFor(session, *self.key, *second));
  if (isa<BasicBlock>(first) && isa<BasicBlock>(second))
    return known->dominators.dominates(cast<BasicBlock>(first), cast<BasicBlock>(second));
  if (isa<Instruction, Argument, Constant>(first) && isa<Instruction>(second))
    return known->dominators.dominates(first, cast<Instruction>(second));
  return inputError("Give it two blocks, or a value and an instruction.");
}

Expected<Blocks> findFrontier(PassSession &session, Frontiers self, BasicBlock *block) {
  TRY_SET(FlowAnalyses * known, analysesFor(session, *self.key, *block));
  if (!known->frontiers) {
    session.spendOn(*self.key);
    known->frontiers.emplace().analyze(known->dominators);
  }
  auto found = known->frontiers->find(block);
  return found == known->frontiers->end() ? Blocks() : listOf<BasicBlock>(found->second);
}

} // namespace

ArrayRef<Operation> flowOperations() {
  static const Operation table[] = {
      {"BasicBlock::Create(name, F)", "A new, empty block at the end of a function.",
       [](PassSession &session, std::string name, Function *function) -> Expected<BasicBlock *> {
         if (function->isDeclaration())
           return inputError("The function " + function->getName() + " is only declared.");
         TRY(session.allocate(bytesOfBlock));
         session.noteEditOfFlow();
         BasicBlock *block = BasicBlock::Create(function->getContext(), "", function);
         TRY(rename(session, *block, name));
         return block;
       }},
      {"BasicBlock.begin()", "Its instructions.",
       [](BasicBlock *self) { return listOf<Instruction>(*self); }},
      {"BasicBlock.getParent()", "Its function.",
       [](BasicBlock *self) { return self->getParent(); }},
      {"BasicBlock.phis()", "Its phis.",
       [](PassSession &session, BasicBlock *self) {
         session.spend(self->size());
         return phisOf(self);
       }},
      {"BasicBlock.front()", "Its first instruction. Insert a phi before that.",
       [](BasicBlock *self) -> Expected<Instruction *> {
         if (self->empty())
           return inputError("The block is empty.");
         return &self->front();
       }},
      {"BasicBlock.getFirstNonPHI()", "Its first instruction that is no phi.",
       [](BasicBlock *self) { return OrNull<Instruction>{self->getFirstNonPHI()}; }},
      {"BasicBlock.getTerminator()", "Its last instruction, if that is a terminator.",
       [](BasicBlock *self) { return OrNull<Instruction>{self->getTerminator()}; }},
      {"BasicBlock.getSinglePredecessor()",
       "The block that jumps to it, if only one edge leads here.",
       [](BasicBlock *self) { return OrNull<BasicBlock>{self->getSinglePredecessor()}; }},
      {"BasicBlock.getSingleSuccessor()", "The block that it jumps to, if only one edge leaves it.",
       [](BasicBlock *self) { return OrNull<BasicBlock>{self->getSingleSuccessor()}; }},
      {"BasicBlock.removePredecessor(from)",
       "Takes the values for one edge out of its phis. Call this when you remove that edge.",
       [](PassSession &session, BasicBlock *self, BasicBlock *from) -> Error {
         session.spend(self->size());
         for (PHINode *phi : phisOf(self))
           if (is_contained(phi->blocks(), from))
             phi->removeIncomingValue(from, /*DeletePHIIfEmpty=*/false);
         return Error::success();
       }},
      {"BasicBlock.replacePhiUsesWith(from, to)",
       "Makes its phis expect control from another block.",
       [](PassSession &session, BasicBlock *self, BasicBlock *from, BasicBlock *to) -> Error {
         TRY(checkHome(*to, *self->getParent()));
         session.spend(self->size());
         for (PHINode *phi : phisOf(self))
           phi->replaceIncomingBlockWith(from, to);
         return Error::success();
       }},
      {"BasicBlock.splitBasicBlock(first, name)",
       "Moves an instruction and all after it into a new block, which this one then jumps to.",
       splitBlock},
      {"BasicBlock.eraseFromParent()",
       "Deletes it with its instructions. No other block may refer to those.", eraseBlock},
      {"predecessors(BB)", "The blocks that jump to a block, once for each edge.",
       [](BasicBlock *block) { return listOf<BasicBlock>(predecessors(block)); }},
      {"successors(BB)", "The blocks that a block jumps to, once for each edge.",
       [](BasicBlock *block) {
         return block->getTerminator() ? listOf<BasicBlock>(successors(block)) : Blocks();
       }},
      {"ReversePostOrderTraversal(F)",
       "The blocks that can be reached, each before its successors, loops aside. So a value is met "
       "before its uses, phis aside.",
       [](PassSession &session, Function *function) -> Expected<Blocks> {
         TRY(session.analysesOf(*function).takeError());
         return listOf<BasicBlock>(ReversePostOrderTraversal<Function *>(function));
       }},
      {"EliminateUnreachableBlocks(F)",
       "Deletes the blocks that cannot be reached, and mends the phis. Returns whether there were "
       "any.",
       [](PassSession &session, Function *function) -> Expected<bool> {
         TRY(checkValid(session, *function));
         session.noteEditOfFlow();
         return EliminateUnreachableBlocks(*function);
       }},

      {"new DominatorTree(F)",
       "The dominators of a function. Unlike LLVM's, they follow your edits.", analyse<Dominators>},
      {"DominatorTree.getRootNode()", "The node of the entry block.",
       [](Dominators self) { return TreeNode{&self.key->getEntryBlock()}; }},
      {"DominatorTree.getNode(BB)", "The node of a block, unless that cannot be reached.",
       [](PassSession &session, Dominators self,
          BasicBlock *block) -> Expected<std::optional<TreeNode>> {
         TRY_SET(FlowAnalyses * known, analysesFor(session, *self.key, *block));
         return known->dominators.getNode(block) ? std::optional(TreeNode{block}) : std::nullopt;
       }},
      {"DominatorTree.isReachableFromEntry(BB)", "Whether any path leads to the block.",
       [](PassSession &session, Dominators self, BasicBlock *block) -> Expected<bool> {
         TRY_SET(FlowAnalyses * known, analysesFor(session, *self.key, *block));
         return known->dominators.isReachableFromEntry(block);
       }},
      {"DominatorTree.dominates(first, second)",
       "Whether a block dominates a block, itself included, or a value is available at an "
       "instruction.",
       dominates},
      {"DominatorTree.findNearestCommonDominator(first, second)",
       "The deepest block that dominates both.",
       [](PassSession &session, Dominators self, BasicBlock *first,
          BasicBlock *second) -> Expected<BasicBlock *> {
         for (BasicBlock *block : {first, second}) {
           TRY(checkHome(*block, *self.key));
           TRY(nodeOf(session, block).takeError());
         }
         return cantFail(session.analysesOf(*self.key))
             ->dominators.findNearestCommonDominator(first, second);
       }},
      {"DomTreeNode.getBlock()", "Its block.", [](TreeNode self) { return self.key; }},
      {"DomTreeNode.getIDom()", "The node of the nearest other block that dominates this one.",
       [](PassSession &session, TreeNode self) -> Expected<std::optional<TreeNode>> {
         TRY_SET(DomTreeNode * node, nodeOf(session, self.key));
         return node->getIDom() ? std::optional(TreeNode{node->getIDom()->getBlock()})
                                : std::nullopt;
       }},
      {"DomTreeNode.children()", "The nodes that have this one as their getIDom().",
       [](PassSession &session, TreeNode self) -> Expected<std::vector<TreeNode>> {
         TRY_SET(DomTreeNode * node, nodeOf(session, self.key));
         auto all = map_range(node->children(),
                              [](DomTreeNode *child) { return TreeNode{child->getBlock()}; });
         return std::vector<TreeNode>(all.begin(), all.end());
       }},
      {"new DominanceFrontier(F)", "The frontiers of a function. They follow your edits.",
       analyse<Frontiers>},
      {"DominanceFrontier.find(BB)",
       "The blocks where a path from this block meets one that need not go through it.",
       findFrontier},

      {"new LoopInfo(F)", "The loops of a function. They follow your edits.", analyse<Loops>},
      {"LoopInfo.getLoopsInPreorder()", "All the loops, each before those inside it.",
       [](PassSession &session, Loops self) -> Expected<std::vector<OneLoop>> {
         TRY_SET(FlowAnalyses * known, session.analysesOf(*self.key));
         return listLoops(known->loops.getLoopsInPreorder());
       }},
      {"LoopInfo.getLoopFor(BB)", "The innermost loop that a block is in.",
       [](PassSession &session, Loops self, BasicBlock *block) -> Expected<std::optional<OneLoop>> {
         TRY_SET(FlowAnalyses * known, analysesFor(session, *self.key, *block));
         return loopOrNull(known->loops.getLoopFor(block));
       }},
      {"Loop.getHeader()", "The block at which each round begins.",
       [](OneLoop self) { return self.key; }},
      {"Loop.blocks()", "Its blocks, those of inner loops included, with the header first.",
       [](PassSession &session, OneLoop self) -> Expected<Blocks> {
         TRY_SET(Loop * loop, loopOf(session, self));
         return loop->getBlocks().vec();
       }},
      {"Loop.getLoopPreheader()", "The one block that leads into it, if that leads nowhere else.",
       [](PassSession &session, OneLoop self) -> Expected<OrNull<BasicBlock>> {
         TRY_SET(Loop * loop, loopOf(session, self));
         return OrNull<BasicBlock>{loop->getLoopPreheader()};
       }},
      {"Loop.getLoopLatch()", "The block that jumps back to the header, if there is only one.",
       [](PassSession &session, OneLoop self) -> Expected<OrNull<BasicBlock>> {
         TRY_SET(Loop * loop, loopOf(session, self));
         return OrNull<BasicBlock>{loop->getLoopLatch()};
       }},
      {"Loop.getExitBlocks()", "The blocks outside it that it jumps to.",
       [](PassSession &session, OneLoop self) -> Expected<Blocks> {
         TRY_SET(Loop * loop, loopOf(session, self));
         SmallVector<BasicBlock *> exits;
         loop->getExitBlocks(exits);
         return listOf<BasicBlock>(exits);
       }},
      {"Loop.getParentLoop()", "The loop around it.",
       [](PassSession &session, OneLoop self) -> Expected<std::optional<OneLoop>> {
         TRY_SET(Loop * loop, loopOf(session, self));
         return loopOrNull(loop->getParentLoop());
       }},
      {"Loop.getSubLoops()", "The loops directly inside it.",
       [](PassSession &session, OneLoop self) -> Expected<std::vector<OneLoop>> {
         TRY_SET(Loop * loop, loopOf(session, self));
         return listLoops(loop->getSubLoops());
       }},
      {"Loop.getLoopDepth()", "How many loops it is in, itself included.",
       [](PassSession &session, OneLoop self) -> Expected<unsigned> {
         TRY_SET(Loop * loop, loopOf(session, self));
         return loop->getLoopDepth();
       }},
      {"Loop.contains(value)",
       "Whether a block or an instruction is in it. Any other value is not.",
       [](PassSession &session, OneLoop self, Value *value) -> Expected<bool> {
         TRY_SET(Loop * loop, loopOf(session, self));
         return isa<BasicBlock>(value) ? loop->contains(cast<BasicBlock>(value))
                                       : !loop->isLoopInvariant(value);
       }},
      {"Loop.isLoopInvariant(value)", "Whether the value is made outside the loop.",
       [](PassSession &session, OneLoop self, Value *value) -> Expected<bool> {
         TRY_SET(Loop * loop, loopOf(session, self));
         return loop->isLoopInvariant(value);
       }},
      {"Loop.hasLoopInvariantOperands(I)", "Whether all of an instruction's operands are.",
       [](PassSession &session, OneLoop self, Instruction *instruction) -> Expected<bool> {
         TRY_SET(Loop * loop, loopOf(session, self));
         return loop->hasLoopInvariantOperands(instruction);
       }},
  };
  return table;
}

} // namespace phasewalk
// NOLINTEND(performance-unnecessary-value-param)
