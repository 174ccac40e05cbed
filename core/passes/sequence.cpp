#include "core/passes/sequence.h"

#include "core/module/options_in_force.h"
#include "core/passes/actions.h"
#include "core/passes/legacy_passes.h"
#include "core/passes/opt_command.h"
#include "core/passes/optimizer.h"
#include "core/support/limits.h"
#include "core/support/llvm_release.h"
#include "core/support/names.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

#include <set>

using namespace llvm;

namespace phasewalk {
namespace {

constexpr StringLiteral dropModuleAnalyses = "invalidate<all>";
constexpr StringLiteral dropFunctionAnalyses = "function(invalidate<all>)";
/// It outlives `invalidate<all>`, and later passes would rely on it.
constexpr StringLiteral dropGlobalsAnalysis = "invalidate<globals-aa>";

/// LLVM 19's names for the actions that kept their LLVM 10 name.
constexpr std::pair<StringLiteral, StringLiteral> renamedPasses[] = {
    {"flatten-cfg", "flattencfg"},   {"function-attrs", "functionattrs"},
    {"lower-atomic", "loweratomic"}, {"lower-invoke", "lowerinvoke"},
    {"lower-switch", "lowerswitch"}, {"rpo-function-attrs", "rpo-functionattrs"},
    {"sancov-module", "sancov"},
};

/// What editors, slides and web pages make of plain characters, and what LLVM puts before a list.
constexpr std::pair<StringLiteral, StringLiteral> typography[] = {
    {"\uFEFF", ""},   {"\u200B", ""},  {"\u00A0", " "}, {"\u2011", "-"}, {"\u2013", "-"},
    {"\u2014", "-"},  {"\u2212", "-"}, {"\u2018", "'"}, {"\u2019", "'"}, {"\u201C", "\""},
    {"\u201D", "\""}, {"\r\n", "\n"},  {"\r", "\n"},    {"\\\n", " "},   {"Pass Arguments:", " "},
};

std::string plainText(StringRef text) {
  std::string plain = text.str();
  for (auto [typeset, typed] : typography)
    if (StringRef(plain).contains(typeset))
      plain = join(split(plain, typeset), typed);
  return plain;
}

/// Splits on commas, semicolons, quotes and white space outside () and <>. White space inside them
/// is dropped, since LLVM takes none. `#` starts a comment.
Expected<std::vector<std::string>> splitElements(StringRef text) {
  std::vector<std::string> elements(1);
  std::string closers;
  for (size_t at = 0; at < text.size(); ++at) {
    char c = text[at];
    if (c == '#') {
      at = std::min(text.find('\n', at), text.size()) - 1;
    } else if (closers.empty() && (isSpace(c) || StringRef(",;'\"[]").contains(c))) {
      if (!elements.back().empty())
        elements.emplace_back();
    } else if (!isSpace(c)) {
      elements.back() += c;
      if (c == '(' || c == '<') {
        closers += c == '(' ? ')' : '>';
      } else if (c == ')' || c == '>') {
        if (!closers.ends_with(c))
          return inputError("Unmatched '" + Twine(c) + "' in '" +
                            StringRef(elements.back()).take_back(80) + "'.");
        closers.pop_back();
      }
      if (closers.size() > limits::stepNesting)
        return inputError("A step may nest " + Twine(limits::stepNesting) +
                          " brackets deep at most.");
    }
  }
  if (!closers.empty())
    return inputError("Missing '" + Twine(closers.back()) + "' in '" +
                      StringRef(elements.back()).take_front(80) + "'.");
  if (elements.back().empty())
    elements.pop_back();
  return elements;
}

const Action *actionSpelledAs(StringRef element) {
  std::string name = element.ltrim('-').lower();
  for (auto [llvm19, llvm10] : renamedPasses)
    if (name == llvm19)
      name = llvm10;
  for (const Action &action : allActions())
    if (action.name == name || action.pipeline == element)
      return &action;
  return nullptr;
}

/// Elements that LLVM takes alone but not within a module pipeline, by how they begin, and the
/// adaptors that they need there. module() does nothing but mark the adaptors as ours.
constexpr std::pair<StringLiteral, StringLiteral> adaptors[] = {
    {"loop(", "module(function("},
    {"loop-mssa(", "module(function("},
    {"licm", "module(module(function(loop-mssa("},
    {"lnicm", "module(module(function(loop-mssa("},
};

std::string atModuleLevel(StringRef element) {
  for (auto [beginning, opening] : adaptors)
    if (element.starts_with(beginning))
      return (opening + element + std::string(opening.count('('), ')')).str();
  return element.str();
}

/// The inverse of atModuleLevel.
StringRef withoutAdaptors(StringRef element) {
  for (auto [beginning, opening] : adaptors) {
    if (!element.starts_with((opening + beginning).str()))
      continue;
    StringRef inner = element.drop_front(opening.size()).drop_back(opening.count('('));
    if (auto parts = expectedToOptional(splitElements(inner)); parts && parts->size() == 1)
      return inner;
  }
  return element;
}

Expected<Step> readStep(StringRef element);

Expected<Step> readOnlyStep(const Step &written) {
  Sequence inner;
  for (const Step &each : written.innerSteps()) {
    TRY_SET(Step step, readStep(each));
    if (step.scope() != Step::Scope::Function)
      return inputError("only<> takes passes that work on one function, and " + step.text() +
                        " is not one.");
    inner.push_back(step);
  }
  return Step::only(written.function(), inner);
}

/// The steps that Phasewalk adds to LLVM's syntax. Their keywords may be in any letter case.
Expected<std::optional<Step>> readOwnStep(StringRef element) {
  static constexpr std::pair<StringLiteral, StringLiteral> examples[] = {
      {"option", "option<inline-threshold=25>"},
      {"only", "only<main>(sroa,gvn)"},
      {"pass", "pass<NAME>, for the program's file NAME.pass.js"},
      {"force-inline", "force-inline<CALLEE> or force-inline<CALLEE;in=CALLER;call=1>"},
      {"forbid-inline", "forbid-inline<CALLEE> or forbid-inline<CALLEE;in=CALLER;call=1>"}};
  std::string keyword = element.take_until([](char c) { return c == '<' || c == '('; }).lower();
  const auto *example = find_if(examples, [&](const auto &row) { return row.first == keyword; });
  if (example == std::end(examples))
    return std::nullopt;
  Step step = keyword + element.drop_front(keyword.size()).str();
  if (step.kind() == Step::Kind::Pipeline || element.contains("<>") || element.ends_with("()"))
    return inputError("'" + element.take_front(80) + "' should look like " + example->second + ".");
  if (step.kind() == Step::Kind::Option)
    return readOption(step.setting());
  return step.kind() == Step::Kind::Only ? readOnlyStep(step) : step;
}

Expected<Step> readStep(StringRef element) {
  if (const Action *action = actionSpelledAs(element))
    return action->name.str();

  static const Regex level("^-*(default<|clang<)?O([0-3sz])>?$", Regex::IgnoreCase);
  if (SmallVector<StringRef> parts; level.match(element, &parts))
    return (parts[1].empty() ? "default<" : parts[1].lower()) + "O" + parts[2].lower() + ">";

  TRY_SET(std::optional<Step> own, readOwnStep(element.ltrim('-')));
  if (own)
    return *own;
  if (isOptionWord(element))
    return readOption(element);
  element = withoutAdaptors(element.ltrim('-'));
  std::string problem = toString(checkPipeline(element));
  if (problem.empty())
    return element.str();
  if (std::string lower = element.lower(); !errorToBool(checkPipeline(lower)))
    return lower;
  if (element.find_first_of("(<") != StringRef::npos)
    return inputError("LLVM cannot read the step '" + element.take_front(80) + "': " + problem);
  if (isKnownOption(element))
    return inputError(element + " is an option, and not a pass. Write option<" + element + ">.");
  auto names =
      map_to_vector(allActions(), [](const Action &action) -> StringRef { return action.name; });
  return unknownName("pass", element, names);
}

/// Every step starts with fresh analyses, so these elements of an exported line are no steps.
bool onlyDropsAnalyses(StringRef element) {
  return is_contained({dropModuleAnalyses, dropFunctionAnalyses, dropGlobalsAnalysis}, element);
}

/// An element of `-passes=`, where a name means LLVM's pass even if an action has taken it.
Expected<Step> readOptElement(StringRef element) {
  // The actions instcombine and licm have parameters too, but give the code that LLVM's passes do.
  return element == "ipsccp" ? Step("module(ipsccp)") : readStep(element);
}

/// `opt` runs a whole pipeline at the level of its first pass.
struct Nesting {
  StringLiteral opening;
  /// What the passes then take turns on, if they give quite different code when run one by one.
  StringLiteral unit;
};

Nesting nestingUnder(StringRef first) {
  auto canPrecede = [&](StringRef pass) {
    return !errorToBool(checkPipeline((first + "," + pass).str()));
  };
  if (canPrecede("no-op-module"))
    return {"module(", ""};
  if (canPrecede("no-op-cgscc"))
    return {"cgscc(", "function, from the bottom of the call graph up"};
  if (canPrecede("no-op-function"))
    return {"function(", ""};
  if (first.starts_with("licm") || first.starts_with("lnicm"))
    return {"function(loop-mssa(", "loop"};
  return {"function(loop(", "loop"};
}

/// Gathers the steps of a text's parts, and what is to be said of them.
class SequenceReader {
public:
  /// Steps as people type them, and the flags of `opt -a -b`.
  Error addList(StringRef text) {
    TRY_SET(auto elements, splitElements(text));
    llvm::erase_if(elements, onlyDropsAnalyses);
    // Clang puts it before each option that it hands to LLVM.
    llvm::erase(elements, "-mllvm");
    TRY(checkLength(elements.size()));
    for (StringRef element : elements) {
      std::string name = element.ltrim('-').lower();
      std::optional<LegacyPass> legacy = findAction(name) ? std::nullopt : findLegacyPass(name);
      if (legacy && legacy->fate != LegacyPass::Renamed) {
        (legacy->fate == LegacyPass::Needless ? needless : removed).insert(name);
        continue;
      }
      if (legacy)
        renamed.insert(name + " as " + legacy->successor.str());
      TRY_SET(Step step, readStep(legacy ? legacy->successor : element));
      add(step);
    }
    return Error::success();
  }

  /// The value of `-passes=`.
  Error addPipeline(StringRef text) {
    TRY_SET(auto elements, splitElements(text));
    if (elements.empty())
      return Error::success();
    std::string pipeline = join(elements, ",");
    if (std::string problem = toString(checkPipeline(pipeline)); !problem.empty()) {
      read.notes.push_back(THIS_LLVM "'s opt would refuse this pipeline (" +
                           problem.substr(0, 200) + "), so it was read as a list of steps.");
      return addList(text);
    }

    auto [opening, unit] = nestingUnder(elements.front());
    Step whole;
    if (elements.size() == 1) {
      TRY_SET(whole, readOptElement(pipeline));
    } else {
      TRY_SET(whole, readStep((opening + pipeline + std::string(opening.count('('), ')')).str()));
    }
    if (!unit.empty() && elements.size() > 1) {
      read.notes.push_back("opt nests these passes under the first, " + elements.front() +
                           ", and runs them all on each " + unit.str() +
                           ". So they are one step. List them without opt to run them one by one.");
      add(whole);
      return Error::success();
    }

    llvm::erase_if(elements, onlyDropsAnalyses);
    TRY(checkLength(elements.size()));
    for (StringRef element : elements) {
      TRY_SET(read.steps.emplace_back(), readOptElement(element));
    }
    if (!elements.empty())
      read.unsplit.push_back(whole);
    return Error::success();
  }

  /// What stands beside an `opt` command is more steps, or another tool's command.
  Error addOther(StringRef text) {
    StringRef word = text.take_until([](char c) { return isSpace(c) || c == ','; });
    bool namesFiles = text.find_first_of("./") != StringRef::npos && !actionSpelledAs(word);
    static const Regex tool(
        "^(clang([^<]|$)|ll[ci]$|llvm-|FileCheck|cat$|less$|head$|wc$|grep$|cd$|tee$)");
    if (!namesFiles && !tool.match(word))
      return addList(text);
    otherTools.insert(word.take_front(80).str());
    return Error::success();
  }

  Expected<ReadSequence> finish() {
    if (read.steps.empty() && !(needless.empty() && removed.empty()))
      return inputError("'" + *(removed.empty() ? needless : removed).begin() + "' " +
                        (removed.empty() ? "is an analysis, which changes no code"
                                         : "is a pass that " THIS_LLVM " no longer has") +
                        ", and there is no other step.");
    noteNames("Left out the commands that are not opt's", otherTools);
    noteNames("Skipped the analyses, which passes now ask for themselves", needless);
    noteNames("Dropped the passes that " THIS_LLVM " no longer has", removed);
    noteNames("Read older names as today's", renamed);
    return std::move(read);
  }

private:
  void add(const Step &step) {
    read.steps.push_back(step);
    read.unsplit.push_back(step);
  }

  Error checkLength(size_t added) const {
    if (read.steps.size() + added > limits::sequenceSteps)
      return inputError("A sequence may have " + Twine(limits::sequenceSteps) + " steps at most.");
    return Error::success();
  }

  void noteNames(StringRef opening, const std::set<std::string> &names) {
    if (!names.empty())
      read.notes.push_back(opening.str() + ": " + join(names, ", ") + ".");
  }

  ReadSequence read;
  std::set<std::string> otherTools, needless, removed, renamed;
};

} // namespace

Expected<ReadSequence> readSequence(StringRef text) {
  std::string plain = plainText(text);
  TRY_SET(std::vector<PastedPart> parts, findOptCommands(plain));
  if (parts.empty())
    parts.push_back({PastedPart::Flags, std::move(plain)});

  SequenceReader reader;
  for (const auto &[kind, part] : parts)
    TRY(kind == PastedPart::Pipeline ? reader.addPipeline(part)
        : kind == PastedPart::Flags  ? reader.addList(part)
                                     : reader.addOther(part));
  return reader.finish();
}

Expected<Sequence> parseSequence(StringRef text) {
  TRY_SET(ReadSequence read, readSequence(text));
  return std::move(read.steps);
}

NamedSet namedSetIn(StringRef text) {
  if (text.trim().equals_insensitive("all"))
    return NamedSet::All;
  return text.trim().equals_insensitive("compilergym") ? NamedSet::CompilerGym : NamedSet::None;
}

Expected<Sequence> parseActionSet(StringRef text) {
  NamedSet set = namedSetIn(text);
  if (set == NamedSet::None)
    return parseSequence(text);
  Sequence steps;
  for (const Action &action : allActions())
    if (!action.has(Action::Learned) && (set == NamedSet::All || !action.isExtra()))
      steps.emplace_back(action.name);
  return steps;
}

std::string joinPipeline(ArrayRef<Step> steps, Analyses analyses) {
  std::vector<std::string> elements;
  for (const Step &step : steps) {
    elements.push_back(atModuleLevel(step.pipeline()));
    if (analyses == Analyses::Shared || &step == &steps.back())
      continue;
    if (!step.isLocal())
      elements.emplace_back(dropGlobalsAnalysis);
    elements.emplace_back(dropModuleAnalyses);
    elements.emplace_back(dropFunctionAnalyses);
  }
  std::string line = join(elements, ",");

  // A line that opens with a bare function pass would be read as a function pipeline throughout.
  bool opensAtModuleLevel =
      steps.size() < 2 || steps.front().action() ||
      !errorToBool(checkPipeline(atModuleLevel(steps.front()) + ",no-op-module"));
  return opensAtModuleLevel ? line : (dropModuleAnalyses + "," + line).str();
}

} // namespace phasewalk
