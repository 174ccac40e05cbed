#include "core/mlgo/inlining.h"

#include "core/codegen/emit.h"
#include "core/codegen/object_size.h"
#include "core/inspect/labels.h"
#include "core/mlgo/call_context.h"
#include "core/mlgo/inlining_trial.h"
#include "core/mlgo/policy.h"
#include "core/passes/learned_inliner.h"
#include "core/state/program.h"
#include "core/support/error.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/InlineModelFeatureMaps.h"
#include "llvm/Analysis/MLInlineAdvisor.h"
#include "llvm/Analysis/NoInferenceModelRunner.h"
#include "llvm/Object/ObjectFile.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace phasewalk::mlgo {
namespace {

constexpr StringLiteral inliningKey = "default";

// LLVM makes its advisor through a plain function, so what that needs must be global.
Decider inliningDecider;
ModuleAnalysisManager *inliningAnalyses = nullptr;

class InliningAdvisor : public MLInlineAdvisor {
public:
  InliningAdvisor(Module &module, FunctionAnalysisManager &analyses, InlineParams params,
                  InlineContext context)
      : MLInlineAdvisor(module, *inliningAnalyses,
                        std::make_unique<NoInferenceModelRunner>(module.getContext(), FeatureMap),
                        [this](CallBase &call) { return askHeuristic(call); }),
        heuristic(module, analyses, params, context), trials(module) {}

  static InlineAdvisor *make(Module &module, FunctionAnalysisManager &analyses, InlineParams params,
                             InlineContext context) {
    return new InliningAdvisor(module, analyses, params, context);
  }

protected:
  std::unique_ptr<MLInlineAdvice> getAdviceFromModel(CallBase &call,
                                                     OptimizationRemarkEmitter &remarks) override {
    const Function &caller = *call.getCaller();
    const Function &callee = *call.getCalledFunction();
    Decision decision{.key = inliningKey.str(),
                      .label = labelOf(caller) + " calls " + labelOf(callee),
                      .legal = {0, 1},
                      .heuristic = askHeuristic(call),
                      .caller = symbolOf(caller),
                      .callee = symbolOf(callee),
                      .isDiscardable = callee.isDiscardableIfUnused()};
    for (size_t feature = 0; feature < NumberOfFeatures; ++feature)
      decision.rows.push_back(static_cast<double>(*ModelRunner->getTensor<int64_t>(feature)));
    int64_t costEstimate = *ModelRunner->getTensor<int64_t>(FeatureIndex::cost_estimate);
    append_range(
        decision.context,
        callContext(call, costEstimate, getCachedFPI(*call.getCaller()).TotalInstructionCount));
    decision.context.resize(callContextWidth + trialWidth);
    auto makeTrial = [&] {
      copy(trials.inputsFor(call, costEstimate), decision.context.begin() + callContextWidth);
    };
    inliningDecider(decision, {.scene = [&]() -> Scene { return callSiteScene(call); },
                               .makeTrial = makeTrial});
    return std::make_unique<MLInlineAdvice>(this, call, remarks, decision.action == 1);
  }

private:
  bool askHeuristic(CallBase &call) {
    std::unique_ptr<InlineAdvice> advice = heuristic.getAdvice(call);
    advice->recordUnattemptedInlining();
    return advice->isInliningRecommended();
  }

  DefaultInlineAdvisor heuristic;
  InliningTrials trials;
};

void askBuiltInInliner(Decision &decision, const Details &details) {
  static const Policy policy =
      cantFail(Policy::read(builtInInlinerText(), *cantFail(findProblem("inlining"))));
  details.makeTrial();
  decision.action = policy.choose(decision);
}

/// Runs passes whose inliner asks the compilation under way, or else the built-in policy.
struct LearnedInlinerPass : PassInfoMixin<LearnedInlinerPass> {
  PreservedAnalyses run(Module &module, ModuleAnalysisManager &analyses) {
    // While this flag is set, LLVM demands the plug-in of every analysis manager in the process.
    SaveAndRestore isRegistered(PluginInlineAdvisorAnalysis::HasBeenRegistered, true);
    SaveAndRestore manager(inliningAnalyses, &analyses);
    SaveAndRestore decider(inliningDecider,
                           inliningDecider ? inliningDecider : Decider(askBuiltInInliner));
    analyses.registerPass([] { return PluginInlineAdvisorAnalysis(InliningAdvisor::make); });
    return passes.run(module, analyses);
  }
  static bool isRequired() { return true; }

  ModulePassManager passes;
};

/// The size of each function's entry in .eh_frame, in the order of the functions.
Expected<std::vector<uint32_t>> unwindEntrySizes(StringRef object) {
  TRY_SET(auto file, object::ObjectFile::createObjectFile(MemoryBufferRef(object, "object")));
  std::vector<uint32_t> sizes;
  for (object::SectionRef section : file->sections()) {
    TRY_SET(StringRef name, section.getName());
    if (name != ".eh_frame")
      continue;
    TRY_SET(StringRef entries, section.getContents());
    // Each starts with the length of its rest, and then a 0 unless it is a function's.
    while (entries.size() >= 8) {
      uint32_t size = support::endian::read32le(entries.data()) + 4;
      if (support::endian::read32le(entries.data() + 4) != 0)
        sizes.push_back(size);
      entries = entries.substr(size);
    }
  }
  return sizes;
}

Expected<Costs> measureFunctions(const Module &module, StringRef object) {
  TRY_SET(StringMap<uint64_t> symbols, measureSymbols(object));
  TRY_SET(std::vector<uint32_t> unwinding, unwindEntrySizes(object));
  Costs sizes;
  size_t entry = 0;
  for (const Function &function : module) {
    if (function.isDeclarationForLinker())
      continue;
    bool hasEntry = function.needsUnwindTableEntry() && entry < unwinding.size();
    sizes[symbolOf(function)] = static_cast<double>(symbols.lookup(function.getName()) +
                                                    (hasEntry ? unwinding[entry++] : 0));
  }
  return sizes;
}

} // namespace

void registerLearnedInliner(PassBuilder &builder) {
  builder.registerPipelineParsingCallback([&builder](StringRef name, ModulePassManager &passes,
                                                     ArrayRef<PassBuilder::PipelineElement> inner) {
    if (!inner.empty() || (name != "ml-inline" && name != "ml-inline<Oz>"))
      return false;
    LearnedInlinerPass pass;
    cantFail(builder.parsePassPipeline(pass.passes, name == "ml-inline" ? "scc-oz-module-inliner"
                                                                        : "default<Oz>"));
    passes.addPass(std::move(pass));
    return true;
  });
}

StringRef builtInInlinerText() {
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wc23-extensions"
  static constexpr unsigned char text[] = {
#embed "policies/inlining-2.policy"
  };
#pragma clang diagnostic pop
  return toStringRef(ArrayRef(text));
}

Expected<Compilation> compileWithInliner(Program &program, const CompileOptions &options) {
  StateCache &states = program.states();
  TRY_SET(LiveModule module,
          options.keepNames ? program.namedCopy({}) : states.copyOf(states.start()));
  SaveAndRestore decider(inliningDecider, options.decide);
  TRY(states.passRunner().run(*module, options.decide ? "ml-inline<Oz>" : "default<Oz>"));
  module.settle();

  Compilation compilation{.bitcode = writeBitcode(*module)};
  TRY_SET(compilation.code,
          emitCode(*module, {.form = options.asAssembly ? CodeForm::Assembly : CodeForm::Object,
                             .verify = options.verify}));
  if (options.asAssembly)
    return compilation;
  TRY_SET(ObjectSizes sizes, measureObject(compilation.code));
  compilation.costs[inliningKey.str()] = static_cast<double>(sizes.text);
  TRY_SET(compilation.functionSizes, measureFunctions(*module, compilation.code));
  return compilation;
}

} // namespace phasewalk::mlgo
