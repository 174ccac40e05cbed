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

ExportedLine exportSequence(Program &program, ArrayRef<Step> steps, Hash expected,
                            bool tryShortForm) {
  auto isExpected = [&](Expected<LiveModule> replayed) {
    std::optional<LiveModule> module = expectedToStdOptional(std::move(replayed));
    return module && digestModule(**module).fingerprint == expected;
  };
  if (!all_of(steps, std::mem_fn(&Step::isKnownToOpt)))
    return {std::nullopt, isExpected(program.states().replayAfresh("", steps))};

  ExportedLine line;
  for (Analyses analyses : {Analyses::Shared, Analyses::Fresh}) {
    if (line.verified || (analyses == Analyses::Shared && !tryShortForm))
      continue;
    std::string pipeline = joinPipeline(steps, analyses);
    line = {pipeline, isExpected(program.states().replayAfresh(pipeline))};
  }
  return line;
}

std::string commandFor(ArrayRef<Step> steps, const ExportedLine &line, StringRef input) {
  // A leading dash would make the file an option.
  std::string file = (input.starts_with("-") ? "./" : "") + input.str();
  auto texts = map_range(steps, [](const Step &step) -> StringRef { return step; });
  return (line.pipeline ? "opt -passes=" + quoteForShell(*line.pipeline)
                        : "phasewalk emit --actions=" + quoteForShell(join(texts, ","))) +
         " " + quoteForShell(file) + " -o output.bc";
}

std::string compilerGymCommand(ArrayRef<Step> steps) {
  return "opt " + join(map_range(steps, [](const Step &step) { return "-" + step.text(); }), " ") +
         " input.bc -o output.bc";
}

} // namespace phasewalk
