// The fields of messages (core/support/message.h) as JavaScript values, and back.
//
// Embind makes an object of each message. By itself it would wrap a vector or a map in a class that
// must be deleted by hand, and make a BigInt of a 64-bit number. So fields are converted here, into
// plain values that can be posted between workers.
#pragma once

#include "core/spaces/datum.h"
#include "core/support/message.h"

#include <emscripten/bind.h>
#include <emscripten/val.h>

namespace phasewalk {

using emscripten::val;

val textToJs(llvm::StringRef text);
val bytesToJs(llvm::StringRef bytes);
val jsonToJs(const llvm::json::Value &json);
val tensorToJs(const Tensor &tensor);
val datumToJs(const Datum &datum);
/// Makes an object from an array of [key, value] arrays. Any key is safe, even `__proto__`.
val objectFromEntries(const val &entries);
val pairToJs(const val &first, const val &second);

// Each of these returns false if the value is of another type.
bool readText(const val &js, std::string &text);
bool readBytes(const val &js, std::string &bytes);
bool readDocument(const val &js, llvm::json::Value &json);
bool readDatum(const val &js, Datum &datum);
bool readWholeNumber(const val &js, double least, double greatest, double &number);
bool isObject(const val &js);
val entriesOf(const val &object);

template <typename Type> val toJs(const Type &value) {
  if constexpr (IsMessage<Type>) {
    val object(value);
    // Embind gives an empty optional as undefined, which would overwrite a value in a spread.
    allFields(value, [&]<typename Field>(const std::string &name, const Field &field) {
      if constexpr (isInstanceOf<Field, std::optional>)
        return field || object.delete_(name.c_str());
      return true;
    });
    return object;
  } else if constexpr (MayBeEmpty<Type>) {
    return value ? toJs(*value) : val::null();
  } else if constexpr (isInstanceOf<Type, std::vector>) {
    val array = val::array();
    for (size_t index = 0; index < value.size(); ++index)
      array.set(index, toJs(value[index]));
    return array;
  } else if constexpr (isInstanceOf<Type, std::pair>) {
    return pairToJs(toJs(value.first), toJs(value.second));
  } else if constexpr (isInstanceOf<Type, std::map>) {
    val entries = val::array();
    for (size_t index = 0; const auto &[key, member] : value)
      entries.set(index++, pairToJs(textToJs(key), toJs(member)));
    return objectFromEntries(entries);
  } else if constexpr (isInstanceOf<Type, std::variant>) {
    return std::visit([](const auto &alternative) { return toJs(alternative); }, value);
  } else if constexpr (IsSpelledEnum<Type>) {
    return textToJs(spellingOf(value));
  } else if constexpr (IsTag<Type>) {
    return textToJs(Type::tag);
  } else if constexpr (IsDocument<Type>) {
    return jsonToJs(value.json);
  } else if constexpr (IsTextual<Type>) {
    return textToJs(value.text());
  } else if constexpr (std::is_same_v<Type, Bytes> || std::is_same_v<Type, FileData>) {
    return bytesToJs(value.data);
  } else if constexpr (std::is_same_v<Type, Tensor>) {
    return tensorToJs(value);
  } else if constexpr (std::is_same_v<Type, Datum>) {
    return datumToJs(value);
  } else if constexpr (std::is_base_of_v<std::string, Type>) {
    return textToJs(value);
  } else if constexpr (std::is_same_v<Type, bool>) {
    return val(value);
  } else {
    return val(static_cast<double>(value));
  }
}

/// Embind's setters cannot fail, so they leave the name of the first field of a wrong type here.
inline std::string mistypedField;

/// Returns false if the value is of another type. A script may pass anything, whatever the types
/// say.
template <typename Type> bool fromJs(const val &js, Type &value) {
  std::string text;
  if constexpr (IsMessage<Type>) {
    // Embind would throw at a missing field, and an exception costs the worker.
    auto isThere = [&]<typename Field>(const std::string &name, const Field &) {
      return isInstanceOf<Field, std::optional> || val(name.c_str()).in(js);
    };
    if (!isObject(js) || !allFields(value, isThere))
      return false;
    value = js.as<Type>();
    return true;
  } else if constexpr (MayBeEmpty<Type>) {
    value.reset();
    return js.isNull() || js.isUndefined() ||
           fromJs(js, value.emplace(typename Type::value_type{}));
  } else if constexpr (isInstanceOf<Type, std::vector>) {
    if (!js.isArray())
      return false;
    value.resize(js["length"].as<size_t>());
    for (size_t index = 0; index < value.size(); ++index)
      if (!fromJs(js[index], value[index]))
        return false;
    return true;
  } else if constexpr (isInstanceOf<Type, std::pair>) {
    return js.isArray() && fromJs(js[0], value.first) && fromJs(js[1], value.second);
  } else if constexpr (isInstanceOf<Type, std::map>) {
    std::vector<std::pair<std::string, typename Type::mapped_type>> entries;
    bool isRead = isObject(js) && fromJs(entriesOf(js), entries);
    value = {entries.begin(), entries.end()};
    return isRead;
  } else if constexpr (isInstanceOf<Type, std::variant>) {
    return readAlternative(value, [&](auto &each) { return fromJs(js, each); });
  } else if constexpr (IsSpelledEnum<Type>) {
    return readText(js, text) && readSpelling(text, value);
  } else if constexpr (IsTag<Type>) {
    return readText(js, text) && text == Type::tag;
  } else if constexpr (IsDocument<Type>) {
    return readDocument(js, value.json);
  } else if constexpr (IsTextual<Type>) {
    std::optional<Type> read = readText(js, text) ? Type::fromText(text) : std::optional<Type>();
    value = read.value_or(value);
    return read.has_value();
  } else if constexpr (std::is_same_v<Type, Bytes> || std::is_same_v<Type, FileData>) {
    return readBytes(js, value.data) || readText(js, value.data);
  } else if constexpr (std::is_same_v<Type, Datum>) {
    return readDatum(js, value);
  } else if constexpr (std::is_base_of_v<std::string, Type>) {
    return readText(js, value);
  } else if constexpr (std::is_same_v<Type, bool>) {
    value = js.isTrue();
    return value || js.isFalse();
  } else if constexpr (std::is_floating_point_v<Type>) {
    value = js.isNumber() ? js.as<double>() : 0;
    return js.isNumber() && std::isfinite(value);
  } else {
    double number = 0;
    using Limits = std::numeric_limits<Type>;
    bool isWhole = readWholeNumber(js, static_cast<double>(Limits::min()),
                                   static_cast<double>(Limits::max()), number);
    value = static_cast<Type>(number);
    return isWhole;
  }
}

} // namespace phasewalk
