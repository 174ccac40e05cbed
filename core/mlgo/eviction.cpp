#include "core/mlgo/eviction.h"

#include "core/codegen/emit.h"
#include "core/inspect/labels.h"
#include "core/mlgo/live_ranges.h"
#include "core/state/program.h"
#include "core/support/error.h"

#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/Passes.h"
#include "llvm/CodeGen/TargetPassConfig.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/Module.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;

namespace phasewalk::mlgo {
namespace {

static_assert(compat::evictionPositions == evictionPositions);

int decideEviction(Decider decide, const compat::EvictionQuestion &question) {
  const Function &function = question.allocation.function.getFunction();
  Decision decision{.key = symbolOf(function),
                    .label = labelOf(function) + " needs a register for " +
                             nameOf(*question.wanting.interval),
                    .legal = question.legal,
                    .heuristic = question.heuristic,
                    .rows = question.rows};
  decide(decision,
         {.scene = [&]() -> Scene { return evictionScene(question); },
          .useDefs = [&] { return useDefsOf(question.allocation, question.candidates()); }});
  return decision.action;
}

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
  Step optimise = "default<O3>";
  StateCache &states = program.states();
  TRY_SET(State * state, states.advance(states.start(), optimise));
  TRY_SET(LiveModule module,
          options.keepNames ? program.namedCopy(optimise) : states.copyOf(*state));
  if (const std::string &triple = module->getTargetTriple(); !Triple(triple).isX86())
    return inputError("The regalloc problem needs a program for x86-64, and this one is for " +
                      (triple.empty() ? "no target" : triple) + ".");
  if (!options.onlyKeys.empty())
    emptyOtherFunctions(*module, options.onlyKeys);

  Compilation compilation;
  auto addPasses = [&](legacy::PassManagerBase &passes, TargetPassConfig &pipeline) {
    if (options.decide)
      passes.add(compat::createEvictionHook(module->getContext(),
                                            std::bind_front(decideEviction, options.decide)));
    pipeline.insertPass(&VirtRegRewriterID,
                        compat::createAllocationScorer([&](const Function &function, double score) {
                          compilation.costs[symbolOf(function)] = score;
                        }));
  };
  TRY_SET(compilation.code,
          CodeGenerator().consume(
              *module, {.form = options.asAssembly ? CodeForm::Assembly : CodeForm::Object,
                        .verify = options.verify,
                        .addPasses = addPasses}));
  return compilation;
}

} // namespace phasewalk::mlgo
