#include "core/actions/sequence.h"

#include "core/actions/actions.h"
#include "core/program/optimizer.h"
#include "core/support/limits.h"
#include "core/support/names.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Allocator.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/StringSaver.h"

using namespace llvm;

namespace phasewalk {
namespace {

constexpr StringLiteral dropModuleAnalyses = "invalidate<all>";
constexpr StringLiteral dropFunctionAnalyses = "function(invalidate<all>)";

/// LLVM 19's names for the actions that kept their LLVM 10 name.
constexpr std::pair<StringLiteral, StringLiteral> renamedPasses[] = {
    {"flatten-cfg", "flattencfg"},   {"function-attrs", "functionattrs"},
    {"lower-atomic", "loweratomic"}, {"lower-invoke", "lowerinvoke"},
    {"lower-switch", "lowerswitch"}, {"rpo-function-attrs", "rpo-functionattrs"},
    {"sancov-module", "sancov"},
};

/// What editors, slides and web pages make of plain characters.
constexpr std::pair<StringLiteral, StringLiteral> typography[] = {
    {"\uFEFF", ""},   {"\u200B", ""},  {"\u00A0", " "}, {"\u2011", "-"}, {"\u2013", "-"},
    {"\u2014", "-"},  {"\u2212", "-"}, {"\u2018", "'"}, {"\u2019", "'"}, {"\u201C", "\""},
    {"\u201D", "\""}, {"\\\r\n", " "}, {"\\\n", " "},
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

/// Of a pasted `opt` command in either syntax, the part that names passes. Other text is unchanged.
std::string passesOfCommand(StringRef text) {
  static const Regex command(
      R"(^(\$ +)?([^ ,(<]*/)?opt(-[0-9]+|\.exe)?[[:space:]]|^--?(passes|p)[= ])"
      R"(|input\.bc +-o +output\.bc$)",
      Regex::IgnoreCase);
  if (!command.match(text))
    return text.str();
  static const Regex takesValue("^--?(o|mtriple|mcpu|mattr)$");
  static const Regex namesNoPass(
      "^--?(S|f|verify-each|disable-output|discard-value-names|stats|time-passes|"
      "enable-new-pm|print-.*|debug-.*|[^<(]*=.*)?$");

  BumpPtrAllocator allocator;
  StringSaver saver(allocator);
  SmallVector<const char *> words;
  cl::TokenizeGNUCommandLine(text, saver, words);

  std::string passes;
  for (size_t i = 0; i < words.size(); ++i) {
    StringRef word = StringRef(words[i]).trim();
    auto [option, value] = word.ltrim('-').split('=');
    if (word == "|" || word == "&&")
      break;
    if (!word.starts_with("-"))
      continue;
    if (option == "passes" || option == "p")
      passes += (word.contains('=') || i + 1 == words.size() ? value : words[++i]).str() + ",";
    else if (takesValue.match(word))
      ++i;
    else if (!namesNoPass.match(word))
      passes += word.str() + ",";
  }
  return passes;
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

Expected<Step> readStep(StringRef element) {
  if (const Action *action = actionSpelledAs(element))
    return action->name.str();

  static const Regex level("^-*(default<)?O([0-3sz])>?$", Regex::IgnoreCase);
  if (SmallVector<StringRef> parts; level.match(element, &parts))
    return "default<O" + parts[2].lower() + ">";

  element = withoutAdaptors(element.ltrim('-'));
  std::string problem = toString(checkPipeline(element));
  if (problem.empty())
    return element.str();
  if (std::string lower = element.lower(); !errorToBool(checkPipeline(lower)))
    return lower;
  if (element.find_first_of("(<") != StringRef::npos)
    return inputError("LLVM cannot read the step '" + element.take_front(80) + "': " + problem);
  auto names =
      map_to_vector(allActions(), [](const Action &action) -> StringRef { return action.name; });
  return unknownName("pass", element, names);
}

} // namespace

Expected<Sequence> parseSequence(StringRef text) {
  TRY_SET(auto elements, splitElements(passesOfCommand(StringRef(plainText(text)).trim())));
  llvm::erase_if(elements, [](StringRef element) {
    return element == dropModuleAnalyses || element == dropFunctionAnalyses;
  });
  if (elements.size() > limits::sequenceSteps)
    return inputError("A sequence may have " + Twine(limits::sequenceSteps) + " steps at most.");

  Sequence steps;
  for (StringRef element : elements) {
    TRY_SET(steps.emplace_back(), readStep(element));
  }
  return steps;
}

Expected<Sequence> parseActionSet(StringRef text) {
  bool withExtras = text.trim().equals_insensitive("all");
  if (!withExtras && !text.trim().equals_insensitive("compilergym"))
    return parseSequence(text);
  Sequence names;
  for (const Action &action : allActions())
    if (action.trait != Action::Learned && (withExtras || !action.isExtra()))
      names.push_back(action.name.str());
  return names;
}

StringRef pipelineOf(StringRef step) {
  const Action *action = findAction(step);
  return action ? StringRef(action->pipeline) : step;
}

std::optional<StringRef> localPipelineOf(StringRef step) {
  const Action *action = findAction(step);
  // Unrolling spares a loop that holds a function's only call, which takes other bodies to know.
  if (!action || action->pipeline.contains("unroll"))
    return std::nullopt;
  StringRef pipeline = action->pipeline;
  if (pipeline.consume_front("module("))
    pipeline = pipeline.drop_back();
  return pipeline.consume_front("function(") ? std::optional(pipeline.drop_back()) : std::nullopt;
}

std::string flagOf(StringRef step) { return (findAction(step) ? "-" : "") + step.str(); }

std::string joinPipeline(ArrayRef<Step> steps, Analyses analyses) {
  std::string separator = ",";
  if (analyses == Analyses::Fresh)
    separator = ("," + dropModuleAnalyses + "," + dropFunctionAnalyses + ",").str();
  std::string line =
      join(map_range(steps, [](const Step &step) { return atModuleLevel(pipelineOf(step)); }),
           separator);

  // A line that opens with a bare function pass would be read as a function pipeline throughout.
  bool opensAtModuleLevel =
      steps.size() < 2 || findAction(steps.front()) ||
      !errorToBool(checkPipeline(atModuleLevel(steps.front()) + ",no-op-module"));
  return opensAtModuleLevel ? line : (dropModuleAnalyses + "," + line).str();
}

} // namespace phasewalk
