#include "core/observations/autophase.h"

#include "llvm/Analysis/CFG.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

#include <array>

using namespace llvm;

// FEATURE(name, description, what the block `b` adds to it). TotalFuncs is not a sum over blocks.
// clang-format off
#define AUTOPHASE_FEATURES(FEATURE) \
  FEATURE(BBNumArgsHi, "Blocks whose phis have more than 5 incoming values in all", b.phiInputs > 5) \
  FEATURE(BBNumArgsLo, "Blocks whose phis have 1 to 5 incoming values in all", b.phiInputs >= 1 && b.phiInputs <= 5) \
  FEATURE(onePred, "Blocks with one predecessor", b.predecessors == 1) \
  FEATURE(onePredOneSuc, "Blocks with one predecessor and one successor", b.predecessors == 1 && b.successors == 1) \
  FEATURE(onePredTwoSuc, "Blocks with one predecessor and two successors", b.predecessors == 1 && b.successors == 2) \
  FEATURE(oneSuccessor, "Blocks with one successor", b.successors == 1) \
  FEATURE(twoPred, "Blocks with two predecessors", b.predecessors == 2) \
  FEATURE(twoPredOneSuc, "Blocks with two predecessors and one successor", b.predecessors == 2 && b.successors == 1) \
  FEATURE(twoEach, "Blocks with two predecessors and two successors", b.predecessors == 2 && b.successors == 2) \
  FEATURE(twoSuccessor, "Blocks with two successors", b.successors == 2) \
  FEATURE(morePreds, "Blocks with more than two predecessors", b.predecessors > 2) \
  FEATURE(BB03Phi, "Blocks with 1 to 3 phis", b.count(I::PHI) >= 1 && b.count(I::PHI) <= 3) \
  FEATURE(BBHiPhi, "Blocks with more than 3 phis", b.count(I::PHI) > 3) \
  FEATURE(BBNoPhi, "Blocks with no phi", b.count(I::PHI) == 0) \
  FEATURE(BeginPhi, "Blocks that begin with a phi", b.count(I::PHI) > 0) \
  FEATURE(BranchCount, "Branches", b.count(I::Br)) \
  FEATURE(returnInt, "Direct calls that return an integer", b.integerCalls) \
  FEATURE(CriticalCount, "Critical edges: from a block with several exits to one with several entries", b.criticalEdges) \
  FEATURE(NumEdges, "Edges between blocks", b.successors) \
  FEATURE(const32Bit, "Operands that are 32-bit integer constants", b.constants32) \
  FEATURE(const64Bit, "Operands that are 64-bit integer constants", b.constants64) \
  FEATURE(numConstZeroes, "Operands that are the integer 0", b.zeroes) \
  FEATURE(numConstOnes, "Operands that are the integer 1", b.ones) \
  FEATURE(UncondBranches, "Unconditional branches", b.jumps) \
  FEATURE(binaryConstArg, "Binary operations with a constant operand", b.binariesWithConstant) \
  FEATURE(NumAShrInst, "Arithmetic right shifts", b.count(I::AShr)) \
  FEATURE(NumAddInst, "Integer additions", b.count(I::Add)) \
  FEATURE(NumAllocaInst, "Stack slots", b.count(I::Alloca)) \
  FEATURE(NumAndInst, "Bitwise ands", b.count(I::And)) \
  FEATURE(BlockMid, "Blocks of 15 to 500 instructions", b.instructions >= 15 && b.instructions <= 500) \
  FEATURE(BlockLow, "Blocks of fewer than 15 instructions", b.instructions < 15) \
  FEATURE(NumBitCastInst, "Bit casts", b.count(I::BitCast)) \
  FEATURE(NumBrInst, "Branches, the same as BranchCount", b.count(I::Br)) \
  FEATURE(NumCallInst, "Calls", b.count(I::Call)) \
  FEATURE(NumGetElementPtrInst, "Address computations", b.count(I::GetElementPtr)) \
  FEATURE(NumICmpInst, "Integer comparisons", b.count(I::ICmp)) \
  FEATURE(NumLShrInst, "Logical right shifts", b.count(I::LShr)) \
  FEATURE(NumLoadInst, "Loads", b.count(I::Load)) \
  FEATURE(NumMulInst, "Integer multiplications", b.count(I::Mul)) \
  FEATURE(NumOrInst, "Bitwise ors", b.count(I::Or)) \
  FEATURE(NumPHIInst, "Phis", b.count(I::PHI)) \
  FEATURE(NumRetInst, "Returns", b.count(I::Ret)) \
  FEATURE(NumSExtInst, "Sign extensions", b.count(I::SExt)) \
  FEATURE(NumSelectInst, "Selects", b.count(I::Select)) \
  FEATURE(NumShlInst, "Left shifts", b.count(I::Shl)) \
  FEATURE(NumStoreInst, "Stores", b.count(I::Store)) \
  FEATURE(NumSubInst, "Integer subtractions", b.count(I::Sub)) \
  FEATURE(NumTruncInst, "Truncations", b.count(I::Trunc)) \
  FEATURE(NumXorInst, "Exclusive ors", b.count(I::Xor)) \
  FEATURE(NumZExtInst, "Zero extensions", b.count(I::ZExt)) \
  FEATURE(TotalBlocks, "Blocks", 1) \
  FEATURE(TotalInsts, "Instructions", b.instructions) \
  FEATURE(TotalMemInst, "Loads, stores, stack slots, address computations and calls", b.count(I::GetElementPtr, I::Load, I::Store, I::Call, I::Invoke, I::Alloca)) \
  FEATURE(TotalFuncs, "Functions, declarations included", 0) \
  FEATURE(ArgsPhi, "Incoming values of phis", b.phiInputs) \
  FEATURE(testUnary, "Instructions with one operand: casts, loads, stack slots and the like", b.unaries)
// clang-format on

namespace phasewalk {
namespace {

using I = Instruction;

enum FeatureIndex : uint8_t {
#define INDEX(name, description, share) name,
  AUTOPHASE_FEATURES(INDEX)
#undef INDEX
};

struct BlockFacts {
  explicit BlockFacts(const BasicBlock &block);
  template <typename... Opcodes> unsigned count(Opcodes... opcodes) const {
    return (byOpcode[opcodes] + ...);
  }

  /// These count edges, so a switch that names a target twice counts it twice.
  unsigned predecessors, successors;
  unsigned criticalEdges = 0, instructions = 0, phiInputs = 0, integerCalls = 0, jumps = 0,
           unaries = 0;
  unsigned binariesWithConstant = 0, constants32 = 0, constants64 = 0, zeroes = 0, ones = 0;
  std::array<unsigned, I::OtherOpsEnd> byOpcode = {};
};

BlockFacts::BlockFacts(const BasicBlock &block)
    : predecessors(pred_size(&block)), successors(succ_size(&block)) {
  for (unsigned edge = 0; edge < successors; ++edge)
    criticalEdges += isCriticalEdge(block.getTerminator(), edge);

  for (const Instruction &instruction : block) {
    ++instructions;
    ++byOpcode[instruction.getOpcode()];
    unaries += isa<UnaryInstruction>(instruction);
    if (const auto *phi = dyn_cast<PHINode>(&instruction))
      phiInputs += phi->getNumIncomingValues();
    else if (const auto *call = dyn_cast<CallInst>(&instruction))
      integerCalls += call->getCalledFunction() && call->getType()->isIntegerTy();
    else if (const auto *branch = dyn_cast<BranchInst>(&instruction))
      jumps += branch->isUnconditional();
    else if (isa<BinaryOperator>(instruction))
      binariesWithConstant += any_of(instruction.operand_values(), IsaPred<Constant>);

    for (const Value *operand : instruction.operand_values()) {
      const auto *constant = dyn_cast<ConstantInt>(operand);
      if (!constant || !constant->getType()->isIntegerTy())
        continue;
      constants32 += constant->getBitWidth() == 32;
      constants64 += constant->getBitWidth() == 64;
      zeroes += constant->isZero();
      ones += constant->isOne();
    }
  }
}

} // namespace

ArrayRef<Feature> autophaseFeatures() {
  static constexpr Feature features[] = {
#define DESCRIBE(name, description, share) {#name, description},
      AUTOPHASE_FEATURES(DESCRIBE)
#undef DESCRIBE
  };
  return features;
}

std::vector<double> countFunctionAutophase(const Function &function) {
  std::vector<double> counts(autophaseFeatures().size());
  ++counts[TotalFuncs];
  for (const BasicBlock &block : function) {
    BlockFacts b(block);
#define ADD(name, description, share) counts[name] += (share);
    AUTOPHASE_FEATURES(ADD)
#undef ADD
  }
  return counts;
}

std::vector<double> countAutophase(const Module &module) {
  std::vector<double> counts(autophaseFeatures().size());
  for (const Function &function : module)
    std::ranges::transform(counts, countFunctionAutophase(function), counts.begin(), std::plus());
  return counts;
}

} // namespace phasewalk
