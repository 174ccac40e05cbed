// Taking over the greedy register allocator's choice of which live ranges to evict, and scoring the
// allocation. LLVM keeps the classes for both in its source tree, and does not install them.
#pragma once

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/MC/MCRegister.h"

#include <functional>
#include <vector>

namespace llvm {
class Function;
class LLVMContext;
class LiveInterval;
class LiveIntervals;
class MachineBlockFrequencyInfo;
class MachineFunction;
class MachineLoopInfo;
class Pass;
} // namespace llvm

namespace phasewalk::compat {

/// 32 physical registers, and last the choice to evict nothing.
constexpr size_t evictionPositions = 33;

/// A function in the middle of register allocation.
struct Allocation {
  const llvm::MachineFunction &function;
  const llvm::LiveIntervals &intervals;
  const llvm::MachineBlockFrequencyInfo &frequencies;
  const llvm::MachineLoopInfo &loops;
};

struct StagedRange {
  const llvm::LiveInterval *interval;
  /// How far the allocator has got with it: "new", "assign", "split" and so on.
  const char *stage;
};

/// A legal position. The last has no register, and its range is the one being allocated.
struct EvictionCandidate {
  int position;
  llvm::MCRegister reg;
  std::vector<StagedRange> ranges;
};

struct EvictionQuestion {
  const Allocation &allocation;
  /// The range that needs a register.
  StagedRange wanting;
  /// The position that LLVM's own heuristic chooses.
  int heuristic;
  std::vector<int> legal;
  /// LLVM's features: one row for each legal position.
  std::vector<double> rows;
  /// What each legal position would evict. It is slow to find, so it is found on request.
  llvm::function_ref<std::vector<EvictionCandidate>()> candidates;
};

/// Returns one of the legal positions.
using EvictionChooser = std::function<int(const EvictionQuestion &)>;

/// The allocator asks `choose` once this is in its pass manager. No global option is set.
llvm::Pass *createEvictionHook(llvm::LLVMContext &context, EvictionChooser choose);

/// A pass that reports LLVM's estimate of what each function's spills, reloads and copies cost.
llvm::Pass *createAllocationScorer(std::function<void(const llvm::Function &, double)> report);

} // namespace phasewalk::compat
