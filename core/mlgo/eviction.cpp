#include "core/mlgo/eviction.h"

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

#include "core/inspect/labels.h"
#include "core/mlgo/live_ranges.h"
#include "core/program/emit.h"
#include "core/program/program.h"
#include "core/support/error.h"

#include "llvm/Analysis/NoInferenceModelRunner.h"
#include "llvm/CodeGen/TargetPassConfig.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/TargetParser/Triple.h"

#include <CodeGen/RegAllocScore.h>

using namespace llvm;

namespace phasewalk::mlgo {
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
                  Decider decide)
      : MLEvictAdvisor(allocation.function, allocator, &tensors.runner, allocation.frequencies,
                       allocation.loops),
        allocation(allocation), tensors(tensors), decide(decide) {}

protected:
  int64_t tryFindEvictionCandidatePosition(const LiveInterval &range, const AllocationOrder &order,
                                           unsigned orderLimit, uint8_t costPerUseLimit,
                                           const SmallVirtRegSet &fixed) const override {
    SmallVector<MCRegister, MaxInterferences> registers;
    for (auto at = order.begin(), end = order.getOrderLimitEnd(orderLimit); at != end; ++at)
      registers.push_back(*at);
    MCRegister usual =
        getDefaultAdvisor().tryFindEvictionCandidate(range, order, costPerUseLimit, fixed);

    Decision decision{.key = symbolOf(MF.getFunction()),
                      .heuristic =
                          static_cast<int>(usual ? find(registers, usual) - registers.begin()
                                                 : CandidateVirtRegPos)};
    for (int position = 0; position < NumberOfInterferences; ++position) {
      if (tensors.at(FeatureIDs::mask, position) == 0)
        continue;
      decision.legal.push_back(position);
      for (size_t feature = 0; feature < FeatureIDs::FeatureCount; ++feature)
        decision.rows.push_back(tensors.at(feature, position));
    }
    // The heuristic may leave an urgent range to recolouring, which the mask forbids. To ask then
    // would make its decisions impossible to replay.
    if (!is_contained(decision.legal, decision.heuristic))
      return decision.heuristic;

    decision.label = labelOf(MF.getFunction()) + " needs a register for " + nameOf(range);
    auto candidates = [&] { return candidatesOf(range, registers, decision.legal); };
    decide(decision,
           {.scene = [&] { return evictionScene(allocation, stagedOf(range), candidates()); },
            .useDefs = [&] { return useDefsOf(allocation, candidates()); }});
    return decision.action;
  }

private:
  StagedRange stagedOf(const LiveInterval &range) const {
    return {&range, static_cast<size_t>(RA.getExtraInfo().getStage(range))};
  }

  std::vector<Candidate> candidatesOf(const LiveInterval &range, ArrayRef<MCRegister> registers,
                                      ArrayRef<int> legal) const {
    std::vector<Candidate> candidates;
    for (int position : legal) {
      if (position == CandidateVirtRegPos) {
        candidates.push_back({position, {}, {stagedOf(range)}});
        continue;
      }
      SmallSetVector<const LiveInterval *, 4> others;
      for (MCRegUnit unit : TRI->regunits(registers[position]))
        for (const LiveInterval *other : Matrix->query(range, unit).interferingVRegs())
          others.insert(other);
      Candidate &candidate = candidates.emplace_back(Candidate{position, registers[position], {}});
      for (const LiveInterval *other : others)
        candidate.ranges.push_back(stagedOf(*other));
    }
    return candidates;
  }

  Allocation allocation;
  const EvictionTensors &tensors;
  Decider decide;
};

/// The allocator uses the analysis that its pass manager already has, so no global option is set.
class EvictionAnalysis : public RegAllocEvictionAdvisorAnalysis {
public:
  EvictionAnalysis(LLVMContext &context, Decider decide)
      : RegAllocEvictionAdvisorAnalysis(AdvisorMode::Release), tensors(context), decide(decide) {}

  std::unique_ptr<RegAllocEvictionAdvisor> getAdvisor(const MachineFunction &function,
                                                      const RAGreedy &allocator) override {
    Allocation allocation{function, *allocator.getLiveIntervals(),
                          allocator.getAnalysis<MachineBlockFrequencyInfoWrapperPass>().getMBFI(),
                          allocator.getAnalysis<MachineLoopInfoWrapperPass>().getLI()};
    return std::make_unique<EvictionAdvisor>(allocation, allocator, tensors, decide);
  }

private:
  EvictionTensors tensors;
  Decider decide;
};

class AllocationScorer : public MachineFunctionPass {
public:
  explicit AllocationScorer(Costs &costs) : MachineFunctionPass(ID), costs(costs) {}

  void getAnalysisUsage(AnalysisUsage &usage) const override {
    usage.setPreservesAll();
    usage.addRequired<MachineBlockFrequencyInfoWrapperPass>();
    MachineFunctionPass::getAnalysisUsage(usage);
  }
  bool runOnMachineFunction(MachineFunction &function) override {
    const auto &frequencies = getAnalysis<MachineBlockFrequencyInfoWrapperPass>().getMBFI();
    costs[symbolOf(function.getFunction())] =
        calculateRegAllocScore(function, frequencies).getScore();
    return false;
  }

private:
  static inline char ID = 0;
  Costs &costs;
};

/// No function's allocation depends on another's body, so the others need none.
void emptyOtherFunctions(Module &module, ArrayRef<std::string> kept) {
  for (Function &function : module) {
    if (function.isDeclaration() || is_contained(kept, symbolOf(function)))
      continue;
    function.dropAllReferences();
    new UnreachableInst(module.getContext(),
                        BasicBlock::Create(module.getContext(), "", &function));
  }
}

} // namespace

Expected<Compilation> compileWithEvictor(Program &program, const CompileOptions &options) {
  TRY_SET(State * state, program.baseline(Baseline::O3));
  TRY_SET(LiveModule module, options.keepNames ? program.namedCopy(stepsOf(Baseline::O3))
                                               : program.states().copyOf(*state));
  if (const std::string &triple = module->getTargetTriple(); !Triple(triple).isX86())
    return inputError("The regalloc problem needs a program for x86-64, and this one is for " +
                      (triple.empty() ? "no target" : triple) + ".");
  if (!options.onlyKeys.empty())
    emptyOtherFunctions(*module, options.onlyKeys);

  Compilation compilation;
  auto addPasses = [&](legacy::PassManagerBase &passes, TargetPassConfig &pipeline) {
    if (options.decide)
      passes.add(new EvictionAnalysis(module->getContext(), options.decide));
    pipeline.insertPass(&VirtRegRewriterID, new AllocationScorer(compilation.costs));
  };
  TRY_SET(compilation.code,
          CodeGenerator().consume(
              *module, {.form = options.asAssembly ? CodeForm::Assembly : CodeForm::Object,
                        .verify = options.verify,
                        .addPasses = addPasses}));
  return compilation;
}

} // namespace phasewalk::mlgo
