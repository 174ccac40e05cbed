// Binds each message (core/support/message.h) as one of Embind's value objects, and gives each of
// its fields a TypeScript type, which `--emit-tsd` then writes out.
//
//   std::vector<Step>             string[]
//   Nullable<double>              number | null
//   std::map<std::string, Flip>   Record<string, Flip>
#pragma once

#include "wasm/conversion.h"

#include "llvm/ADT/StringExtras.h"

namespace phasewalk {

/// A JavaScript value that Embind declares with the TypeScript type that was registered for `Type`.
template <typename Type> struct Typed : val {
  explicit Typed(val value) : val(std::move(value)) {}
};

/// A message that is only ever a result needs no code to read it, which keeps the download smaller.
/// The first binding of a message counts, so all requests must be bound before any result.
enum class Use : uint8_t { InRequest, InResult };

template <IsMessage Message, Use Where> void bindMessage();

inline std::string quoted(llvm::StringRef text) { return '"' + text.str() + '"'; }

/// It also binds every message that the type mentions.
template <typename Type, Use Where> std::string typeScriptOf() {
  if constexpr (IsMessage<Type>) {
    bindMessage<Type, Where>();
    return Type::messageName.str();
  } else if constexpr (MayBeEmpty<Type>) {
    return typeScriptOf<typename Type::value_type, Where>() + " | null";
  } else if constexpr (isInstanceOf<Type, std::vector>) {
    std::string element = typeScriptOf<typename Type::value_type, Where>();
    return (llvm::StringRef(element).contains('|') ? "(" + element + ")" : element) + "[]";
  } else if constexpr (isInstanceOf<Type, std::pair>) {
    return "[" + typeScriptOf<typename Type::first_type, Where>() + ", " +
           typeScriptOf<typename Type::second_type, Where>() + "]";
  } else if constexpr (isInstanceOf<Type, std::map>) {
    return "Record<string, " + typeScriptOf<typename Type::mapped_type, Where>() + ">";
  } else if constexpr (isInstanceOf<Type, std::variant>) {
    return []<typename... Alternatives>(std::variant<Alternatives...> *) {
      return llvm::join(std::array{typeScriptOf<Alternatives, Where>()...}, " | ");
    }(static_cast<Type *>(nullptr));
  } else if constexpr (IsSpelledEnum<Type>) {
    auto spellings = spellingsOf(Type());
    return llvm::join(llvm::map_range(spellings, quoted), " | ");
  } else if constexpr (IsTag<Type>) {
    return quoted(Type::tag);
  } else if constexpr (IsDocument<Type>) {
    return Type::documentType.str();
  } else if constexpr (requires { Type::nameType; }) {
    return Type::nameType.str();
  } else if constexpr (std::is_same_v<Type, Bytes>) {
    return "Uint8Array<ArrayBuffer>";
  } else if constexpr (std::is_same_v<Type, FileData>) {
    return "Uint8Array | string";
  } else if constexpr (std::is_same_v<Type, Tensor>) {
    return "Vector";
  } else if constexpr (std::is_same_v<Type, Datum>) {
    return "Value";
  } else if constexpr (std::is_arithmetic_v<Type>) {
    return std::is_same_v<Type, bool> ? "boolean" : "number";
  } else {
    static_assert(IsTextual<Type> || std::is_same_v<Type, std::string>,
                  "A message cannot hold this type.");
    return "string";
  }
}

/// Embind refuses to register a type twice. This is true only the first time for each `Key`.
template <typename Key> bool isFirstTime() {
  static bool isDone = false;
  return !std::exchange(isDone, true);
}

template <typename Type, Use Where> void registerTyped() {
  if (isFirstTime<Typed<Type>>())
    emscripten::register_type<Typed<Type>>(typeScriptOf<Type, Where>().c_str());
}

template <typename Message, Use Where, size_t Index>
void bindField(emscripten::value_object<Message> &object) {
  using Field =
      std::remove_reference_t<decltype(std::get<Index>(std::declval<Message>().fields()))>;
  // NOLINTNEXTLINE(bugprone-dynamic-static-initializers): it is a constant.
  static constexpr auto read = [](Message &message, const val &js) {
    if constexpr (Where == Use::InRequest)
      if (!fromJs(js, std::get<Index>(message.fields())) && mistypedField.empty())
        mistypedField = fieldNamesOf<Message>()[Index];
  };
  const char *name = fieldNamesOf<Message>()[Index].c_str();
  if constexpr (isInstanceOf<Field, std::optional>) {
    using Present = Typed<typename Field::value_type>;
    registerTyped<typename Field::value_type, Where>();
    emscripten::register_optional<Present>();
    object.field(
        name,
        +[](const Message &message) {
          const Field &field = std::get<Index>(message.fields());
          return field ? std::optional(Present(toJs(*field))) : std::nullopt;
        },
        +[](Message &message,
            std::optional<Present> js) { // NOLINT(performance-unnecessary-value-param)
          if (js)
            read(message, *js);
        });
  } else {
    registerTyped<Field, Where>();
    object.field(
        name,
        +[](const Message &message) {
          return Typed<Field>(toJs(std::get<Index>(message.fields())));
        },
        // NOLINTNEXTLINE(performance-unnecessary-value-param): Embind passes values.
        +[](Message &message, Typed<Field> js) { read(message, js); });
  }
}

template <IsMessage Message, Use Where> void bindMessage() {
  if (!isFirstTime<Message>())
    return;
  emscripten::value_object<Message> object(Message::messageName.str().c_str());
  [&]<size_t... Index>(std::index_sequence<Index...>) {
    (bindField<Message, Where, Index>(object), ...);
  }(std::make_index_sequence<std::tuple_size_v<decltype(Message().fields())>>());
}

} // namespace phasewalk
