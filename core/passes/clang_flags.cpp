#include "core/passes/clang_flags.h"

#include "core/passes/searchable_options.h"

#include "llvm/ADT/StringSet.h"

using namespace llvm;

namespace phasewalk {

std::optional<std::vector<std::string>> clangFlagsOf(ArrayRef<Step> steps) {
  std::vector<std::string> flags;
  StringSet<> decided;
  bool hasRunPasses = false;
  for (const Step &step : steps) {
    const std::optional<InliningDecision> &decision = step.decision();
    if (step == "clang<Oz>" && !hasRunPasses) {
      hasRunPasses = true;
    } else if (step.kind() == Step::Kind::Option &&
               (!hasRunPasses || isBackEndSetting(step.setting()))) {
      flags.insert(flags.end(), {"-mllvm", "-" + step.setting().str()});
    } else if (decision && decision->caller.empty() && !hasRunPasses &&
               decided.insert(decision->callee).second) {
      flags.insert(flags.end(),
                   {"-mllvm", "-force-attribute=" + decision->callee +
                                  (decision->inlines ? ":alwaysinline" : ":noinline")});
    } else {
      return std::nullopt;
    }
  }
  return hasRunPasses ? std::optional(flags) : std::nullopt;
}

} // namespace phasewalk
