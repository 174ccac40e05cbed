#include "core/passes/clang_levels.h"

#include "core/codegen/emit.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Passes/PassBuilder.h"

using namespace llvm;

namespace phasewalk {
namespace {

/// What clang's driver chooses for a level. `clang -### -Oz` shows the vectorizers.
struct ClangLevel {
  StringLiteral step;
  const OptimizationLevel *passes;
  CodeGenOptLevel codegen;
  bool unrollsLoops = false;
  bool vectorizesLoops = false;
  bool vectorizesStraightCode = false;
};

constexpr ClangLevel levels[] = {
    {"clang<O0>", &OptimizationLevel::O0, CodeGenOptLevel::None},
    {"clang<O1>", &OptimizationLevel::O1, CodeGenOptLevel::Less},
    {"clang<O2>", &OptimizationLevel::O2, CodeGenOptLevel::Default, true, true, true},
    {"clang<O3>", &OptimizationLevel::O3, CodeGenOptLevel::Aggressive, true, true, true},
    {"clang<Os>", &OptimizationLevel::Os, CodeGenOptLevel::Default, true, true, true},
    {"clang<Oz>", &OptimizationLevel::Oz, CodeGenOptLevel::Default, true, false, true},
};

/// Takes away what -Os or -Oz gave a function or a call, and leaves what its source asked for:
/// `__attribute__((minsize))` comes without `optsize`, and `cold` brings `optsize` at every level.
template <typename Marked> void removeSizeMarks(Marked &marked) {
  AttributeList attributes = marked.getAttributes();
  if (!attributes.hasFnAttr(Attribute::OptimizeForSize))
    return;
  marked.removeFnAttr(Attribute::MinSize);
  if (!attributes.hasFnAttr(Attribute::Cold))
    marked.removeFnAttr(Attribute::OptimizeForSize);
}

void addSizeMarks(Module &module, const OptimizationLevel &level) {
  for (Function &function : module) {
    if (function.isDeclaration() || function.hasOptNone())
      continue;
    function.removeFnAttr(Attribute::OptimizeForDebugging);
    function.addFnAttr(Attribute::OptimizeForSize);
    if (level == OptimizationLevel::Oz)
      function.addFnAttr(Attribute::MinSize);
  }
}

/// Stands in for clang's front end. At O0 it adds no `optnone`, so that later steps still work.
struct MarkLevelPass : PassInfoMixin<MarkLevelPass> {
  explicit MarkLevelPass(const ClangLevel &level) : level(&level) {}
  static StringRef name() { return "clang-attributes"; }

  PreservedAnalyses run(Module &module, ModuleAnalysisManager & /*analyses*/) const {
    if (*level->passes != OptimizationLevel::Oz)
      for (Function &function : module) {
        removeSizeMarks(function);
        for (Instruction &instruction : instructions(function))
          if (auto *call = dyn_cast<CallBase>(&instruction))
            removeSizeMarks(*call);
      }
    if (level->passes->isOptimizingForSize())
      addSizeMarks(module, *level->passes);
    setCodegenLevel(module, level->codegen);
    return PreservedAnalyses::none();
  }

  const ClangLevel *level;
};

} // namespace

void registerClangLevels(PassBuilder &builder, TargetMachine *target) {
  builder.registerPipelineParsingCallback([target](StringRef name, ModulePassManager &passes,
                                                   ArrayRef<PassBuilder::PipelineElement> inner) {
    const auto *level = find_if(levels, [&](const ClangLevel &row) { return row.step == name; });
    if (level == std::end(levels) || !inner.empty())
      return false;
    PipelineTuningOptions tuning;
    tuning.LoopUnrolling = tuning.LoopInterleaving = level->unrollsLoops;
    tuning.LoopVectorization = level->vectorizesLoops;
    tuning.SLPVectorization = level->vectorizesStraightCode;
    passes.addPass(MarkLevelPass(*level));
    passes.addPass(PassBuilder(target, tuning).buildPerModuleDefaultPipeline(*level->passes));
    return true;
  });
}

void markMinsize(Module &module) { addSizeMarks(module, OptimizationLevel::Oz); }

} // namespace phasewalk
