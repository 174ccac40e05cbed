#include "core/llvm_compat/eviction_hook.h"

// MLEvictAdvisor is private to its file, so that file is compiled again here, from LLVM's source.
// What else it defines is renamed, since LLVM's library has it too.
#define RegAllocScoring UnusedScoring
#define createRegAllocScoringPass createUnusedScoringPass
#define initializeRegAllocScoringPass initializeUnusedScoringPass
#define createReleaseModeAdvisor createUnusedAdvisor
#define extractInstructionFeatures extractUnusedInstructionFeatures
#define extractMBBFrequency extractUnusedFrequency
#define InteractiveChannelBaseName(...) InteractiveChannelBaseName("unused-eviction-channel")
#include <CodeGen/MLRegAllocEvictAdvisor.cpp> // NOLINT(bugprone-suspicious-include)
#undef DEBUG_TYPE
#undef DecisionName

#include "llvm/Analysis/NoInferenceModelRunner.h"

#include <CodeGen/RegAllocScore.h>

using namespace llvm;

namespace phasewalk::compat {
namespace {

static_assert(NumberOfInterferences == evictionPositions);

/// The buffers into which LLVM writes the features.
struct EvictionTensors {
  explicit EvictionTensors(LLVMContext &context) : runner(context, specs) {}

  double at(size_t feature, size_t position) const {
    if (specs[feature].getElementCount() == 1)
      position = 0;
    return specs[feature].isElementType<float>()
               ? runner.getTensor<float>(feature)[position]
               : static_cast<double>(runner.getTensor<int64_t>(feature)[position]);
  }

  std::vector<TensorSpec> specs = {RA_EVICT_FEATURES_LIST(_DECL_FEATURES)};
  NoInferenceModelRunner runner;
};

class EvictionAdvisor : public MLEvictAdvisor {
public:
  EvictionAdvisor(const Allocation &allocation, const RAGreedy &allocator, EvictionTensors &tensors,
                  const EvictionChooser &choose)
      : MLEvictAdvisor(allocation.function, allocator, &tensors.runner, allocation.frequencies,
                       allocation.loops),
        allocation(allocation), tensors(tensors), choose(choose) {}

protected:
  int64_t tryFindEvictionCandidatePosition(const LiveInterval &range, const AllocationOrder &order,
                                           unsigned orderLimit, uint8_t costPerUseLimit,
                                           const SmallVirtRegSet &fixed) const override {
    SmallVector<MCRegister, MaxInterferences> registers;
    for (auto at = order.begin(), end = order.getOrderLimitEnd(orderLimit); at != end; ++at)
      registers.push_back(*at);
    MCRegister usual =
        getDefaultAdvisor().tryFindEvictionCandidate(range, order, costPerUseLimit, fixed);

    int heuristic =
        static_cast<int>(usual ? find(registers, usual) - registers.begin() : CandidateVirtRegPos);
    EvictionQuestion question{allocation, stagedOf(range), heuristic, {}, {}, {}};
    for (int position = 0; position < NumberOfInterferences; ++position) {
      if (tensors.at(FeatureIDs::mask, position) == 0)
        continue;
      question.legal.push_back(position);
      for (size_t feature = 0; feature < FeatureIDs::FeatureCount; ++feature)
        question.rows.push_back(tensors.at(feature, position));
    }
    // The heuristic may leave an urgent range to recolouring, which the mask forbids. If we asked
    // then, the heuristic's own decisions could not be replayed.
    if (!is_contained(question.legal, heuristic))
      return heuristic;

    auto candidates = [&] { return candidatesOf(range, registers, question.legal); };
    question.candidates = candidates;
    return choose(question);
  }

private:
  StagedRange stagedOf(const LiveInterval &range) const {
    static constexpr const char *stageNames[] = {"new",   "assign", "split", "split2",
                                                 "spill", "memory", "done"};
    return {&range, stageNames[RA.getExtraInfo().getStage(range)]};
  }

  std::vector<EvictionCandidate> candidatesOf(const LiveInterval &range,
                                              ArrayRef<MCRegister> registers,
                                              ArrayRef<int> legal) const {
    std::vector<EvictionCandidate> candidates;
    for (int position : legal) {
      if (position == CandidateVirtRegPos) {
        candidates.push_back({position, {}, {stagedOf(range)}});
        continue;
      }
      SmallSetVector<const LiveInterval *, 4> others;
      for (MCRegUnit unit : TRI->regunits(registers[position]))
        for (const LiveInterval *other : Matrix->query(range, unit).interferingVRegs())
          others.insert(other);
      EvictionCandidate &candidate =
          candidates.emplace_back(EvictionCandidate{position, registers[position], {}});
      for (const LiveInterval *other : others)
        candidate.ranges.push_back(stagedOf(*other));
    }
    return candidates;
  }

  Allocation allocation;
  const EvictionTensors &tensors;
  const EvictionChooser &choose;
};

class EvictionAnalysis : public RegAllocEvictionAdvisorAnalysis {
public:
  EvictionAnalysis(LLVMContext &context, EvictionChooser choose)
      : RegAllocEvictionAdvisorAnalysis(AdvisorMode::Release), tensors(context),
        choose(std::move(choose)) {}

  std::unique_ptr<RegAllocEvictionAdvisor> getAdvisor(const MachineFunction &function,
                                                      const RAGreedy &allocator) override {
    Allocation allocation{function, *allocator.getLiveIntervals(),
                          allocator.getAnalysis<MachineBlockFrequencyInfoWrapperPass>().getMBFI(),
                          allocator.getAnalysis<MachineLoopInfoWrapperPass>().getLI()};
    return std::make_unique<EvictionAdvisor>(allocation, allocator, tensors, choose);
  }

private:
  EvictionTensors tensors;
  EvictionChooser choose;
};

class AllocationScorer : public MachineFunctionPass {
public:
  explicit AllocationScorer(std::function<void(const Function &, double)> report)
      : MachineFunctionPass(ID), report(std::move(report)) {}

  void getAnalysisUsage(AnalysisUsage &usage) const override {
    usage.setPreservesAll();
    usage.addRequired<MachineBlockFrequencyInfoWrapperPass>();
    MachineFunctionPass::getAnalysisUsage(usage);
  }
  bool runOnMachineFunction(MachineFunction &function) override {
    const auto &frequencies = getAnalysis<MachineBlockFrequencyInfoWrapperPass>().getMBFI();
    report(function.getFunction(), calculateRegAllocScore(function, frequencies).getScore());
    return false;
  }

private:
  static inline char ID = 0;
  std::function<void(const Function &, double)> report;
};

} // namespace

Pass *createEvictionHook(LLVMContext &context, EvictionChooser choose) {
  return new EvictionAnalysis(context, std::move(choose));
}

Pass *createAllocationScorer(std::function<void(const Function &, double)> report) {
  return new AllocationScorer(std::move(report));
}

} // namespace phasewalk::compat
