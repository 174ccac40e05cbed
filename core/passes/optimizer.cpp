#include "core/passes/optimizer.h"

#include "core/codegen/targets.h"
#include "core/module/diagnostics.h"
#include "core/module/options_in_force.h"
#include "core/passes/clang_levels.h"
#include "core/passes/inline_order.h"
#include "core/passes/learned_inliner.h"
#include "core/support/error.h"
#include "core/user_passes/user_pass.h"

#include "llvm/IR/Module.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace phasewalk {
namespace {

Error parsePipeline(ModulePassManager &passes, StringRef pipeline, TargetMachine *target) {
  // A builder of its own, because parsing default<O3> leaves vectorisation on for later pipelines.
  PassBuilder builder(target);
  registerClangLevels(builder, target);
  mlgo::registerLearnedInliner(builder);
  return builder.parsePassPipeline(passes, pipeline);
}

} // namespace

struct Optimizer::Machinery {
  Machinery(std::unique_ptr<TargetMachine> machine, PassInstrumentationCallbacks *callbacks)
      : target(std::move(machine)), builder(target.get(), {}, std::nullopt, callbacks) {
    builder.registerModuleAnalyses(moduleAnalyses);
    registerInlineOrder(moduleAnalyses);
    builder.registerCGSCCAnalyses(cgsccAnalyses);
    builder.registerFunctionAnalyses(functionAnalyses);
    builder.registerLoopAnalyses(loopAnalyses);
    builder.crossRegisterProxies(loopAnalyses, functionAnalyses, cgsccAnalyses, moduleAnalyses);
  }

  void dropAnalyses() {
    moduleAnalyses.clear();
    cgsccAnalyses.clear();
    functionAnalyses.clear();
    loopAnalyses.clear();
  }

  std::string optionsKey;
  std::unique_ptr<TargetMachine> target;
  PassBuilder builder;
  // Outer managers refer to inner ones, so they are declared later and destroyed first.
  LoopAnalysisManager loopAnalyses;
  FunctionAnalysisManager functionAnalyses;
  CGSCCAnalysisManager cgsccAnalyses;
  ModuleAnalysisManager moduleAnalyses;
  /// Parsed once, since on a small function parsing would take longer than the pass.
  StringMap<FunctionPassManager> functionPipelines;
};

Optimizer::Optimizer(StringRef triple, const UserPasses *userPasses,
                     PassInstrumentationCallbacks *callbacks)
    : triple(triple), userPasses(userPasses), callbacks(callbacks) {}
Optimizer::~Optimizer() = default;

Optimizer::Machinery &Optimizer::machineryFor(const OptionsInForce &options,
                                              bool isPositionIndependent) {
  selectBackEnd(triple);
  std::unique_ptr<Machinery> &machinery = kept[isPositionIndependent][!options.key().empty()];
  if (!machinery || machinery->optionsKey != options.key()) {
    auto relocation = isPositionIndependent ? std::optional(Reloc::PIC_) : std::nullopt;
    machinery = std::make_unique<Machinery>(
        createTargetMachine(triple, CodeGenOptLevel::None, relocation), callbacks);
    machinery->optionsKey = options.key();
  }
  return *machinery;
}

Error Optimizer::take(Module &module, const Step &step) {
  if (step.kind() == Step::Kind::Option)
    return addSetting(module, step.setting());
  if (const std::optional<InliningDecision> &decision = step.decision()) {
    decision->mark(module);
    return Error::success();
  }
  if (step.kind() == Step::Kind::UserPass) {
    PassReport report = runUserPass(module, step.passName(), userPasses);
    return report.fault ? stepError(*report.fault) : Error::success();
  }
  if (step.kind() != Step::Kind::Only)
    return run(module, step.pipeline());
  // An earlier step may have inlined the function everywhere, and then there is nothing to do.
  if (Function *function = module.getFunction(step.function()); function && !function->empty())
    for (const Step &inner : step.innerSteps())
      TRY(run(*function, inner.functionPipeline()).takeError());
  return Error::success();
}

Error Optimizer::run(Module &module, StringRef pipeline) {
  TRY_SET(OptionsInForce options, OptionsInForce::of(module));
  // Position-independent code pays more for a global's address. Clang's cost models know of that,
  // and those of `opt` do not.
  Machinery &machinery = machineryFor(options, pipeline.contains("clang<") &&
                                                   module.getPICLevel() != PICLevel::NotPIC);
  ModulePassManager passes;
  TRY(parsePipeline(passes, pipeline, machinery.target.get()));
  return catchDiagnostics(module.getContext(), [&] {
    passes.run(module, machinery.moduleAnalyses);
    machinery.dropAnalyses();
  });
}

Expected<bool> Optimizer::run(Function &function, StringRef pipeline) {
  TRY_SET(OptionsInForce options, OptionsInForce::of(*function.getParent()));
  Machinery &machinery = machineryFor(options);
  FunctionPassManager &passes = machinery.functionPipelines[pipeline];
  if (passes.isEmpty())
    TRY(PassBuilder(machinery.target.get()).parsePassPipeline(passes, pipeline));
  bool claimsChange = false;
  TRY(catchDiagnostics(function.getContext(), [&] {
    claimsChange = !passes.run(function, machinery.functionAnalyses).areAllPreserved();
    machinery.dropAnalyses();
  }));
  return claimsChange;
}

Error checkPipeline(StringRef pipeline) {
  ModulePassManager passes;
  return parsePipeline(passes, pipeline, nullptr);
}

bool isFunctionPipeline(StringRef pipeline) {
  FunctionPassManager passes;
  return !errorToBool(PassBuilder().parsePassPipeline(passes, pipeline));
}

bool needsOwnPasses(StringRef pipeline) {
  ModulePassManager passes;
  return errorToBool(PassBuilder().parsePassPipeline(passes, pipeline)) &&
         !errorToBool(checkPipeline(pipeline));
}

std::string expandPipeline(StringRef pipeline) {
  PassInstrumentationCallbacks names;
  PassBuilder builder(nullptr, {}, std::nullopt, &names);
  registerClangLevels(builder, nullptr);
  ModulePassManager passes;
  // Only the learned inliner is unknown to this builder.
  if (errorToBool(builder.parsePassPipeline(passes, pipeline)))
    return pipeline.str();
  std::string text;
  raw_string_ostream out(text);
  passes.printPipeline(out, [&](StringRef className) {
    StringRef name = names.getPassNameForClassName(className);
    return name.empty() ? className : name;
  });
  return text;
}

} // namespace phasewalk
