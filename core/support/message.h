// Messages: the structs that cross between the core and the engine, or between two workers.
//
// A message is declared once, here in C++. It ends with MESSAGE_FIELDS, which gives its name in
// TypeScript and lists its fields:
//
//   struct Flip {                                export type Flip = {
//     std::string callee;                          callee: string,
//     std::optional<int> action;        becomes    action?: number,
//     MESSAGE_FIELDS(Flip, callee, action)              };
//   };
//
// wasm/value_objects.h binds it with Embind, which writes the TypeScript. message_json.h turns it
// into text, for jobs and for the native build. A field may be a bool, a number, a string, an enum
// with SPELLINGS, a message, one of the types below, or an optional, vector, pair, variant or map
// of those. The `///` comments of a message go into its TypeScript type.
#pragma once

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/JSON.h"

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <variant>
#include <vector>

/// A field whose name is a keyword of C++ ends in `_`, which JavaScript does not see. The
/// structured binding does not compile unless the list has as many names as the struct has fields.
#define MESSAGE_FIELDS(Name, ...)                                                                  \
  static constexpr llvm::StringLiteral messageName = #Name;                                        \
  static constexpr llvm::StringLiteral fieldList = #__VA_ARGS__;                                   \
  auto fields() { return std::tie(__VA_ARGS__); }                                                  \
  auto fields() const { return std::tie(__VA_ARGS__); }                                            \
  void listsEveryField() const { [[maybe_unused]] const auto &[__VA_ARGS__] = *this; }

/// The strings by which an enum's values cross the boundary, in the order of the values.
#define SPELLINGS(Enum, ...)                                                                       \
  constexpr auto spellingsOf(Enum) { return std::to_array<llvm::StringLiteral>({__VA_ARGS__}); }

namespace phasewalk {

/// A string literal that can be a template's argument.
template <size_t Size> struct Literal {
  constexpr Literal(const char (&given)[Size]) { std::copy_n(given, Size, text); }
  char text[Size] = {};
};

/// A field that always holds the same string, which tells the members of a variant apart.
template <Literal Text> struct Tag {
  // NOLINTNEXTLINE(bugprone-dynamic-static-initializers): it is a constant.
  static constexpr llvm::StringRef tag = Text.text;
};

/// A string whose TypeScript type is narrower than `string`, such as the name of a table's row.
template <Literal Type> struct Name : std::string {
  // NOLINTNEXTLINE(bugprone-dynamic-static-initializers): it is a constant.
  static constexpr llvm::StringRef nameType = Type.text;
  Name(llvm::StringRef name = "") : std::string(name) {}
};

/// A field that is null when it is empty. A plain std::optional is left out of the object.
template <typename Value> struct Nullable : std::optional<Value> {
  using std::optional<Value>::optional;
  Nullable(std::optional<Value> value) : std::optional<Value>(std::move(value)) {}
};

/// Binary data, which is a Uint8Array in JavaScript.
struct Bytes {
  std::string data;
};

/// The contents of a file, which the engine may give as a string or as a Uint8Array.
struct FileData {
  std::string data;
};

/// JSON that users write, such as the definition of a space. The core checks it itself, so that it
/// can explain what is wrong. `Type` is declared in web/engine/protocol/documents.ts.
template <Literal Type> struct Document {
  // NOLINTNEXTLINE(bugprone-dynamic-static-initializers): it is a constant.
  static constexpr llvm::StringRef documentType = Type.text;
  llvm::json::Value json = nullptr;
};

/// The request of a method that needs none, and the result of one that gives none.
struct Nothing {
  static constexpr llvm::StringLiteral messageName = "Nothing";
  static constexpr llvm::StringLiteral fieldList = "";
  static std::tuple<> fields() { return {}; }
};

template <typename Type>
concept IsMessage = requires { Type::messageName; };
template <typename Type>
concept IsSpelledEnum = std::is_enum_v<Type> && requires(Type value) { spellingsOf(value); };
template <typename Type>
concept IsTag = requires { Type::tag; };
template <typename Type>
concept IsDocument = requires { Type::documentType; };
/// A value that travels as a string of its own making, as a Step and a Hash do.
template <typename Type>
concept IsTextual = requires(const Type &value, llvm::StringRef text) {
  value.text();
  Type::fromText(text);
};

template <typename Type, template <typename...> typename Template>
constexpr bool isInstanceOf = false;
template <template <typename...> typename Template, typename... Arguments>
constexpr bool isInstanceOf<Template<Arguments...>, Template> = true;

template <typename Type>
concept MayBeEmpty = isInstanceOf<Type, std::optional> || isInstanceOf<Type, Nullable>;

template <IsSpelledEnum Enum> llvm::StringRef spellingOf(Enum value) {
  return spellingsOf(value)[static_cast<size_t>(value)];
}

template <IsSpelledEnum Enum> bool readSpelling(llvm::StringRef text, Enum &value) {
  auto spellings = spellingsOf(value);
  auto found = std::ranges::find(spellings, text);
  if (found != spellings.end())
    value = static_cast<Enum>(found - spellings.begin());
  return found != spellings.end();
}

/// "pass, default_" gives {"pass", "default"}.
std::vector<std::string> splitFieldList(llvm::StringRef list);

template <IsMessage Message> const std::vector<std::string> &fieldNamesOf() {
  // NOLINTNEXTLINE(bugprone-dynamic-static-initializers): a worker has one thread.
  static const std::vector<std::string> names = splitFieldList(Message::fieldList);
  return names;
}

/// Calls `visit(name, field)` for each field in order, until it returns false.
template <typename Message, typename Visit> bool allFields(Message &message, Visit visit) {
  [[maybe_unused]] auto name = fieldNamesOf<std::remove_const_t<Message>>().begin();
  return std::apply([&](auto &...field) { return (visit(*name++, field) && ...); },
                    message.fields());
}

/// Reads a variant as the first of its alternatives that `read(alternative)` accepts.
template <typename... Alternatives, typename Read>
bool readAlternative(std::variant<Alternatives...> &variant, Read read) {
  return (read(variant.template emplace<Alternatives>()) || ...);
}

} // namespace phasewalk
