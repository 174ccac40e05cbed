#include "core/mlgo/live_ranges.h"

#include "core/inspect/labels.h"

#include "llvm/CodeGen/CalcSpillWeights.h"
#include "llvm/CodeGen/LiveIntervals.h"
#include "llvm/CodeGen/MachineBlockFrequencyInfo.h"
#include "llvm/CodeGen/MachineLoopInfo.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/IR/ModuleSlotTracker.h"

using namespace llvm;
using namespace phasewalk::compat;

namespace phasewalk::mlgo {
namespace {

/// Each once, in the function's order.
std::map<SlotIndex, const MachineInstr *> instructionsOf(const Allocation &allocation,
                                                         const LiveInterval &range) {
  std::map<SlotIndex, const MachineInstr *> found;
  for (const MachineInstr &instruction :
       allocation.function.getRegInfo().reg_nodbg_instructions(range.reg()))
    found[allocation.intervals.getInstructionIndex(instruction)] = &instruction;
  return found;
}

UseDef useDefOf(const Allocation &allocation, const LiveInterval &range,
                const MachineInstr &instruction) {
  Register reg = range.reg();
  auto [reads, writes] = instruction.readsWritesVirtualRegister(reg);
  auto anyOperand = [&](bool (MachineOperand::*has)() const) {
    return any_of(instruction.operands(), [&](const MachineOperand &operand) {
      return operand.isReg() && operand.getReg() == reg && (operand.*has)();
    });
  };
  bool isDef = anyOperand(&MachineOperand::isDef);
  // MachineOperand::isRenamable is for physical registers. This is what it will say of them.
  bool isRenamable =
      isDef ? !instruction.hasExtraDefRegAllocReq() : !instruction.hasExtraSrcRegAllocReq();

  const MachineBasicBlock *block = instruction.getParent();
  const MachineLoop *loop = allocation.loops.getLoopFor(block);
  bool updatesCounter = writes && loop && loop->isLoopExiting(block) &&
                        allocation.intervals.isLiveOutOfMBB(range, block);
  const MachineRegisterInfo &registers = allocation.function.getRegInfo();
  bool hints =
      instruction.isCopy() &&
      VirtRegAuxInfo::copyHint(&instruction, reg, *registers.getTargetRegisterInfo(), registers);

  auto number = [](auto value) { return static_cast<float>(value); };
  return {number(instruction.getOpcode()),
          number(reads),
          number(writes),
          number(anyOperand(&MachineOperand::isUse)),
          number(isDef),
          number(anyOperand(&MachineOperand::isImplicit)),
          number(isRenamable),
          number(updatesCounter),
          number(hints),
          number(allocation.frequencies.getBlockFreqRelativeToEntryBlock(block))};
}

/// `slots` holds each instruction's place, in order.
SceneRange describeRange(const Allocation &allocation, ArrayRef<SlotIndex> slots,
                         StagedRange range) {
  const LiveInterval &interval = *range.interval;
  auto firstFrom = [&](SlotIndex slot) {
    return std::min<int64_t>(lower_bound(slots, slot.getBaseIndex()) - slots.begin(),
                             std::ssize(slots) - 1);
  };
  SceneRange described{.name = nameOf(interval), .stage = range.stage};
  if (interval.isSpillable())
    described.weight = interval.weight();
  for (const LiveRange::Segment &segment : interval) {
    int64_t last = upper_bound(slots, segment.end.getBaseIndex()) - slots.begin() - 1;
    described.segments.emplace_back(firstFrom(segment.start),
                                    std::max(firstFrom(segment.start), last));
  }
  for (auto [slot, instruction] : instructionsOf(allocation, interval)) {
    auto [isRead, isWritten] = instruction->readsWritesVirtualRegister(interval.reg());
    if (isRead)
      described.reads.push_back(firstFrom(slot));
    if (isWritten)
      described.writes.push_back(firstFrom(slot));
  }
  return described;
}

} // namespace

std::string nameOf(const LiveInterval &range) {
  return "%" + std::to_string(Register::virtReg2Index(range.reg()));
}

std::vector<std::vector<UseDef>> useDefsOf(const Allocation &allocation,
                                           ArrayRef<EvictionCandidate> candidates) {
  std::vector<std::vector<UseDef>> rows;
  for (const EvictionCandidate &candidate : candidates) {
    std::map<std::pair<SlotIndex, unsigned>, UseDef> ordered;
    for (StagedRange range : candidate.ranges)
      for (auto [slot, instruction] : instructionsOf(allocation, *range.interval))
        ordered[{slot, range.interval->reg()}] =
            useDefOf(allocation, *range.interval, *instruction);
    std::vector<UseDef> &row = rows.emplace_back();
    append_range(row, make_second_range(ordered));
    row.resize(std::min(row.size(), useDefSlots));
  }
  return rows;
}

EvictionScene evictionScene(const EvictionQuestion &question) {
  const Allocation &allocation = question.allocation;
  const MachineFunction &function = allocation.function;
  ModuleSlotTracker names(function.getFunction().getParent(), false);
  names.incorporateFunction(function.getFunction());

  std::vector<SlotIndex> slots;
  EvictionScene scene{.function = symbolOf(function.getFunction())};
  for (const MachineBasicBlock &block : function) {
    std::string name = "bb." + std::to_string(block.getNumber());
    if (const BasicBlock *source = block.getBasicBlock(); source && source->hasName())
      name += "." + source->getName().str();
    scene.blocks.push_back(
        {name, slots.size(), allocation.frequencies.getBlockFreqRelativeToEntryBlock(&block)});
    for (const MachineInstr &instruction : block) {
      if (instruction.isDebugOrPseudoInstr())
        continue;
      slots.push_back(allocation.intervals.getInstructionIndex(instruction));
      std::string text;
      raw_string_ostream out(text);
      instruction.print(out, names, /*IsStandalone=*/false, /*SkipOpers=*/false,
                        /*SkipDebugLoc=*/true, /*AddNewLine=*/false,
                        function.getSubtarget().getInstrInfo());
      // What follows describes the memory that it touches.
      scene.instructions.emplace_back(StringRef(text).split(" :: ").first);
    }
  }

  scene.range = describeRange(allocation, slots, question.wanting);
  for (const EvictionCandidate &candidate : question.candidates()) {
    if (!candidate.reg)
      continue;
    StringRef name = function.getSubtarget().getRegisterInfo()->getName(candidate.reg);
    RegisterOffer offer{candidate.position, name.lower(), {}};
    for (StagedRange range : candidate.ranges)
      offer.evicts.push_back(describeRange(allocation, slots, range));
    scene.candidates.push_back(std::move(offer));
  }
  return scene;
}

} // namespace phasewalk::mlgo
