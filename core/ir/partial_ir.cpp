#include "core/ir/partial_ir.h"

#include "core/ir/newer_ir.h"
#include "core/llvm_compat/hidden_options.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/DerivedTypes.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/SourceMgr.h"

using namespace llvm;

namespace phasewalk {
namespace {

constexpr StringLiteral dumpHeading = "*** IR Dump ";
constexpr StringLiteral howToGetAll =
    "For the whole module, add -print-module-scope to -print-after, or turn off Compiler "
    "Explorer's filters.";

/// Takes the next token, with a quoted name and its sigil as one.
StringRef takeToken(StringRef &rest) {
  size_t length = nextIrToken(rest).size();
  if (rest.starts_with("@\"") || rest.starts_with("%\""))
    length += nextIrToken(rest.drop_front()).size();
  return std::exchange(rest, rest.drop_front(length)).take_front(length);
}

bool isNumbered(StringRef token) { return token.size() > 1 && isDigit(token[1]); }

/// Overwrites `text` with spaces from `start` to the end of that line.
void blankLine(std::string &text, const char *start) {
  for (size_t at = start - text.data(); at < text.size() && text[at] != '\n'; ++at)
    text[at] = ' ';
}

/// The symbols, metadata and attribute groups of a text. Its names point into that text.
struct Names {
  SetVector<StringRef> used;
  DenseSet<StringRef> defined;
  /// For each piece of metadata, the definitions of those that refer to it.
  DenseMap<StringRef, SmallVector<StringRef, 1>> referrers;
  std::vector<StringRef> bareHeadings;
};

Names collectNames(StringRef text) {
  Names names;
  bool awaitsFunctionName = false;
  StringRef metadataBeingDefined;
  for (StringRef rest = text; !rest.empty();) {
    StringRef token = takeToken(rest);
    char sigil = token.front();
    if (sigil == '\n') {
      metadataBeingDefined = {};
    } else if (token == "define" || token == "declare") {
      awaitsFunctionName = true;
    } else if (sigil == '*' && rest.starts_with(dumpHeading.drop_front())) {
      // Before LLVM 13 the heading was not printed as a comment.
      names.bareHeadings.push_back(token);
      rest = rest.substr(rest.find('\n'));
    } else if (sigil == '@' || sigil == '!' || sigil == '#') {
      if (rest.ltrim(" \t").starts_with("=") ||
          (sigil == '@' && std::exchange(awaitsFunctionName, false))) {
        names.defined.insert(token);
        metadataBeingDefined = sigil == '!' ? token : "";
      } else if (sigil == '@' ? !token.starts_with("@llvm.") : isNumbered(token)) {
        names.used.insert(token);
        if (sigil == '!' && !metadataBeingDefined.empty())
          names.referrers[token].push_back(metadataBeingDefined);
      }
    }
  }
  return names;
}

/// A struct type that the line uses and the text never defines. The parser has made it opaque.
StringRef missingTypeIn(StringRef line, StringRef text, LLVMContext &context) {
  for (StringRef rest = line; !rest.empty();) {
    StringRef token = takeToken(rest);
    StructType *type = token.starts_with("%")
                           ? StructType::getTypeByName(context, token.drop_front().trim('"'))
                           : nullptr;
    if (type && type->isOpaque() && !text.contains((token + " = type").str()))
      return token;
  }
  return "";
}

} // namespace

Gaps findGaps(std::string &text) {
  Names names = collectNames(text);
  Gaps gaps{.isDump = StringRef(text).contains(dumpHeading)};
  SetVector<StringRef> lostMetadata;
  for (StringRef name : names.used) {
    if (names.defined.contains(name))
      continue;
    if (name.starts_with("@"))
      gaps.symbols.push_back(name.str());
    else if (name.starts_with("#"))
      gaps.lacksAttributes = true;
    else
      lostMetadata.insert(name);
  }
  gaps.lacksMetadata = !lostMetadata.empty();

  std::vector<StringRef> blanked = std::move(names.bareHeadings);
  for (size_t next = 0; next < lostMetadata.size(); ++next)
    for (StringRef referrer : names.referrers.lookup(lostMetadata[next]))
      if (lostMetadata.insert(referrer))
        blanked.push_back(referrer);
  for (StringRef start : blanked)
    blankLine(text, start.begin());
  return gaps;
}

GapTolerance::GapTolerance(const Gaps &gaps) { compat::allowIncompleteIr(gaps.isExcerpt()); }
GapTolerance::~GapTolerance() { compat::allowIncompleteIr(false); }

std::string describeGaps(const Gaps &gaps, StringRef fileName, bool hasTriple) {
  constexpr size_t mostListed = 5;
  std::vector<std::string> missing;
  if (gaps.lacksMetadata)
    missing.emplace_back("metadata");
  if (gaps.lacksAttributes)
    missing.emplace_back("attribute groups");
  if (!gaps.symbols.empty())
    missing.push_back("the declarations of " +
                      join(ArrayRef(gaps.symbols).take_front(mostListed), ", ") +
                      (gaps.symbols.size() > mostListed ? " and others" : ""));
  if (missing.empty())
    return "";
  if (!hasTriple)
    missing.emplace_back("a target");
  return (fileName + " is a part of a module, and was loaded without what it lacks: " +
          join(missing, "; ") + ". Passes may treat it differently for that. " + howToGetAll)
      .str();
}

std::string explainParseError(const SMDiagnostic &problem, StringRef text, const Gaps &gaps,
                              LLVMContext &context) {
  constexpr size_t longestLine = 4096;
  StringRef line = problem.getLineContents().take_front(longestLine);
  // Such as @square(int)(i32 %n), @std::cout, @vtable for Shape and $square(int) = comdat any.
  static const Regex demangled(
      R"(@[^"=%;]*(::|\)( const)?\()|@(vtable|typeinfo|guard variable)[a-z ]* for |)"
      R"(^\$[^"]*[(:<].* = comdat)");
  if (demangled.match(line))
    return "The names in this IR have been demangled, so it is no longer valid. In Compiler "
           "Explorer, turn off \"Demangle identifiers\" and copy it again. Elsewhere, leave out "
           "c++filt.";
  if (StringRef type = missingTypeIn(line, text, context); !type.empty())
    return ("The type " + type + " is not defined here, so this is only a part of a module. " +
            howToGetAll)
        .str();
  if (text.count(dumpHeading) > 1 && problem.getMessage().contains("redefinition"))
    return "This holds the dumps after several passes. Keep one of them.";
  if (gaps.isDump || (gaps.isExcerpt() && problem.getMessage().starts_with("use of undefined")))
    return ("This may be only a part of a module. " + howToGetAll).str();
  return "";
}

} // namespace phasewalk
