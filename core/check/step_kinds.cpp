#include "core/check/step_kinds.h"

#include "core/module/options_in_force.h"
#include "core/passes/optimizer.h"
#include "core/passes/sequence.h"

#include "llvm/ADT/StringSet.h"

using namespace llvm;

namespace phasewalk::check {
namespace {

struct NamedPass {
  std::string name;
  /// It is nested in `function(...)`, so it sees one function at a time.
  bool isInFunction = false;
};

/// The passes that the text stands for, as LLVM itself spells them, without their parameters.
std::vector<NamedPass> passesIn(StringRef pipeline) {
  std::vector<NamedPass> passes;
  std::vector<std::string> adaptors;
  std::string name;
  int openBrackets = 0;
  for (char letter : expandPipeline(pipeline) + ",") {
    openBrackets += (letter == '<') - (letter == '>');
    if (openBrackets > 0 || letter == '>')
      continue;
    if (!StringRef("(),").contains(letter)) {
      name += letter;
      continue;
    }
    if (letter == '(')
      adaptors.push_back(name);
    else if (!name.empty())
      passes.push_back({name, is_contained(adaptors, "function")});
    if (letter == ')' && !adaptors.empty())
      adaptors.pop_back();
    name.clear();
  }
  return passes;
}

bool changesNoCode(StringRef pass) {
  return pass.starts_with("no-op-") || pass == "invalidate" || pass == "verify";
}

StringSet<> passesOfClang() {
  StringSet<> names;
  for (const NamedPass &pass :
       passesIn("clang<O0>,clang<O1>,clang<O2>,clang<O3>,clang<Os>,clang<Oz>"))
    names.insert(pass.name);
  return names;
}

bool addsPassToPipelines(StringRef setting, const StringSet<> &usual) {
  std::optional<OptionsInForce> options = expectedToStdOptional(OptionsInForce::of(setting));
  return options &&
         any_of(passesOfClang(), [&](const auto &pass) { return !usual.contains(pass.getKey()); });
}

struct StepKind {
  bool keepsEachFunction = false;
  bool isRunByClang = false;
};

StepKind kindOf(const Step &step) {
  static const StringSet<> runByClang = passesOfClang();
  static const StringSet<> keepFunctions = {"always-inline",       "canonicalize-aliases",
                                            "constmerge",          "elim-avail-extern",
                                            "forceattrs",          "function-attrs",
                                            "globaldce",           "hotcoldsplit",
                                            "inferattrs",          "inline",
                                            "iroutliner",          "loop-extract",
                                            "mergefunc",           "module-inline",
                                            "partial-inliner",     "strip-dead-prototypes",
                                            "strip-debug-declare", "rpo-function-attrs",
                                            "coro-early",          "coro-split",
                                            "coro-cleanup"};
  static StringMap<StepKind> known;

  auto [entry, isNew] = known.try_emplace(step);
  if (isNew) {
    std::vector<NamedPass> passes = passesIn(step.pipeline());
    // `require<globals-aa>` lets the function passes after it rely on the whole module.
    entry->second = {all_of(passes,
                            [](const NamedPass &pass) {
                              return pass.isInFunction || changesNoCode(pass.name) ||
                                     keepFunctions.contains(pass.name);
                            }),
                     all_of(passes, [](const NamedPass &pass) {
                       return changesNoCode(pass.name) || runByClang.contains(pass.name);
                     })};
    if (step.kind() == Step::Kind::Option)
      entry->second.isRunByClang = !addsPassToPipelines(step.setting(), runByClang);
    // A user's pass cannot ask which symbols are internal, so it has no right to rely on callers.
    if (step.kind() == Step::Kind::UserPass)
      entry->second = {.keepsEachFunction = true};
  }
  return entry->second;
}

} // namespace

bool keepsEachFunction(const Step &step) { return kindOf(step).keepsEachFunction; }
bool isRunByClang(const Step &step) { return kindOf(step).isRunByClang; }

} // namespace phasewalk::check
