#include "core/mlgo/live_ranges.h"

#include "core/inspect/labels.h"

#include "llvm/CodeGen/CalcSpillWeights.h"
#include "llvm/CodeGen/LiveIntervals.h"
#include "llvm/CodeGen/MachineBlockFrequencyInfo.h"
#include "llvm/CodeGen/MachineLoopInfo.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/IR/ModuleSlotTracker.h"

using namespace llvm;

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
json::Value describeRange(const Allocation &allocation, ArrayRef<SlotIndex> slots,
                          StagedRange range) {
  static constexpr StringLiteral stageNames[] = {"new",   "assign", "split", "split2",
                                                 "spill", "memory", "done"};
  const LiveInterval &interval = *range.interval;
  auto firstFrom = [&](SlotIndex slot) {
    return std::min<int64_t>(lower_bound(slots, slot.getBaseIndex()) - slots.begin(),
                             std::ssize(slots) - 1);
  };
  json::Array segments;
  for (const LiveRange::Segment &segment : interval) {
    int64_t last = upper_bound(slots, segment.end.getBaseIndex()) - slots.begin() - 1;
    segments.push_back({firstFrom(segment.start), std::max(firstFrom(segment.start), last)});
  }
  json::Array reads;
  json::Array writes;
  for (auto [slot, instruction] : instructionsOf(allocation, interval)) {
    auto [isRead, isWritten] = instruction->readsWritesVirtualRegister(interval.reg());
    if (isRead)
      reads.push_back(firstFrom(slot));
    if (isWritten)
      writes.push_back(firstFrom(slot));
  }
  return json::Object{
      {"name", nameOf(interval)},
      {"weight", interval.isSpillable() ? json::Value(interval.weight()) : json::Value(nullptr)},
      {"stage", stageNames[range.stage]},
      {"segments", std::move(segments)},
      {"reads", std::move(reads)},
      {"writes", std::move(writes)}};
}

} // namespace

std::string nameOf(const LiveInterval &range) {
  return "%" + std::to_string(Register::virtReg2Index(range.reg()));
}

std::vector<std::vector<UseDef>> useDefsOf(const Allocation &allocation,
                                           ArrayRef<Candidate> candidates) {
  std::vector<std::vector<UseDef>> rows;
  for (const Candidate &candidate : candidates) {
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

json::Value evictionScene(const Allocation &allocation, StagedRange wanting,
                          ArrayRef<Candidate> candidates) {
  const MachineFunction &function = allocation.function;
  ModuleSlotTracker names(function.getFunction().getParent(), false);
  names.incorporateFunction(function.getFunction());

  std::vector<SlotIndex> slots;
  json::Array instructions;
  json::Array blocks;
  for (const MachineBasicBlock &block : function) {
    std::string name = "bb." + std::to_string(block.getNumber());
    if (const BasicBlock *source = block.getBasicBlock(); source && source->hasName())
      name += "." + source->getName().str();
    blocks.push_back(json::Object{
        {"name", json::fixUTF8(name)},
        {"start", slots.size()},
        {"frequency", allocation.frequencies.getBlockFreqRelativeToEntryBlock(&block)}});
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
      instructions.push_back(json::fixUTF8(StringRef(text).split(" :: ").first));
    }
  }

  auto describe = [&](StagedRange range) { return describeRange(allocation, slots, range); };
  json::Array offers;
  for (const Candidate &candidate : candidates) {
    if (!candidate.reg)
      continue;
    StringRef name = function.getSubtarget().getRegisterInfo()->getName(candidate.reg);
    offers.push_back(json::Object{{"position", candidate.position},
                                  {"register", name.lower()},
                                  {"evicts", json::Array(map_range(candidate.ranges, describe))}});
  }
  return json::Object{{"problem", "regalloc"},
                      {"function", symbolOf(function.getFunction())},
                      {"instructions", std::move(instructions)},
                      {"blocks", std::move(blocks)},
                      {"range", describe(wanting)},
                      {"candidates", std::move(offers)}};
}

} // namespace phasewalk::mlgo
