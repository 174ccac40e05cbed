#include "core/passes/opt_command.h"

#include "core/codegen/targets.h"
#include "core/module/options_in_force.h"
#include "core/passes/legacy_passes.h"
#include "core/passes/optimizer.h"
#include "core/passes/searchable_options.h"
#include "core/support/llvm_release.h"
#include "core/support/names.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Allocator.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/StringSaver.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;

namespace phasewalk {
namespace {

constexpr size_t longestQuoted = 80;

/// Whether a line goes on with the command above it, as when a mail program has wrapped it.
bool continuesCommand(StringRef line) {
  constexpr size_t longestPath = 4096;
  StringRef word = line.take_front(longestPath).ltrim().take_until(isSpace);
  return word.starts_with("-") || word.starts_with("<") || word.ends_with(".ll") ||
         word.ends_with(".bc");
}

/// Splits at `&&`, `|`, `;` and the ends of lines as a shell does, and drops comments.
std::vector<std::string> splitCommands(StringRef text) {
  std::vector<std::string> commands(1);
  char quote = 0;
  // People leave the quotes off gvn<no-pre;load-pre>.
  bool isInParameters = false;
  for (size_t at = 0; at < text.size(); ++at) {
    char c = text[at];
    std::string &command = commands.back();
    bool startsWord = command.empty() || isSpace(command.back());
    if (quote) {
      quote = c == quote ? '\0' : quote;
      command += c;
    } else if (c == '#' && startsWord) {
      at = std::min(text.find('\n', at), text.size()) - 1;
    } else if (c == '|' || text.substr(at).starts_with("&&") || (c == ';' && !isInParameters) ||
               (c == '\n' && !StringRef(command).rtrim().ends_with(",") &&
                !continuesCommand(text.substr(at)))) {
      at += c == '&' ? 1 : 0;
      commands.emplace_back();
    } else if (!isSpace(c) || !startsWord) {
      quote = c == '\'' || c == '"' ? c : '\0';
      isInParameters = c == '<' ? !startsWord : isInParameters && c != '>' && !isSpace(c);
      command += isSpace(c) ? ' ' : c;
    }
  }
  return commands;
}

/// What follows the program's name, if the command is opt's or a part of one.
std::optional<StringRef> argumentsOfOpt(StringRef command) {
  // A prompt or a test's RUN line, a folder, and the name. An exported line with steps that
  // opt lacks names Phasewalk in place of opt.
  static const Regex program(R"(^(([^ ]*[$%>]|//|RUN:|time|[A-Z_]+=[^ ]*) )*)"
                             R"((("[^"]*|[^ ,(<"]*)[/\])?)"
                             R"((opt(-[0-9]+|\.exe)?"?|phasewalk emit)( |$))",
                             Regex::IgnoreCase);
  static const Regex fragment(R"(^(-[^ ]* )*--?(passes|p)[= ]|^-.* input\.bc -o output\.bc$)");
  if (SmallVector<StringRef> parts; program.match(command, &parts))
    return command.drop_front(parts.front().size());
  return fragment.match(command) ? std::optional(command) : std::nullopt;
}

/// The option's name without its dashes or value.
StringRef nameOfOption(StringRef word) { return word.ltrim('-').split('=').first; }

/// Options that only say what to print, check or write. Loading has stripped debug information.
bool leavesCodeAlone(StringRef word) {
  static const Regex harmless(
      "^--?((S|f|q|quiet|verify-.+|disable-(output|verify)|discard-value-names|stats(-json)?|"
      "time-(passes|trace).*|enable-new-pm|opaque-pointers|(filter-)?print-.+|filter-passes|"
      "debug|debug-(only|pass|pass-manager)|pass-remarks.*|preserve-(bc|ll)-uselistorder|"
      "strip-debug)(=.*)?|aa-pipeline=default)$");
  return harmless.match(word);
}

bool takesNextWord(StringRef word) {
  static const Regex takesValue(
      "^(--?(o|p|passes|actions|print-(before|after)|filter-(print-funcs|passes)|"
      "debug-(only|pass)|pass-remarks(-(missed|analysis|output|filter|format))?)|[0-9&]?>>?|<)$");
  return takesValue.match(word);
}

struct OptCommand {
  std::optional<std::string> pipeline;
  /// The pipeline is the value of Phasewalk's `--actions=`, so it is a list of steps.
  bool isList = false;
  std::vector<std::string> flags;
  std::vector<std::string> options;
  /// Empty for the standard streams.
  std::string input;
  std::string output;
  /// One that is neither an option nor the input.
  std::string strayWord;
};

Expected<OptCommand> readArguments(StringRef arguments) {
  BumpPtrAllocator allocator;
  StringSaver saver(allocator);
  SmallVector<const char *> words;
  cl::TokenizeGNUCommandLine(arguments, saver, words);

  static const Regex redirection("^([0-9&]?>>?|<)(.*)$");
  OptCommand command;
  for (size_t i = 0; i < words.size(); ++i) {
    StringRef word = StringRef(words[i]).trim();
    SmallVector<StringRef> redirected;
    bool redirects = redirection.match(word, &redirected);
    StringRef name = redirects ? redirected[1] : nameOfOption(word);
    std::string value = (redirects ? redirected[2] : word.split('=').second).str();
    if (takesNextWord(word) && i + 1 < words.size())
      value = words[++i];

    if (redirects) {
      if (name == "<" || name == ">")
        (name == "<" ? command.input : command.output) = value;
    } else if (word.empty() || word == "-") {
      continue;
    } else if (word.starts_with("@")) {
      return inputError("This opt command takes more arguments from " +
                        word.take_front(longestQuoted) + ". Put them in its place.");
    } else if (!word.starts_with("-")) {
      if (!command.options.empty() && command.options.back() == words[i - 1] &&
          all_of(word, isDigit))
        command.options.back() += ("=" + word).str();
      else
        (command.input.empty() ? command.input : command.strayWord) = word;
    } else if (name == "passes" || name == "p" || name == "actions") {
      while (value.ends_with(',') && i + 1 < words.size())
        value += words[++i];
      // As in opt, the last one counts.
      command.pipeline = value;
      command.isList = name == "actions";
    } else if (name == "o") {
      command.output = value;
    } else if (!leavesCodeAlone(word)) {
      (isOptionWord(word) ? command.options : command.flags).push_back(word.str());
    }
  }
  return command;
}

Expected<PastedPart> passesOf(const OptCommand &command) {
  if (command.pipeline && !command.flags.empty())
    return inputError("This opt command has " +
                      StringRef(command.flags.front()).take_front(longestQuoted) +
                      " beside -passes=, which Phasewalk cannot follow. If it names passes, put "
                      "them into -passes=. If not, take it out.");
  if (findAction(command.input))
    return inputError("opt would take '" + command.input +
                      "' for a file. Name passes as in -passes=sroa,gvn.");
  if (!command.strayWord.empty())
    return inputError("opt reads one file, but this command gives it '" +
                      StringRef(command.input).take_front(longestQuoted) + "' and '" +
                      StringRef(command.strayWord).take_front(longestQuoted) + "'.");
  if (command.pipeline)
    return PastedPart{command.isList ? PastedPart::Flags : PastedPart::Pipeline, *command.pipeline};
  return PastedPart{PastedPart::Flags, join(command.flags, ",")};
}

/// These belong to the opt tool itself, so LLVM's libraries do not register them.
bool isOptionOfTool(StringRef name) {
  static const Regex ofTool("^(mtriple|march|mcpu|mattr|data-layout|aa-pipeline|load|"
                            "load-pass-plugin|disable-.+|enable-.+|passes-ep-.+)$");
  return ofTool.match(name);
}

/// An instance has the options of one back end, and may be asked to read a step for another.
bool mayBeOfBackEnd(StringRef name) {
  return findSearchableOption(name) || any_of(allTargets(), [&](const TargetRow &row) {
           return name.contains(Triple::getArchTypePrefix(Triple(row.triple).getArch()).str() +
                                "-");
         });
}

} // namespace

bool isOptionWord(StringRef word) {
  StringRef name = nameOfOption(word);
  if (!word.starts_with("-") || name.find_first_of("<(") != StringRef::npos)
    return false;
  if (word.contains('=') || isOptionOfTool(name))
    return true;
  bool isPass = findAction(name) || findLegacyPass(name) || !errorToBool(checkPipeline(name));
  return !isPass && (isKnownOption(name) || findSearchableOption(name));
}

Expected<Step> readOption(StringRef word) {
  static const Regex choosesTarget("^(mtriple|march|mcpu|mattr|data-layout)$");
  StringRef name = nameOfOption(word);
  if (choosesTarget.match(name))
    return inputError("Phasewalk cannot follow opt's option " + word.take_front(longestQuoted) +
                      ". The target, processor and features are options of the program here: "
                      "choose them there, and take this out.");
  if (isKnownOption(name) || mayBeOfBackEnd(name)) {
    TRY(refuseUnfitOption(name));
    return Step::option(word.ltrim('-'));
  }
  if (word.starts_with("-"))
    return inputError("Phasewalk cannot follow opt's option " + word.take_front(longestQuoted) +
                      ", which " THIS_LLVM
                      "'s passes do not have. Take it out to run the passes without it.");
  return unknownName("option", name, to_vector(cl::getRegisteredOptions().keys()));
}

Expected<std::vector<PastedPart>> findOptCommands(StringRef text) {
  std::vector<PastedPart> parts;
  // Nearly every call is for one step's name.
  if (text.find_first_of(" \t\n=") == StringRef::npos)
    return parts;

  std::optional<OptCommand> previous;
  bool namesPasses = false;
  for (StringRef written : splitCommands(text)) {
    written = written.trim();
    std::optional<StringRef> arguments = argumentsOfOpt(written);
    if (!arguments) {
      if (!written.empty())
        parts.push_back({PastedPart::Other, written.str()});
      continue;
    }
    TRY_SET(OptCommand command, readArguments(*arguments));
    if (previous && !command.input.empty() && command.input == previous->input &&
        command.input != previous->output)
      return inputError("Two of these opt commands start from " +
                        StringRef(command.input).take_front(longestQuoted) +
                        ", so they are not one sequence. Give them one at a time.");
    if (previous && !previous->options.empty() && previous->options != command.options)
      return inputError(
          "Only one of these opt commands has " +
          StringRef(previous->options.front()).take_front(longestQuoted) +
          ", but here an option holds for all later steps. Give each the same options.");
    for (StringRef word : command.options) {
      TRY_SET(Step option, readOption(word));
      if (!previous || previous->options.empty())
        parts.push_back({PastedPart::Flags, option.text()});
    }
    TRY_SET(parts.emplace_back(), passesOf(command));
    // That is how CompilerGym writes an episode without steps.
    namesPasses |=
        command.pipeline || !command.flags.empty() || arguments->trim() == "input.bc -o output.bc";
    previous = std::move(command);
  }

  if (!previous)
    parts.clear();
  else if (!namesPasses)
    return inputError("This opt command names no passes. Add some, as in -passes=sroa,gvn or -O2.");
  return parts;
}

} // namespace phasewalk
