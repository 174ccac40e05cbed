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

json::Value callSiteScene(const CallBase &call) {
  DenseMap<const Function *, size_t> indices;
  json::Array functions;
  for (const Function &function : *call.getModule()) {
    // The inliner empties a dead function at once, but erases it only when it has finished.
    bool isDead = function.isDefTriviallyDead() && &function != call.getCaller();
    if (function.isDeclaration() || isDead)
      continue;
    indices[&function] = functions.size();
    functions.push_back(json::Object{{"name", symbolOf(function)},
                                     {"label", labelOf(function)},
                                     {"instructions", function.getInstructionCount()},
                                     {"local", function.hasLocalLinkage()}});
  }

  std::map<std::pair<size_t, size_t>, size_t> counts;
  for (const auto &[function, index] : indices)
    for (const Instruction &instruction : instructions(function))
      if (const auto *site = dyn_cast<CallBase>(&instruction))
        if (auto callee = indices.find(site->getCalledFunction()); callee != indices.end())
          ++counts[{index, callee->second}];
  json::Array calls;
  for (const auto &[ends, count] : counts)
    calls.push_back(
        json::Object{{"caller", ends.first}, {"callee", ends.second}, {"count", count}});

  LineFinder finder(call);
  std::string callerIr = irOf(*call.getCaller(), &finder);
  return json::Object{
      {"problem", "inlining"},
      {"graph", json::Object{{"functions", std::move(functions)}, {"calls", std::move(calls)}}},
      {"caller", indices.lookup(call.getCaller())},
      {"callee", indices.lookup(call.getCalledFunction())},
      {"callerIr", std::move(callerIr)},
      {"calleeIr", irOf(*call.getCalledFunction())},
      {"line", finder.line}};
}

} // namespace phasewalk::mlgo
