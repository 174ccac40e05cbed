#include "core/inspect/labels.h"

#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/Function.h"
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

} // namespace phasewalk
