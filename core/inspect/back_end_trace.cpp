#include "core/inspect/back_end_trace.h"

#include "core/codegen/emit.h"
#include "core/inspect/labels.h"
#include "core/module/digest.h"
#include "core/support/error.h"

#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/MachineModuleInfo.h"
#include "llvm/CodeGen/PseudoSourceValue.h"
#include "llvm/IR/Module.h"
#include "llvm/Pass.h"
#include "llvm/PassInfo.h"

using namespace llvm;

namespace phasewalk {
namespace {

/// The function between two passes.
struct Stage {
  std::string text;
  int64_t instructions = 0;
  int64_t spills = 0;
  bool isMachineCode = false;
};

bool isSpill(const MachineInstr &instruction) {
  return any_of(instruction.memoperands(), [&](const MachineMemOperand *access) {
    const auto *slot = dyn_cast_or_null<FixedStackPseudoSourceValue>(access->getPseudoValue());
    return slot && access->isStore() &&
           instruction.getMF()->getFrameInfo().isSpillSlotObjectIndex(slot->getFrameIndex());
  });
}

Stage stageOf(const Function &function, const MachineFunction *machineCode) {
  Stage stage;
  if (!machineCode || machineCode->empty()) {
    raw_string_ostream(stage.text) << function;
    stage.instructions = function.getInstructionCount();
    return stage;
  }
  stage = {.text = printMachineIr(*machineCode), .isMachineCode = true};
  for (const MachineBasicBlock &block : *machineCode)
    for (const MachineInstr &instruction : block.instrs()) {
      stage.instructions += instruction.isMetaInstruction() ? 0 : 1;
      stage.spills += isSpill(instruction) ? 1 : 0;
    }
  return stage;
}

class BackEndTracer {
public:
  explicit BackEndTracer(const Function &function)
      : function(&function), label(labelOf(function)), latest(stageOf(function, nullptr)) {}

  /// The pass that records the one that was added before `next`, if that needs a record.
  Pass *precede(const Pass &next);
  void record(StringRef pass, const Function &visited, const MachineFunction *machineCode);

  PassTrace trace;

private:
  const Function *function;
  std::string label;
  Stage latest;
  /// The name of the latest pass that may change code, until a recorder has been put after it.
  std::string unrecorded;
};

class StageRecorder : public FunctionPass {
public:
  StageRecorder(BackEndTracer &tracer, std::string pass)
      : FunctionPass(ID), tracer(tracer), pass(std::move(pass)) {}

  void getAnalysisUsage(AnalysisUsage &usage) const override {
    usage.addRequired<MachineModuleInfoWrapperPass>();
    usage.setPreservesAll();
  }
  bool runOnFunction(Function &function) override {
    MachineModuleInfo &module = getAnalysis<MachineModuleInfoWrapperPass>().getMMI();
    tracer.record(pass, function, module.getMachineFunction(function));
    return false;
  }

private:
  static inline char ID = 0;
  BackEndTracer &tracer;
  std::string pass;
};

Pass *BackEndTracer::precede(const Pass &next) {
  // Loop passes take turns on each loop, and a recorder between two would change that order.
  bool endsTurn = next.getPassKind() != PT_Loop && !unrecorded.empty();
  Pass *recorder = endsTurn ? new StageRecorder(*this, std::exchange(unrecorded, "")) : nullptr;
  const PassInfo *info = Pass::lookupPassInfo(next.getPassID());
  if (!(info && info->isAnalysis()) && !const_cast<Pass &>(next).getAsImmutablePass())
    unrecorded = next.getPassName();
  return recorder;
}

void BackEndTracer::record(StringRef pass, const Function &visited,
                           const MachineFunction *machineCode) {
  if (&visited != function)
    return;
  Stage stage = stageOf(visited, machineCode);
  PassRun &run = trace.runs.emplace_back();
  run = {.pass = pass.str(),
         .scope = stage.isMachineCode ? PassRun::Machine : PassRun::Function,
         .functions = label,
         .instructions = stage.instructions,
         .change = stage.instructions - latest.instructions,
         .spills = stage.spills - latest.spills};
  if (stage.text != latest.text)
    trace.keepChange(latest.text, stage.text);
  latest = std::move(stage);
}

} // namespace

Expected<PassTrace> traceBackEnd(Function &function) {
  BackEndTracer tracer(function);
  tracer.trace.fingerprint = digestModule(*function.getParent()).fingerprint;
  auto precede = [&](const Pass &next) { return tracer.precede(next); };
  TRY(CodeGenerator().consume(*function.getParent(), {.precede = precede}).takeError());
  TRY(tracer.trace.checkSize("the back end"));
  return std::move(tracer.trace);
}

} // namespace phasewalk
