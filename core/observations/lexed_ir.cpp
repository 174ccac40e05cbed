#include "core/observations/lexed_ir.h"

#include "llvm/AsmParser/LLLexer.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/Support/SourceMgr.h"

using namespace llvm;

namespace phasewalk {
namespace {

// A keyword's kind is kw_ and its spelling. These are the kinds before and after the keywords.
constexpr StringLiteral punctuationKinds[] = {
    "Eof",    "Error", "dotdotdot", "equal",  "comma",  "star",    "lsquare", "rsquare", "lbrace",
    "rbrace", "less",  "greater",   "lparen", "rparen", "exclaim", "bar",     "colon",   "hash"};
// clang-format off
constexpr StringLiteral valuedKinds[] = {
    "LabelID", "GlobalID", "LocalVarID", "AttrGrpID", "SummaryID",
    "LabelStr", "GlobalVar", "ComdatVar", "LocalVar", "MetadataVar", "StringConstant", "DwarfTag",
    "DwarfAttEncoding", "DwarfVirtuality", "DwarfLang", "DwarfCC", "EmissionKind", "NameTableKind",
    "DwarfOp", "DIFlag", "DISPFlag", "DwarfMacinfo", "ChecksumKind", "DbgRecordType",
    "Type", "APFloat", "APSInt"};
// clang-format on
static_assert(std::size(punctuationKinds) == lltok::hash + 1);
static_assert(std::size(valuedKinds) == lltok::APSInt - lltok::LabelID + 1);

std::string nameOf(lltok::Kind kind, StringRef spelling) {
  if (kind <= lltok::hash)
    return punctuationKinds[kind].str();
  return kind < lltok::LabelID ? ("kw_" + spelling).str()
                               : valuedKinds[kind - lltok::LabelID].str();
}

StringRef categoryOf(lltok::Kind kind) {
  if (kind <= lltok::Error)
    return "marker";
  if (kind < lltok::LabelID)
    return "keyword";
  if (kind < lltok::LabelStr)
    return "uintval";
  if (kind < lltok::Type)
    return "strval";
  return kind == lltok::Type ? "type" : kind == lltok::APFloat ? "apfloat" : "apsint";
}

/// The lexer tells only where tokens start. This drops the space and comments before the next.
StringRef spellingIn(StringRef untilNext) {
  bool isQuoted = false;
  return untilNext.take_while([&](char letter) {
    isQuoted ^= letter == '"';
    return isQuoted || (!isSpace(letter) && letter != ';');
  });
}

} // namespace

Space lexedIrSpace() {
  Space ids = {SequenceSpace{DType::Int32}};
  Space texts = {SequenceSpace{.dtype = DType::Str, .format = SequenceSpace::listFormat.str()}};
  return {DictSpace({{"token_id", ids},
                     {"token_kind", texts},
                     {"token_category", texts},
                     {"token_value", texts}})};
}

Datum lexIr(const std::string &ir) {
  LLVMContext context;
  SourceMgr sources;
  sources.AddNewSourceBuffer(MemoryBuffer::getMemBuffer(ir), SMLoc());
  SMDiagnostic problem;
  LLLexer lexer(ir, sources, problem, context);

  std::vector<lltok::Kind> tokens;
  std::vector<const char *> starts;
  do {
    tokens.push_back(lexer.Lex());
    starts.push_back(lexer.getLoc().getPointer());
    // As in the parser: inside `memory(argmem: read)`, `argmem:` must not be lexed as a label.
    if (tokens.back() == lltok::kw_memory || tokens.back() == lltok::rparen)
      lexer.setIgnoreColonInIdentifiers(tokens.back() == lltok::kw_memory);
  } while (tokens.back() != lltok::Eof);
  tokens.pop_back();

  List kinds, categories, values;
  for (List *list : {&kinds, &categories, &values})
    list->reserve(tokens.size());
  for (auto [index, kind] : enumerate(tokens)) {
    StringRef spelling = spellingIn(StringRef(starts[index], starts[index + 1] - starts[index]));
    kinds.push_back(Datum::text(nameOf(kind, spelling)));
    categories.push_back(Datum::text(categoryOf(kind).str()));
    values.push_back(Datum::text(spelling.str()));
  }

  Dictionary lists;
  lists.emplace_back(
      "token_id",
      Datum{Tensor::of(DType::Int32, std::vector<double>(tokens.begin(), tokens.end()))});
  lists.emplace_back("token_kind", Datum{std::move(kinds)});
  lists.emplace_back("token_category", Datum{std::move(categories)});
  lists.emplace_back("token_value", Datum{std::move(values)});
  return {std::move(lists)};
}

} // namespace phasewalk
