#include "core/passes/opt_command.h"

#include "core/passes/actions.h"
#include "core/support/error.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Allocator.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/StringSaver.h"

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
  // A prompt or a test's RUN line, a folder, and the name. An exported line that needs the learned
  // inliner names Phasewalk in place of opt.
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
  std::vector<std::string> flags;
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
      if (!command.flags.empty() && command.flags.back() == words[i - 1] && all_of(word, isDigit))
        return refuseOption(command.flags.back());
      (command.input.empty() ? command.input : command.strayWord) = word;
    } else if (name == "passes" || name == "p" || name == "actions") {
      while (value.ends_with(',') && i + 1 < words.size())
        value += words[++i];
      // As in opt, the last one counts.
      command.pipeline = value;
    } else if (name == "o") {
      command.output = value;
    } else if (!leavesCodeAlone(word)) {
      TRY(refuseIfOption(word));
      command.flags.push_back(word.str());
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
    return PastedPart{PastedPart::Pipeline, *command.pipeline};
  return PastedPart{PastedPart::Flags, join(command.flags, ",")};
}

} // namespace

Error refuseOption(StringRef word) {
  static const Regex choosesTarget("^(mtriple|march|mcpu|mattr|data-layout)$");
  StringRef cure = choosesTarget.match(nameOfOption(word))
                       ? "The target, processor and features are options of the program here: "
                         "choose them there, and take this out."
                       : "Take it out to run the passes without it.";
  return inputError("Phasewalk cannot follow opt's option " + word.take_front(longestQuoted) +
                    ", which may change the code. " + cure);
}

Error refuseIfOption(StringRef word) {
  // These belong to the opt tool itself, so LLVM's libraries do not register them.
  static const Regex ofTool("^(mtriple|march|mcpu|mattr|data-layout|aa-pipeline|load|"
                            "load-pass-plugin|disable-.+|enable-.+|passes-ep-.+)$");
  StringRef name = nameOfOption(word);
  bool hasValue = word.contains('=') && name.find_first_of("<(") == StringRef::npos;
  bool isOption = hasValue || ofTool.match(name);
  return word.starts_with("-") && isOption ? refuseOption(word) : Error::success();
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
