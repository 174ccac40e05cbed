#include "core/observations/inst2vec/inst2vec_statements.h"

#include "core/module/live_module.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/DerivedTypes.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/TypeFinder.h"
#include "llvm/Support/MathExtras.h"

#include <limits>

using namespace llvm;

namespace phasewalk::inst2vec {
namespace {

constexpr char typeMark = '\0';

/// As in CompilerGym, these drop a line wherever they stand in it, even inside a name.
constexpr std::string_view droppedPhrases[] = {
    "source_filename", "target triple", "target datalayout", "attributes",
    "module asm ",     "declare",       "call void asm"};

bool hasDroppedPhrase(std::string_view line) {
  return any_of(droppedPhrases,
                [&](std::string_view phrase) { return line.find(phrase) != line.npos; });
}

bool isInWord(char c) {
  return isAlnum(c) || c == '%' || c == '@' || c == '.' || c == '_' || c == '-' || c == '+' ||
         c == '$';
}

bool isNumber(StringRef token) {
  token.consume_front("-");
  return !token.empty() && isDigit(token.front());
}

bool isFloat(StringRef token) {
  return isNumber(token) && (token.starts_with("0x") || token.contains('.'));
}

bool isIntegerType(StringRef token) {
  return token.consume_front("i") && !token.empty() && all_of(token, isDigit);
}

/// The opcode that follows "%1 = ", or an empty string if the line defines no value.
StringRef opcodeOfValue(StringRef line) {
  return takeToken(line).starts_with("%") && line.consume_front(" = ") ? takeToken(line) : "";
}

/// Skips to the comma or parenthesis that ends a call's argument.
void skipArgument(StringRef &text) {
  for (int depth = 0; !text.empty(); takeToken(text)) {
    char next = text.front();
    if (depth == 0 && (next == ',' || next == ')'))
      return;
    depth += StringRef("({[<").contains(next) - StringRef(")}]>").contains(next);
  }
}

/// Takes a pattern's text up to the next struct type, and that type's name if there is one.
std::pair<StringRef, StringRef> takePiece(StringRef &pattern) {
  auto [plain, rest] = pattern.split(typeMark);
  auto [name, after] = rest.split(typeMark);
  pattern = after;
  return {plain, name};
}

} // namespace

std::string printWithNamedTypes(const Module &module) {
  TypeFinder finder;
  finder.run(module, /*onlyNamed=*/false);
  std::vector<StructType *> unnamed(finder.begin(), finder.end());
  erase_if(unnamed, [](StructType *type) { return type->isLiteral() || type->hasName(); });
  for (auto [index, type] : enumerate(unnamed))
    type->setName("inst2vec.unnamed." + std::to_string(index));
  std::string text = printModule(module);
  for (StructType *type : unnamed)
    type->setName("");
  return text;
}

StringRef takeToken(StringRef &text) {
  size_t end = 0;
  while (end < text.size() && isInWord(text[end]))
    ++end;
  // A quote inside a string is printed as \22, so the next one ends it.
  if (end < text.size() && text[end] == '"')
    end = std::min(text.find('"', end + 1), text.size() - 1) + 1;
  StringRef token = text.take_front(std::max<size_t>(end, 1));
  text = text.drop_front(token.size());
  return token;
}

Statements::Statements(StringRef ir) {
  SmallVector<StringRef, 0> lines;
  ir.split(lines, '\n', -1, /*KeepEmpty=*/false);
  readTypes(lines);

  std::string pattern;
  for (StringRef line : lines) {
    if (isDropped(line))
      continue;
    pattern.clear();
    writePattern(line.trim(' '), pattern);
    if (pattern.empty())
      continue;
    auto [entry, isNew] = formOfPattern.try_emplace(pattern, forms.size());
    if (isNew)
      forms.push_back(entry->first());
    statements.push_back({line, entry->second});
  }
}

void Statements::readTypes(ArrayRef<StringRef> lines) {
  // A definition may name a later one, so all the names come first.
  std::vector<std::pair<NamedType *, StringRef>> definitions;
  for (StringRef line : lines) {
    if (line.front() != '%')
      continue;
    StringRef name = takeToken(line);
    if (line.consume_front(" = type "))
      definitions.emplace_back(&types[name], line);
  }
  for (auto [type, body] : definitions)
    writePattern(body, type->pattern);
}

bool Statements::isDropped(StringRef line) const {
  // Instructions are indented, so a % in the first column starts a type's definition.
  StringRef rest = line.ltrim(' ');
  if (rest.empty() || line.front() == '%' || StringRef(";!${}[]").contains(rest.front()))
    return true;
  if (line.front() != '@' && !hasDroppedPhrase(line))
    return false;

  // CompilerGym has replaced the names of struct types before it looks for these phrases, so a
  // phrase inside such a name does not count.
  std::string withoutTypes;
  while (!rest.empty()) {
    StringRef token = takeToken(rest);
    if (token == "alias")
      return true;
    if (!types.contains(token))
      withoutTypes += token;
  }
  return hasDroppedPhrase(withoutTypes);
}

void Statements::writePattern(StringRef line, std::string &pattern) const {
  StringRef opcode = opcodeOfValue(line);
  bool hidesIntegerTypes = opcode == "extractelement" || opcode == "insertelement";
  bool keepsIntegers = hidesIntegerTypes || opcode == "extractvalue" || opcode == "insertvalue";

  StringRef local = "<%ID>";
  if (StringRef rest = line; takeToken(rest), rest.consume_front(":")) {
    local = "<LABEL>";
    pattern += "<LABEL>: ";
    line = rest.ltrim(' ');
  }

  auto isAfter = [&](StringRef text) { return StringRef(pattern).ends_with(text); };
  while (!line.empty() && line.front() != '!' && line.front() != '#') {
    StringRef token = takeToken(line);
    if (token.front() == '%') {
      if (types.contains(token))
        pattern.append(1, typeMark).append(token).append(1, typeMark);
      else
        pattern += local;
    } else if (token.front() == '@') {
      pattern += "<@ID>";
    } else if (isFloat(token)) {
      pattern += "<FLOAT>";
    } else if (isNumber(token)) {
      bool stays = keepsIntegers || !isAfter(" ") || isAfter("align ") || isAfter("[ ");
      pattern += stays ? token : "<INT>";
    } else if (token.starts_with("c\"")) {
      pattern += "<STRING>";
    } else if (hidesIntegerTypes && isIntegerType(token) && line.starts_with(" ")) {
      pattern += "<TYP>";
    } else if (token == "metadata" && line.starts_with(" ")) {
      skipArgument(line);
      if (!line.consume_front(", ") && isAfter(", "))
        pattern.resize(pattern.size() - 2);
    } else {
      pattern += token;
    }
  }
  pattern.resize(StringRef(pattern).rtrim(", ").size());
}

uint64_t Statements::lengthOf(StringRef pattern) {
  uint64_t total = 0;
  while (!pattern.empty()) {
    auto [plain, name] = takePiece(pattern);
    total = SaturatingAdd<uint64_t>(total, plain.size());
    if (name.empty())
      continue;
    NamedType &type = types[name];
    if (!type.length) {
      // LLVM 19 lets a struct hold itself, and then its text has no end.
      type.length = std::numeric_limits<uint64_t>::max();
      type.length = lengthOf(type.pattern);
    }
    total = SaturatingAdd(total, *type.length);
  }
  return total;
}

void Statements::expand(StringRef pattern, std::string &text) const {
  while (!pattern.empty()) {
    auto [plain, name] = takePiece(pattern);
    text += plain;
    if (!name.empty())
      expand(types.at(name).pattern, text);
  }
}

std::string Statements::text(size_t form) const {
  std::string text;
  expand(forms[form], text);
  return text;
}

} // namespace phasewalk::inst2vec
