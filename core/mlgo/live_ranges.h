// The live ranges of an eviction decision, instruction by instruction.
#pragma once

#include "core/mlgo/problem.h"

#include "llvm/MC/MCRegister.h"

namespace llvm {
class LiveInterval;
class LiveIntervals;
class MachineBlockFrequencyInfo;
class MachineFunction;
class MachineLoopInfo;
} // namespace llvm

namespace phasewalk::mlgo {

/// A function in the middle of register allocation.
struct Allocation {
  const llvm::MachineFunction &function;
  const llvm::LiveIntervals &intervals;
  const llvm::MachineBlockFrequencyInfo &frequencies;
  const llvm::MachineLoopInfo &loops;
};

struct StagedRange {
  const llvm::LiveInterval *interval;
  /// LLVM's LiveRangeStage.
  size_t stage;
};

/// A legal position. The last has no register, and its range is the one being allocated.
struct Candidate {
  int position;
  llvm::MCRegister reg;
  std::vector<StagedRange> ranges;
};

/// As machine IR writes it: %12.
std::string nameOf(const llvm::LiveInterval &range);

/// For each candidate, the first instructions that name its ranges, in the function's order.
std::vector<std::vector<UseDef>> useDefsOf(const Allocation &allocation,
                                           llvm::ArrayRef<Candidate> candidates);

llvm::json::Value evictionScene(const Allocation &allocation, StagedRange wanting,
                                llvm::ArrayRef<Candidate> candidates);

} // namespace phasewalk::mlgo
