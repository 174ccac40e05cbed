#include "core/passes/optimizer.h"

#include "core/codegen/targets.h"
#include "core/module/diagnostics.h"
#include "core/passes/clang_levels.h"
#include "core/passes/inline_order.h"
#include "core/passes/learned_inliner.h"
#include "core/support/error.h"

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
  Machinery(StringRef triple, PassInstrumentationCallbacks *callbacks)
      : target(createTargetMachine(triple)), builder(target.get(), {}, std::nullopt, callbacks) {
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

Optimizer::Optimizer(StringRef triple, PassInstrumentationCallbacks *callbacks)
    : machinery(std::make_unique<Machinery>(triple, callbacks)) {}
Optimizer::~Optimizer() = default;

Error Optimizer::run(Module &module, StringRef pipeline) {
  selectBackEnd(module.getTargetTriple());
  ModulePassManager passes;
  TRY(parsePipeline(passes, pipeline, machinery->target.get()));
  return catchDiagnostics(module.getContext(), [&] {
    passes.run(module, machinery->moduleAnalyses);
    machinery->dropAnalyses();
  });
}

Expected<bool> Optimizer::run(Function &function, StringRef pipeline) {
  FunctionPassManager &passes = machinery->functionPipelines[pipeline];
  if (passes.isEmpty())
    TRY(PassBuilder(machinery->target.get()).parsePassPipeline(passes, pipeline));
  bool claimsChange = false;
  TRY(catchDiagnostics(function.getContext(), [&] {
    claimsChange = !passes.run(function, machinery->functionAnalyses).areAllPreserved();
    machinery->dropAnalyses();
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
