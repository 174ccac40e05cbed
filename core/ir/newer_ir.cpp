#include "core/ir/newer_ir.h"

#include "core/support/limits.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

using namespace llvm;

namespace phasewalk {
namespace {

/// A rewrite looks no further than this, so that a long line takes linear time.
constexpr size_t longestType = 4096;

bool isWordCharacter(char c) {
  return isAlnum(c) || c == '_' || c == '.' || c == '%' || c == '@' || c == '!' || c == '#' ||
         c == '$' || c == '-';
}

/// Takes "(...)" from the front of `text`, if it closes on the same line, and returns its inside.
std::optional<StringRef> takeArguments(StringRef &text) {
  size_t depth = 0;
  for (StringRef rest = text; text.starts_with("(") && !rest.empty();) {
    StringRef token = nextIrToken(rest);
    if (token.contains('\n'))
      break;
    rest = rest.drop_front(token.size());
    depth += token == "(" ? 1 : 0;
    if (token == ")" && --depth == 0)
      return std::exchange(text, rest).drop_back(rest.size() + 1).drop_front();
  }
  return std::nullopt;
}

/// One occurrence of a keyword. A rewrite that replaces more than the keyword removes that text
/// from the front of `rest`.
struct Site {
  StringRef keyword;
  StringRef rest;
  /// The text since the last comma or opening bracket.
  StringRef element;
};

/// Returns the text that replaces the keyword, or nothing to keep it.
using Rewrite = std::optional<std::string> (*)(Site &);

std::optional<std::string> drop(Site &site) {
  takeArguments(site.rest);
  return "";
}

std::optional<std::string> captures(Site &site) {
  return takeArguments(site.rest).value_or("").trim() == "none" ? "nocapture" : "";
}

/// Rewrites `memory(...)`. An access to a location that LLVM 19 does not know, such as `errnomem`,
/// is added to the wider location that contains it.
std::optional<std::string> memory(Site &site) {
  static constexpr StringLiteral accesses[] = {"none", "read", "write", "readwrite"};
  StringMap<unsigned> accessTo;
  for (StringRef entry : split(takeArguments(site.rest).value_or(""), ',')) {
    auto [location, access] =
        entry.contains(':') ? entry.split(':') : std::pair(StringRef(), entry);
    accessTo[location.trim()] = std::min<unsigned>(find(accesses, access.trim()) - accesses, 3);
  }
  auto access = [&](StringRef location) {
    return accessTo.lookup(accessTo.contains(location) ? location : "");
  };
  if (!accessTo.contains("errnomem") && !accessTo.contains("target_mem0") &&
      !accessTo.contains("target_mem1"))
    return std::nullopt;
  return ("memory(" + accesses[access("") | access("errnomem")] +
          ", argmem: " + accesses[access("argmem")] + ", inaccessiblemem: " +
          accesses[access("inaccessiblemem") | access("target_mem0") | access("target_mem1")] + ")")
      .str();
}

/// `ptrtoint` gives the same number, and does not claim that the pointer stays private.
std::optional<std::string> ptrtoaddr(Site &) { return "ptrtoint"; }

/// Takes any fast-math flags from the front of `text`.
bool takeFastMathFlags(StringRef &text) {
  static constexpr StringLiteral flags[] = {"fast", "nnan",     "ninf", "nsz",
                                            "arcp", "contract", "afn",  "reassoc"};
  size_t taken = 0;
  for (; taken < std::size(flags); ++taken) {
    StringRef rest = text.ltrim(" \t");
    StringRef token = nextIrToken(rest);
    if (!is_contained(flags, token))
      break;
    text = rest.drop_front(token.size());
  }
  return taken > 0;
}

std::optional<std::string> withoutFlags(Site &site) {
  return takeFastMathFlags(site.rest) ? std::optional(site.keyword.str()) : std::nullopt;
}

bool startsWithStruct(StringRef text) { return text.ltrim(" \t").starts_with("{"); }

/// LLVM 19 allows no fast-math flags on a struct of floats, such as a complex number.
std::optional<std::string> withoutFlagsOnStruct(Site &site) {
  if (!takeFastMathFlags(site.rest))
    return std::nullopt;
  // The type follows a select's condition, or a call's convention and attributes.
  StringRef rest = site.rest.take_front(longestType);
  if (site.keyword == "select")
    rest = rest.split(',').second;
  bool isStruct = rest.take_front(rest.find_first_of("%@\n")).contains('{');
  return isStruct ? std::optional(site.keyword.str()) : std::nullopt;
}

std::optional<std::string> dropOnStruct(Site &site) {
  takeArguments(site.rest);
  return startsWithStruct(site.rest) || startsWithStruct(site.element) ? std::optional("")
                                                                       : std::nullopt;
}

/// Before LLVM 12, these attributes left their type to the pointer: `%struct.S* sret %result`.
std::optional<std::string> withPointee(Site &site) {
  if (site.rest.ltrim(" \t").starts_with("(") || site.element.size() > longestType ||
      !site.element.contains('*') || site.element.contains('\n'))
    return std::nullopt;
  return (site.keyword + "(" + site.element.rsplit('*').first.trim() + ")").str();
}

/// The differences between the lexers and attribute lists of LLVM 19 and 22. What cannot be
/// weakened, such as a new `atomicrmw` operation, is left to the parser to report with its line.
const StringMap<Rewrite> &rewrites() {
  static const StringMap<Rewrite> table = {
      // LLVM 20
      {"samesign", drop},
      {"noext", drop},
      {"coro_elide_safe", drop},
      {"nodivergencesource", drop},
      {"sanitize_realtime", drop},
      {"sanitize_realtime_blocking", drop},
      {"sanitize_type", drop},
      {"fpext", withoutFlags},
      {"fptrunc", withoutFlags},
      {"call", withoutFlagsOnStruct},
      {"phi", withoutFlagsOnStruct},
      {"select", withoutFlagsOnStruct},
      {"nofpclass", dropOnStruct},
      // LLVM 21
      {"captures", captures},
      {"dead_on_return", drop},
      {"memory", memory},
      // LLVM 22
      {"nocreateundeforpoison", drop},
      {"sanitize_alloc_token", drop},
      {"ptrtoaddr", ptrtoaddr},
      // LLVM 11 and older
      {"byval", withPointee},
      {"inalloca", withPointee},
      {"sret", withPointee},
  };
  return table;
}

/// Of "line: 3, atomGroup: 1, scope: !7", the fields whose names are in `kept`.
std::string keepFields(StringRef fields, StringRef kept) {
  std::vector<std::string> all(1);
  for (int depth = 0; !fields.empty();) {
    StringRef token = nextIrToken(fields);
    fields = fields.drop_front(token.size());
    depth += int{token == "(" || token == "{"} - int{token == ")" || token == "}"};
    if (token == "," && depth == 0)
      all.emplace_back();
    else
      all.back() += token;
  }
  erase_if(all, [&](StringRef field) {
    return !is_contained(split(kept, ' '), field.split(':').first.trim());
  });
  return join(all, ",");
}

/// Every release adds fields to debug information, which LLVM 19 would reject. So its nodes are
/// emptied before they are parsed, but for the few fields that make a line table, if that is kept.
std::optional<std::string> emptyDebugInfo(Site &site, bool keepsLines) {
  static constexpr std::array<StringLiteral, 3> lineTableNodes[] = {
      {"!DILocation", "line column scope inlinedAt", ""},
      {"!DIFile", "filename directory source", ""},
      {"!DILexicalBlock", "scope file line column", ""},
      {"!DILexicalBlockFile", "scope file discriminator", ""},
      {"!DISubprogram", "name file line scopeLine spFlags isDefinition unit",
       ", type: !DISubroutineType(types: !{})"},
      {"!DICompileUnit", "file", ", language: DW_LANG_C, emissionKind: LineTablesOnly"}};
  bool isRecord = site.keyword.starts_with("#dbg_");
  if (!(isRecord || site.keyword.starts_with("!DI")) || site.keyword == "!DIAssignID")
    return std::nullopt;
  std::optional<StringRef> fields = takeArguments(site.rest);
  if (!fields)
    return std::nullopt;
  for (auto [node, kept, added] : lineTableNodes)
    if (keepsLines && site.keyword == node)
      return (node + "(" + keepFields(*fields, kept) + added + ")").str();
  if (site.keyword == "!DILocation")
    return "!DILocation(scope: !{})";
  return isRecord ? "" : "!{}";
}

/// Follows the brackets and commas of a text.
class Outline {
public:
  void see(StringRef token, const char *end) {
    char c = token.front();
    if (c == '(' || c == '[' || c == '{' || c == '<') {
      elementStarts.push_back(end);
      size.nesting = std::max(size.nesting, elementStarts.size() - 1);
    } else if ((c == ')' || c == ']' || c == '}' || c == '>') && elementStarts.size() > 1) {
      elementStarts.pop_back();
    } else if (c == ',') {
      elementStarts.back() = end;
    } else if (c == '=' && followsLocal && elementStarts.size() > 1) {
      ++size.results;
    }
    if (!isSpace(c))
      followsLocal = c == '%';
  }

  StringRef elementBefore(const char *position) const {
    return elementStarts.size() > 1
               ? StringRef(elementStarts.back(), position - elementStarts.back())
               : "";
  }

  TextSize size;

private:
  std::vector<const char *> elementStarts = {nullptr};
  bool followsLocal = false;
};

} // namespace

StringRef nextIrToken(StringRef text) {
  auto through = [&](StringRef close, size_t from) {
    return text.take_front(std::min(text.find(close, from), text.size()) + close.size());
  };
  if (text.starts_with("\""))
    return through("\"", 1);
  if (text.starts_with("/*"))
    return through("*/", 2);
  if (text.starts_with(";"))
    return text.take_front(text.find_first_of("\r\n"));
  size_t length = find_if_not(text, isWordCharacter) - text.begin();
  return text.take_front(length == 0 || text.substr(length).starts_with(":") ? length + 1 : length);
}

std::string rewriteNewerIr(StringRef text, std::set<std::string> &changed, TextSize *size,
                           bool keepsLines) {
  // IR that still calls these intrinsics is older, and the parser needs their operands intact.
  bool emptiesDebugInfo = !text.contains("@llvm.dbg.");
  const StringMap<Rewrite> &table = rewrites();
  std::string rewritten;
  rewritten.reserve(text.size());
  const char *copied = text.begin();
  Outline outline;

  for (StringRef rest = text; !rest.empty() && outline.size.nesting <= limits::irNesting &&
                              outline.size.results <= limits::programInstructions;) {
    StringRef token = nextIrToken(rest);
    rest = rest.drop_front(token.size());
    Site site{token, rest, outline.elementBefore(token.begin())};
    std::optional<std::string> replacement;
    if (Rewrite rewrite = isLower(token.front()) ? table.lookup(token) : nullptr) {
      replacement = rewrite(site);
      if (replacement)
        changed.insert(token.str());
    } else if (token.starts_with("/*") && token.size() >= 4 && token.ends_with("*/")) {
      replacement = " " + std::string(token.count('\n'), '\n');
      changed.insert("/* comments */");
    } else if (emptiesDebugInfo) {
      replacement = emptyDebugInfo(site, keepsLines);
    }

    if (replacement) {
      rewritten.append(copied, token.begin()).append(*replacement);
      rest = site.rest;
      copied = rest.begin();
    }
    outline.see(token, rest.begin());
  }
  if (size)
    *size = outline.size;
  return rewritten.append(copied, text.end());
}

} // namespace phasewalk
