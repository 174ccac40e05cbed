#include "core/module/entry_point.h"

#include "llvm/IR/Module.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;

namespace phasewalk {
namespace {

/// Clang gives `main` one of these names, by whether it takes arguments. The C library calls them.
constexpr StringLiteral entryWithout = "__main_void";
constexpr StringLiteral entryWithArguments = "__main_argc_argv";

bool defines(const Module &module, StringRef name) {
  const GlobalValue *global = module.getNamedValue(name);
  return global && !global->isDeclaration() && !global->hasLocalLinkage();
}

bool hasEntry(const Module &module) {
  return defines(module, entryWithout) || defines(module, entryWithArguments);
}

} // namespace

const Function *findMain(const Module &module) {
  for (StringRef name : {entryWithout, entryWithArguments, StringLiteral("main")})
    if (defines(module, name))
      return dyn_cast_or_null<Function>(module.getNamedValue(name)->getAliaseeObject());
  return nullptr;
}

void addEntryPoint(Module &module) {
  Function *main = module.getFunction("main");
  if (main && defines(module, "main") && !hasEntry(module))
    GlobalAlias::create(main->arg_empty() ? entryWithout : entryWithArguments, main);
}

std::optional<std::string> whyNotRunnable(const Module &module) {
  const std::string &triple = module.getTargetTriple();
  if (Triple(triple).getArch() != Triple::wasm32)
    return "Only wasm32 programs run here, and this one " +
           (triple.empty() ? "names no target." : "is for " + triple + ".");
  if (!findMain(module))
    return "The program has no main function, or does not export it.";
  return std::nullopt;
}

} // namespace phasewalk
