#include "core/inspect/labels.h"

#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/JSON.h"

using namespace llvm;

namespace phasewalk {

std::string symbolOf(const Function &function) {
  if (function.hasName() && json::isUTF8(function.getName()))
    return function.getName().str();
  std::string text;
  raw_string_ostream out(text);
  function.printAsOperand(out, /*PrintType=*/false);
  return text.substr(1);
}

std::string labelOf(const Function &function) {
  std::string symbol = symbolOf(function);
  std::string label;
  return nonMicrosoftDemangle(symbol, label) ? label : symbol;
}

std::vector<NamedFunction> listFunctions(const Module &module) {
  std::vector<NamedFunction> functions;
  for (const Function &function : module)
    if (!function.isDeclarationForLinker())
      functions.push_back({symbolOf(function), labelOf(function)});
  return functions;
}

Function *chooseFunction(Module &module, const std::optional<std::string> &name) {
  Function *largest = nullptr;
  unsigned most = 0;
  for (Function &function : module) {
    if (function.isDeclarationForLinker())
      continue;
    if (symbolOf(function) == name)
      return &function;
    if (unsigned size = function.getInstructionCount(); size > most)
      std::tie(largest, most) = std::pair(&function, size);
  }
  return largest;
}

} // namespace phasewalk
