#include "core/passes/inlining_decision.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace phasewalk {

std::optional<InliningDecision> InliningDecision::read(StringRef text) {
  static const Regex form(
      "^(force|forbid)-inline<([^;]+)(;in=([^;]+)(;call=([1-9][0-9]{0,6}))?)?>$");
  SmallVector<StringRef> parts;
  if (!text.starts_with("for") || !form.match(text, &parts))
    return std::nullopt;
  InliningDecision decision{parts[1] == "force", parts[2].str(), parts[4].str()};
  parts[6].getAsInteger(10, decision.call);
  return decision;
}

std::string InliningDecision::text() const {
  return (inlines ? "force-inline<" : "forbid-inline<") + callee +
         (caller.empty() ? "" : ";in=" + caller) +
         (call == 0 ? "" : ";call=" + std::to_string(call)) + ">";
}

void InliningDecision::mark(Module &module) const {
  Function *called = module.getFunction(callee);
  // A body that the linker may replace must not be copied into its callers.
  if (!called || called->isDeclaration() || called->isInterposable() || called->hasOptNone())
    return;
  auto markAs = [this](auto &marked) {
    marked.removeFnAttr(inlines ? Attribute::NoInline : Attribute::AlwaysInline);
    marked.addFnAttr(inlines ? Attribute::AlwaysInline : Attribute::NoInline);
  };
  if (caller.empty())
    return markAs(*called);

  unsigned seen = 0;
  if (Function *calling = module.getFunction(caller))
    for (Instruction &instruction : instructions(*calling))
      if (auto *site = dyn_cast<CallBase>(&instruction);
          site && site->getCalledFunction() == called && (++seen == call || call == 0))
        markAs(*site);
}

} // namespace phasewalk
