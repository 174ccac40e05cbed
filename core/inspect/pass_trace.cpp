#include "core/inspect/pass_trace.h"

#include "core/inspect/labels.h"
#include "core/module/digest.h"
#include "core/module/live_module.h"
#include "core/passes/optimizer.h"
#include "core/passes/sequence.h"
#include "core/support/error.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/LazyCallGraph.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PassInstrumentation.h"
#include "llvm/IR/ValueHandle.h"

using namespace llvm;

namespace phasewalk {
namespace {

/// These only run other passes, or manage analyses.
bool isPlumbing(StringRef className) {
  return isSpecialPass(className, {"PassManager", "PassAdaptor", "DevirtSCCRepeatedPass",
                                   "ModuleInlinerWrapperPass", "RequireAnalysisPass",
                                   "InvalidateAnalysisPass", "InvalidateAllAnalysesPass"});
}

/// The functions that a pass runs on, or none for the whole module. They are weak handles, because
/// the pass may delete them.
using Unit = SmallVector<WeakVH, 1>;

Unit functionsIn(const Any &ir) {
  Unit unit;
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

/// Prints only what a pass ran on, and only when that may have changed, so that the time taken
/// grows with the module and not with its square.
class Tracer {
public:
  Tracer(Module &module, size_t mostBytes);

  PassInstrumentationCallbacks callbacks;
  PassTrace trace;
  bool isTooLarge = false;

private:
  void before(StringRef className, const Any &ir);
  void after(const Any *ir, const PreservedAnalyses &preserved);
  std::string print() const;
  int64_t countInstructions() const;
  Excerpt keep(StringRef code);

  Module &module;
  size_t mostBytes;
  /// For each pass that has begun and not ended, whether it is in the trace.
  std::vector<bool> isTraced;
  /// What the latest pass ran on, its current code, and where the trace holds that code, if it
  /// does.
  Unit unit;
  std::optional<std::string> text;
  std::optional<Excerpt> kept;
  /// The numbers of instructions in the unit and in the rest of the module. A pass on an SCC may
  /// change any function, so for one of those the whole module counts as inside.
  int64_t inside = 0;
  int64_t outside = 0;
};

Tracer::Tracer(Module &module, size_t mostBytes) : module(module), mostBytes(mostBytes) {
  callbacks.registerBeforeNonSkippedPassCallback([this](StringRef className, const Any &ir) {
    isTraced.push_back(!isTooLarge && !isPlumbing(className) && !is_contained(isTraced, true));
    if (isTraced.back())
      before(className, ir);
    else if (isPlumbing(className) && scopeOf(ir) == PassRun::Module)
      text.reset();
  });
  callbacks.registerAfterPassCallback(
      [this](StringRef, const Any &ir, const PreservedAnalyses &kept) { after(&ir, kept); });
  callbacks.registerAfterPassInvalidatedCallback(
      [this](StringRef, const PreservedAnalyses &kept) { after(nullptr, kept); });
}

std::string Tracer::print() const {
  if (unit.empty())
    return printModule(module);
  std::string code;
  raw_string_ostream out(code);
  out.SetBuffered();
  ListSeparator blankLine("\n");
  for (const Value *function : unit)
    if (function)
      cast<Function>(function)->print(out << blankLine);
  out.flush();
  return code;
}

int64_t Tracer::countInstructions() const {
  return trace.runs.back().scope < PassRun::Function
             ? module.getInstructionCount()
             : cast<Function>(unit.front())->getInstructionCount();
}

Excerpt Tracer::keep(StringRef code) {
  isTooLarge |= trace.code.size() + code.size() > mostBytes;
  size_t start = trace.code.size();
  if (!isTooLarge)
    trace.code += code;
  return {start, trace.code.size()};
}

void Tracer::before(StringRef className, const Any &ir) {
  StringRef name = callbacks.getPassNameForClassName(className);
  PassRun &run = trace.runs.emplace_back();
  run.pass = name.empty() ? className : name;
  run.scope = scopeOf(ir);
  Unit next = functionsIn(ir);
  ListSeparator comma;
  for (const Value *function : next)
    run.functions += StringRef(comma).str() + labelOf(*cast<Function>(function));
  if (const auto *loop = any_cast<const Loop *>(&ir))
    run.loop = (*loop)->getHeader()->getName();

  // Dead functions are deleted between passes, when the walk over the call graph ends.
  int64_t total = !text || next.empty() ? module.getInstructionCount() : inside + outside;
  if (!text || next != unit) {
    unit = std::move(next);
    text = print();
    kept.reset();
  }
  inside = run.scope < PassRun::Function ? total : countInstructions();
  outside = total - inside;
}

void Tracer::after(const Any *ir, const PreservedAnalyses &preserved) {
  bool wasTraced = isTraced.back();
  isTraced.pop_back();
  if (!wasTraced)
    return;
  PassRun &run = trace.runs.back();
  if (!preserved.areAllPreserved()) {
    // Promoting an argument replaces the function.
    if (ir && run.scope == PassRun::Scc)
      for (const WeakVH &function : functionsIn(*ir))
        if (!is_contained(unit, function))
          unit.push_back(function);
    std::string old = std::exchange(text, print()).value_or("");
    run.change = countInstructions() - inside;
    inside += run.change;
    if (text != old || run.change != 0) {
      Excerpt oldCode = kept ? *kept : keep(old);
      kept = keep(text.value_or(""));
      run.code = {oldCode, *kept};
    }
  }
  run.instructions = inside + outside;
}

} // namespace

Expected<PassTrace> tracePasses(Module &module, const Step &step, size_t mostBytes) {
  Tracer tracer(module, mostBytes);
  TRY(Optimizer(module.getTargetTriple(), &tracer.callbacks).take(module, step));
  if (tracer.isTooLarge)
    return inputError("The changes that " + step + " makes to this program are over the limit of " +
                      Twine(mostBytes >> 20) + " MiB for opening a step.");
  tracer.trace.fingerprint = digestModule(module).fingerprint;
  return std::move(tracer.trace);
}

} // namespace phasewalk
