#include "core/state/export.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace phasewalk {

std::string quoteForShell(StringRef word) {
  if (!word.empty() &&
      all_of(word, [](char c) { return isAlnum(c) || StringRef("._-/+").contains(c); }))
    return word.str();
  return "'" + join(split(word, '\''), "'\\''") + "'";
}

std::optional<std::string> ExportedLine::forOpt() const {
  return needsOwnPasses(pipeline) ? std::nullopt : std::optional(pipeline);
}

ExportedLine exportSequence(Program &program, ArrayRef<Step> steps, Hash expected,
                            bool tryShortForm) {
  ExportedLine line;
  for (Analyses analyses : {Analyses::Shared, Analyses::Fresh}) {
    if (line.verified || (analyses == Analyses::Shared && !tryShortForm))
      continue;
    line.pipeline = joinPipeline(steps, analyses);
    std::optional<LiveModule> replayed =
        expectedToStdOptional(program.states().replayAfresh(line.pipeline));
    line.verified = replayed && digestModule(**replayed).fingerprint == expected;
  }
  return line;
}

std::string optCommand(StringRef pipeline, StringRef input) {
  // A leading dash would make the file an option.
  std::string file = (input.starts_with("-") ? "./" : "") + input.str();
  if (needsOwnPasses(pipeline))
    return "phasewalk emit --actions=" + quoteForShell(pipeline) + " " + quoteForShell(file) +
           " -o output.bc";
  return "opt -passes=" + quoteForShell(pipeline) + " " + quoteForShell(file) + " -o output.bc";
}

std::string compilerGymCommand(ArrayRef<Step> steps) {
  return "opt " + join(map_range(steps, [](const Step &step) { return "-" + step.text(); }), " ") +
         " input.bc -o output.bc";
}

} // namespace phasewalk
