#include "core/inspect/labels.h"
#include "core/mlgo/inlining.h"

#include "llvm/IR/AssemblyAnnotationWriter.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FormattedStream.h"

using namespace llvm;

namespace phasewalk::mlgo {
namespace {

/// Finds the line on which one instruction is printed.
struct LineFinder : AssemblyAnnotationWriter {
  explicit LineFinder(const Instruction &wanted) : wanted(wanted) {}
  void emitInstructionAnnot(const Instruction *instruction, formatted_raw_ostream &out) override {
    if (instruction == &wanted)
      line = out.getLine();
  }

  const Instruction &wanted;
  unsigned line = 0;
};

std::string irOf(const Function &function, AssemblyAnnotationWriter *writer = nullptr) {
  std::string text;
  raw_string_ostream out(text);
  function.print(out, writer);
  return text;
}

} // namespace

CallSiteScene callSiteScene(const CallBase &call) {
  CallSiteScene scene;
  DenseMap<const Function *, size_t> indices;
  for (const Function &function : *call.getModule()) {
    // The inliner empties a dead function at once, but erases it only when it has finished.
    bool isDead = function.isDefTriviallyDead() && &function != call.getCaller();
    if (function.isDeclaration() || isDead)
      continue;
    indices[&function] = scene.graph.functions.size();
    scene.graph.functions.push_back({symbolOf(function), labelOf(function),
                                     function.getInstructionCount(), function.hasLocalLinkage()});
  }

  std::map<std::pair<size_t, size_t>, size_t> counts;
  for (const auto &[function, index] : indices)
    for (const Instruction &instruction : instructions(function))
      if (const auto *site = dyn_cast<CallBase>(&instruction))
        if (auto callee = indices.find(site->getCalledFunction()); callee != indices.end())
          ++counts[{index, callee->second}];
  for (const auto &[ends, count] : counts)
    scene.graph.calls.push_back({ends.first, ends.second, count});

  LineFinder finder(call);
  scene.caller = indices.lookup(call.getCaller());
  scene.callee = indices.lookup(call.getCalledFunction());
  scene.callerIr = irOf(*call.getCaller(), &finder);
  scene.calleeIr = irOf(*call.getCalledFunction());
  scene.line = finder.line;
  return scene;
}

} // namespace phasewalk::mlgo
