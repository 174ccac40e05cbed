#include "core/inspect/pass_watcher.h"

#include "core/inspect/labels.h"
#include "core/passes/optimizer.h"
#include "core/support/error.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/LazyCallGraph.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PassInstrumentation.h"

using namespace llvm;

namespace phasewalk {
namespace {

/// These only run other passes, or manage analyses.
bool isPlumbing(StringRef className) {
  return isSpecialPass(className, {"PassManager", "PassAdaptor", "DevirtSCCRepeatedPass",
                                   "ModuleInlinerWrapperPass", "RequireAnalysisPass",
                                   "InvalidateAnalysisPass", "InvalidateAllAnalysesPass"});
}

SmallVector<WeakVH, 1> functionsIn(const Any &ir) {
  SmallVector<WeakVH, 1> unit;
  if (const auto *function = any_cast<const Function *>(&ir))
    unit.emplace_back(const_cast<Function *>(*function));
  else if (const auto *loop = any_cast<const Loop *>(&ir))
    unit.emplace_back((*loop)->getHeader()->getParent());
  else if (const auto *scc = any_cast<const LazyCallGraph::SCC *>(&ir))
    for (const LazyCallGraph::Node &node : **scc)
      unit.emplace_back(&node.getFunction());
  return unit;
}

PassRun::Scope scopeOf(const Any &ir) {
  return any_cast<const Function *>(&ir)             ? PassRun::Function
         : any_cast<const Loop *>(&ir)               ? PassRun::Loop
         : any_cast<const LazyCallGraph::SCC *>(&ir) ? PassRun::Scc
                                                     : PassRun::Module;
}

PassRun describeRun(StringRef name, const Any &ir) {
  PassRun run{.pass = name.str(), .scope = scopeOf(ir)};
  ListSeparator comma;
  for (const Value *function : functionsIn(ir))
    run.functions += StringRef(comma).str() + labelOf(*cast<Function>(function));
  if (const auto *loop = any_cast<const Loop *>(&ir))
    run.loop = (*loop)->getHeader()->getName();
  return run;
}

} // namespace

Error PassWatcher::watch(Module &module, const Step &step, const UserPasses *userPasses) {
  if (step.kind() == Step::Kind::UserPass) {
    before({.pass = step.text()}, {});
    TRY(Optimizer(module.getTargetTriple(), userPasses).take(module, step));
    after(/*mayHaveChanged=*/true, {});
    return Error::success();
  }

  PassInstrumentationCallbacks callbacks;
  // For each pass that has begun and not ended, whether it is watched.
  std::vector<bool> isWatched;
  Unit unit;
  callbacks.registerBeforeNonSkippedPassCallback([&](StringRef className, const Any &ir) {
    isWatched.push_back(!isPlumbing(className) && !is_contained(isWatched, true));
    if (isWatched.back()) {
      StringRef name = callbacks.getPassNameForClassName(className);
      unit = functionsIn(ir);
      before(describeRun(name.empty() ? className : name, ir), unit);
    } else if (isPlumbing(className) && scopeOf(ir) == PassRun::Module) {
      betweenWalks();
    }
  });
  auto end = [&](Unit added, const PreservedAnalyses &preserved) {
    erase_if(added, [&](const WeakVH &function) { return is_contained(unit, function); });
    if (isWatched.back())
      after(!preserved.areAllPreserved(), added);
    isWatched.pop_back();
  };
  callbacks.registerAfterPassCallback([&](StringRef, const Any &ir, const PreservedAnalyses &kept) {
    end(scopeOf(ir) == PassRun::Scc ? functionsIn(ir) : Unit(), kept);
  });
  callbacks.registerAfterPassInvalidatedCallback(
      [&](StringRef, const PreservedAnalyses &kept) { end({}, kept); });
  return Optimizer(module.getTargetTriple(), userPasses, &callbacks).take(module, step);
}

} // namespace phasewalk
