#include "core/codegen/emit.h"

#include "core/codegen/emit_layout.h"
#include "core/codegen/targets.h"
#include "core/module/diagnostics.h"
#include "core/module/live_module.h"
#include "core/module/options_in_force.h"
#include "core/support/error.h"

#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/CodeGen/MachineConstantPool.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineFunctionPass.h"
#include "llvm/CodeGen/MachineJumpTableInfo.h"
#include "llvm/CodeGen/MachineModuleInfo.h"
#include "llvm/CodeGen/Passes.h"
#include "llvm/CodeGen/TargetPassConfig.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ModuleSlotTracker.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace phasewalk {
namespace {

constexpr StringLiteral codegenLevelFlag = "phasewalk-codegen-level";

class Inspector : public MachineFunctionPass {
public:
  using Inspect = function_ref<void(const MachineFunction &)>;
  explicit Inspector(Inspect inspect) : MachineFunctionPass(ID), inspect(inspect) {}

  void getAnalysisUsage(AnalysisUsage &usage) const override {
    usage.setPreservesAll();
    MachineFunctionPass::getAnalysisUsage(usage);
  }
  bool runOnMachineFunction(MachineFunction &function) override {
    inspect(function);
    return false;
  }

private:
  static inline char ID = 0;
  Inspect inspect;
};

/// LLVM's own printers number the whole module again for each function, which is quadratic.
class MachineIrPrinter {
public:
  MachineIrPrinter(const Module &module, raw_ostream &out)
      : slots(&module, /*ShouldInitializeAllMetadata=*/false), out(out) {
    slots.setProcessHook([this](AbstractSlotTrackerStorage *storage, const Function *, bool) {
      numberNewMetadata(*storage);
    });
  }

  void operator()(const MachineFunction &function) {
    current = &function;
    slots.incorporateFunction(function.getFunction());
    out << "# Machine code for function " << function.getName() << '\n';
    function.getFrameInfo().print(function, out);
    if (const MachineJumpTableInfo *tables = function.getJumpTableInfo())
      tables->print(out);
    function.getConstantPool()->print(out);
    for (const MachineBasicBlock &block : function)
      block.print(out << '\n', slots);
    out << '\n';
  }

private:
  /// A node that the back end made would otherwise be printed as its address.
  void numberNewMetadata(AbstractSlotTrackerStorage &storage) const {
    for (const MachineBasicBlock &block : *current)
      for (const MachineInstr &instruction : block.instrs())
        for (const MachineMemOperand *access : instruction.memoperands()) {
          AAMDNodes aliasing = access->getAAInfo();
          for (const MDNode *node : std::initializer_list<const MDNode *>{
                   aliasing.TBAA, aliasing.Scope, aliasing.NoAlias, access->getRanges()})
            if (node)
              storage.createMetadataSlot(node);
        }
  }

  ModuleSlotTracker slots;
  raw_ostream &out;
  const MachineFunction *current = nullptr;
};

struct PrecedingPassManager : legacy::PassManager {
  explicit PrecedingPassManager(const EmitOptions &options) : options(options) {}
  void add(Pass *pass) override {
    if (Pass *first = options.precede ? options.precede(*pass) : nullptr)
      PassManager::add(first);
    PassManager::add(pass);
  }
  const EmitOptions &options;
};

/// Does what TargetMachine::addPassesToEmitFile does, but lets the caller add passes and inspect
/// the machine code.
Expected<std::string> generate(Module &module, LLVMTargetMachine &target,
                               const EmitOptions &options) {
  selectBackEnd(module.getTargetTriple());
  SmallString<0> code;
  raw_svector_ostream out(code);
  MachineIrPrinter printer(module, out);
  auto verifier = [&](const MachineFunction &function) {
    if (!function.verify(nullptr, nullptr, /*AbortOnError=*/false))
      module.getContext().emitError("the machine verifier rejects " + function.getName());
  };
  {
    PrecedingPassManager passes(options);
    passes.add(new TargetLibraryInfoWrapperPass(target.getTargetTriple()));
    TargetPassConfig *pipeline = target.createPassConfig(passes);
    auto *machineModule = new MachineModuleInfoWrapperPass(&target);
    pipeline->setDisableVerify(true);
    passes.add(pipeline);
    passes.add(machineModule);
    if (options.addPasses)
      options.addPasses(passes, *pipeline);
    if (options.verify)
      pipeline->insertPass(&VirtRegRewriterID, new Inspector(verifier));
    pipeline->addISelPasses();
    pipeline->addMachinePasses();
    pipeline->setInitialized();

    if (options.verify)
      passes.add(new Inspector(verifier));
    if (options.inspect)
      passes.add(new Inspector(options.inspect));
    CodeGenFileType type = options.form == CodeForm::Object ? CodeGenFileType::ObjectFile
                                                            : CodeGenFileType::AssemblyFile;
    if (options.form == CodeForm::MachineIr)
      passes.add(new Inspector(printer));
    else if (target.addAsmPrinter(passes, out, nullptr, type, machineModule->getMMI().getContext()))
      return inputError("LLVM cannot write this kind of file for " + module.getTargetTriple() +
                        ".");
    passes.add(createFreeMachineFunctionPass());

    if (Error error = catchDiagnostics(module.getContext(), [&] { passes.run(module); }))
      return stepError("Code generation failed: " + toString(std::move(error)));
  }
  return std::string(code);
}

} // namespace

std::string printMachineIr(const MachineFunction &function) {
  std::string text;
  raw_string_ostream out(text);
  MachineIrPrinter(*function.getFunction().getParent(), out)(function);
  return text;
}

CodeGenOptLevel codegenLevelOf(const Module &module) {
  const auto *flag =
      mdconst::dyn_extract_or_null<ConstantInt>(module.getModuleFlag(codegenLevelFlag));
  return CodeGenOpt::getLevel(flag ? static_cast<int>(flag->getLimitedValue(4)) : -1)
      .value_or(CodeGenOptLevel::Default);
}

void setCodegenLevel(Module &module, CodeGenOptLevel level) {
  if (level != codegenLevelOf(module))
    module.setModuleFlag(Module::Max, codegenLevelFlag, static_cast<uint32_t>(level));
}

CodeGenerator::CodeGenerator() = default;
CodeGenerator::~CodeGenerator() = default;

Expected<TargetMachine *> CodeGenerator::machineFor(const Module &module, CodeGenOptLevel level,
                                                    StringRef optionsKey) {
  const std::string &triple = module.getTargetTriple();
  if (triple.empty())
    return inputError("This program names no target, so it has no machine code or size in bytes. "
                      "Add a line such as: target triple = \"x86_64-unknown-linux-gnu\"");

  bool isPic = module.getPICLevel() != PICLevel::NotPIC;
  std::optional<CodeModel::Model> model = module.getCodeModel();
  std::optional<uint64_t> largeData = module.getLargeDataThreshold();
  std::string settings = (triple + " " + Twine(int{isPic}) + " " + Twine(model ? *model + 1 : 0) +
                          " " + Twine(largeData.value_or(0)) + " " + optionsKey)
                             .str();
  auto &[keptSettings, target] = kept[static_cast<size_t>(level)];
  if (!target || keptSettings != settings) {
    keptSettings = settings;
    target = createTargetMachine(triple, level, isPic ? std::optional(Reloc::PIC_) : std::nullopt);
  }
  if (!target)
    return inputError("There is no back end for " + triple +
                      ", so this program has no machine code or size in bytes here. Passes and "
                      "instruction counts work. The targets are " +
                      describeTargets() + ".");

  if (model)
    target->setCodeModel(*model);
  if (largeData)
    target->setLargeDataThreshold(*largeData);
  // The WebAssembly back end leaves the last module's features here.
  target->setTargetFeatureString("");
  return target.get();
}

Expected<std::string> CodeGenerator::consume(Module &module, const EmitOptions &options) {
  CodeGenOptLevel level = options.level.value_or(codegenLevelOf(module));
  TRY_SET(OptionsInForce inForce, OptionsInForce::of(module));
  TRY_SET(TargetMachine * target, machineFor(module, level, inForce.key()));
  TRY(adoptLayout(module, target->createDataLayout()));
  target->Options.MCOptions.AsmVerbose = options.form == CodeForm::Assembly;
  const Triple &triple = target->getTargetTriple();
  target->Options.FunctionSections =
      options.functionSections || triple.isWasm() || module.getModuleFlag(functionSectionsFlag);
  target->Options.DataSections =
      triple.hasDefaultDataSections() || module.getModuleFlag(dataSectionsFlag);

  // A target machine remembers retained globals by their addresses in memory, and numbers their
  // sections. That would affect the next module, so the machine is dropped after such a one.
  bool leavesTraces = module.getNamedGlobal("llvm.used") ||
                      any_of(module.global_objects(),
                             [](const GlobalObject &global) { return global.hasSection(); });
  Expected<std::string> code = generate(module, static_cast<LLVMTargetMachine &>(*target), options);
  if (leavesTraces)
    kept[static_cast<size_t>(level)] = {};
  return code;
}

Expected<std::string> emitCode(const Module &module, const EmitOptions &options) {
  LocalNames names =
      module.getContext().shouldDiscardValueNames() ? LocalNames::Discard : LocalNames::Keep;
  TRY_SET(LiveModule copy, LiveModule::restore({writeBitcode(module), {}}, names));
  return CodeGenerator().consume(*copy, options);
}

} // namespace phasewalk
