// Any message (message.h) as JSON, and back.
//
// Jobs travel between workers in this form, so that the engine can pass them on without building
// an object for each. Bytes are written in Base64.
#pragma once

#include "core/support/error.h"
#include "core/support/message.h"

namespace phasewalk {

std::string printJson(const llvm::json::Value &value);
std::string toBase64(llvm::StringRef bytes);
bool readBase64(const llvm::json::Value &json, std::string &bytes);

template <typename Type> llvm::json::Value asJson(const Type &value) {
  using namespace llvm;
  if constexpr (IsMessage<Type>) {
    json::Object object;
    allFields(value, [&]<typename Field>(StringRef name, const Field &field) {
      if constexpr (isInstanceOf<Field, std::optional>) {
        if (!field)
          return true;
      }
      return object.try_emplace(name, asJson(field)).second;
    });
    return object;
  } else if constexpr (MayBeEmpty<Type>) {
    return value ? asJson(*value) : nullptr;
  } else if constexpr (isInstanceOf<Type, std::vector>) {
    json::Array array;
    array.reserve(value.size());
    for (const auto &element : value)
      array.push_back(asJson(element));
    return array;
  } else if constexpr (isInstanceOf<Type, std::pair>) {
    return json::Array{asJson(value.first), asJson(value.second)};
  } else if constexpr (isInstanceOf<Type, std::map>) {
    json::Object object;
    for (const auto &[key, member] : value)
      object[key] = asJson(member);
    return object;
  } else if constexpr (isInstanceOf<Type, std::variant>) {
    return std::visit([](const auto &alternative) { return asJson(alternative); }, value);
  } else if constexpr (IsSpelledEnum<Type>) {
    return spellingOf(value);
  } else if constexpr (IsTag<Type>) {
    return Type::tag;
  } else if constexpr (IsDocument<Type>) {
    return value.json;
  } else if constexpr (IsTextual<Type>) {
    return value.text();
  } else if constexpr (std::is_same_v<Type, Bytes> || std::is_same_v<Type, FileData>) {
    return toBase64(value.data);
  } else if constexpr (std::is_base_of_v<std::string, Type>) {
    return std::string(value);
  } else {
    return value;
  }
}

/// Returns false if the JSON has another shape, and reports where to `path`.
template <typename Type>
bool readJson(const llvm::json::Value &json, Type &value, llvm::json::Path path) {
  using namespace llvm;
  auto refuse = [&](StringLiteral message) {
    path.report(message);
    return false;
  };
  const json::Object *object = json.getAsObject();
  const json::Array *array = json.getAsArray();
  if constexpr (IsMessage<Type>) {
    if (!object)
      return refuse("expected object");
    return allFields(value, [&]<typename Field>(StringRef name, Field &field) {
      const json::Value *member = object->get(name);
      if (!member && !MayBeEmpty<Field>)
        path.field(name).report("missing value");
      return member ? readJson(*member, field, path.field(name)) : MayBeEmpty<Field>;
    });
  } else if constexpr (MayBeEmpty<Type>) {
    value.reset();
    return json.getAsNull() || readJson(json, value.emplace(typename Type::value_type{}), path);
  } else if constexpr (isInstanceOf<Type, std::vector>) {
    if (!array)
      return refuse("expected array");
    value.resize(array->size());
    for (size_t index = 0; index < value.size(); ++index)
      if (!readJson((*array)[index], value[index], path.index(index)))
        return false;
    return true;
  } else if constexpr (isInstanceOf<Type, std::pair>) {
    if (!array || array->size() != 2)
      return refuse("expected pair");
    return readJson((*array)[0], value.first, path) && readJson((*array)[1], value.second, path);
  } else if constexpr (isInstanceOf<Type, std::map>) {
    if (!object)
      return refuse("expected object");
    return all_of(*object, [&](const auto &member) {
      return readJson(member.second, value[member.first.str()], path.field(member.first));
    });
  } else if constexpr (isInstanceOf<Type, std::variant>) {
    return readAlternative(value, [&](auto &each) { return readJson(json, each, path); });
  } else if constexpr (IsSpelledEnum<Type>) {
    return readSpelling(json.getAsString().value_or(""), value) || refuse("unknown value");
  } else if constexpr (IsTag<Type>) {
    return json.getAsString() == Type::tag || refuse("unknown tag");
  } else if constexpr (IsDocument<Type>) {
    value.json = json;
    return true;
  } else if constexpr (IsTextual<Type>) {
    std::optional<StringRef> text = json.getAsString();
    std::optional<Type> read = text ? Type::fromText(*text) : std::optional<Type>();
    value = read.value_or(value);
    return read || refuse("expected string");
  } else if constexpr (std::is_same_v<Type, Bytes> || std::is_same_v<Type, FileData>) {
    return readBase64(json, value.data) || refuse("expected Base64");
  } else if constexpr (std::is_base_of_v<std::string, Type>) {
    return fromJSON(json, static_cast<std::string &>(value), path);
  } else if constexpr (std::is_same_v<Type, bool> || std::is_floating_point_v<Type>) {
    return fromJSON(json, value, path);
  } else {
    std::conditional_t<std::is_signed_v<Type>, int64_t, uint64_t> wide = 0;
    bool isInteger = fromJSON(json, wide, path);
    value = static_cast<Type>(wide);
    return isInteger;
  }
}

template <typename Type> std::string encode(const Type &value) { return printJson(asJson(value)); }

template <typename Type> llvm::Expected<Type> decode(const llvm::json::Value &json) {
  Type value{};
  if (llvm::json::Path::Root root; !readJson(json, value, root))
    return inputError("Bad request: " + llvm::toString(root.getError()) + ".");
  return value;
}

template <typename Type> llvm::Expected<Type> decodeText(llvm::StringRef text) {
  TRY_SET(llvm::json::Value json, llvm::json::parse(text));
  return decode<Type>(json);
}

} // namespace phasewalk
