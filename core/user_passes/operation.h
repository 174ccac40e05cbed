// One operation of the table that users' passes call, and how its C++ types become JavaScript's.
//
//   {"LoadInst.isSimple()", "Whether it is neither volatile nor atomic.",
//    [](LoadInst *self) { return self->isSimple(); }}
//
// The lambda's types say how each argument is checked, and give the operation's TypeScript type. A
// signature has one of four forms: `Class.method(a)`, `Class::function(a)`, `new Class(a)` and
// `function(a)`. A `PassSession &` among the parameters takes no argument.
#pragma once

#include "core/support/error.h"
#include "core/user_passes/api.h"
#include "core/user_passes/session.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

namespace phasewalk {

/// A result that may be null.
template <typename Object> struct OrNull {
  Object *object;
};
/// A bigint. As an argument, a whole number will do too.
struct ExactInteger {
  std::string digits;
};
/// An object that is no Value, but is known by one. See Referent.
template <PassClass Id, typename Key> struct KnownBy {
  Key *key = nullptr;
  /// It is set in an argument.
  Referent *referent = nullptr;
};
using OptionalName = std::optional<std::string>;

/// Takes the arguments of one call in turn. After a wrong one it only gives defaults.
struct ArgumentReader {
  PassSession &session;
  llvm::ArrayRef<llvm::json::Value> left;
  /// The first is the object that the method is called on.
  bool isMethod = false;
  unsigned taken = 0;
  std::string problem = {};

  const llvm::json::Value &take();
  /// Records that the latest argument is not what was expected.
  void refuse(const llvm::json::Value &given, llvm::StringRef expected);
  /// Null, with a problem recorded, unless it is the handle of something that lives and is
  /// accepted.
  Referent *readHandle(const llvm::json::Value &given, PassClass expected,
                       bool (*accepts)(const Referent &));
  std::string readTagged(const llvm::json::Value &given, char tag, llvm::StringRef expected);
  unsigned readCount(const llvm::json::Value &given);
};

template <typename Object> constexpr PassClass classFor = PassClass::Module;
template <> inline constexpr PassClass classFor<llvm::Type> = PassClass::Type;
#define VALUE(Name, Base, description)                                                             \
  template <> inline constexpr PassClass classFor<llvm::Name> = PassClass::Name;
#include "core/user_passes/classes.def"

void writeHandle(llvm::json::OStream &out, uint64_t handle);

/// For each type that an operation may take or give: its name in TypeScript, `read` and `write`.
template <typename Type> struct Wire;

template <typename Object> struct Wire<Object *> {
  static constexpr bool isValue = std::is_base_of_v<llvm::Value, Object>;
  static std::string name() { return nameOf(classFor<Object>).str(); }
  static Object *read(ArgumentReader &reader, const llvm::json::Value &given) {
    Referent *found = reader.readHandle(given, classFor<Object>, [](const Referent &referent) {
      if constexpr (isValue)
        return isValueClass(referent.id) && llvm::isa<Object>(*referent.value);
      return referent.id == classFor<Object>;
    });
    if constexpr (isValue)
      return found ? llvm::cast<Object>(found->value) : nullptr;
    else if constexpr (std::is_same_v<Object, llvm::Type>)
      return found ? found->type : nullptr;
    else
      return &reader.session.module;
  }
  static void write(PassSession &session, llvm::json::OStream &out, Object *object) {
    if constexpr (isValue)
      writeHandle(out, session.handleOf(*object));
    else if constexpr (std::is_same_v<Object, llvm::Type>)
      writeHandle(out, session.handleOf({.id = PassClass::Type, .type = object}));
    else
      writeHandle(out, 0);
  }
};

template <PassClass Id, typename Key> struct Wire<KnownBy<Id, Key>> {
  static std::string name() { return nameOf(Id).str(); }
  static KnownBy<Id, Key> read(ArgumentReader &reader, const llvm::json::Value &given) {
    Referent *found =
        reader.readHandle(given, Id, [](const Referent &each) { return each.id == Id; });
    return {found ? llvm::cast<Key>(found->value) : nullptr, found};
  }
  static void write(PassSession &session, llvm::json::OStream &out, KnownBy<Id, Key> object) {
    writeHandle(out, session.handleOf({Id, object.key}));
  }
};

template <typename Object> struct Wire<OrNull<Object>> {
  static std::string name() { return Wire<Object *>::name() + " | null"; }
  static void write(PassSession &session, llvm::json::OStream &out, OrNull<Object> result) {
    result.object ? Wire<Object *>::write(session, out, result.object) : out.value(nullptr);
  }
};

/// An argument that may be left out, or a result that may be null.
template <typename Inner> struct Wire<std::optional<Inner>> {
  static std::string name() { return Wire<Inner>::name() + " | null"; }
  static std::optional<Inner> read(ArgumentReader &reader, const llvm::json::Value &given) {
    return given.getAsNull() ? std::nullopt : std::optional(Wire<Inner>::read(reader, given));
  }
  static void write(PassSession &session, llvm::json::OStream &out,
                    const std::optional<Inner> &result) {
    result ? Wire<Inner>::write(session, out, *result) : out.value(nullptr);
  }
};

template <typename Element> struct Wire<std::vector<Element>> {
  static std::string name() { return Wire<Element>::name() + "[]"; }
  static std::vector<Element> read(ArgumentReader &reader, const llvm::json::Value &given) {
    std::vector<Element> elements;
    if (const llvm::json::Array *array = given.getAsArray())
      for (const llvm::json::Value &element : *array)
        elements.push_back(Wire<Element>::read(reader, element));
    else
      reader.refuse(given, "array");
    return elements;
  }
  static void write(PassSession &session, llvm::json::OStream &out,
                    const std::vector<Element> &all) {
    out.array([&] {
      for (const Element &element : all)
        Wire<Element>::write(session, out, element);
    });
  }
};

template <> struct Wire<bool> {
  static std::string name() { return "boolean"; }
  static bool read(ArgumentReader &reader, const llvm::json::Value &given) {
    if (!given.getAsBoolean())
      reader.refuse(given, name());
    return given == true;
  }
  static void write(PassSession &, llvm::json::OStream &out, bool value) { out.value(value); }
};

template <> struct Wire<unsigned> {
  static std::string name() { return "number"; }
  static unsigned read(ArgumentReader &reader, const llvm::json::Value &given) {
    return reader.readCount(given);
  }
  static void write(PassSession &, llvm::json::OStream &out, unsigned value) { out.value(value); }
};

template <> struct Wire<std::string> {
  static std::string name() { return "string"; }
  static std::string read(ArgumentReader &reader, const llvm::json::Value &given) {
    return reader.readTagged(given, 's', name());
  }
  static void write(PassSession &, llvm::json::OStream &out, const std::string &text) {
    out.value("s" + llvm::json::fixUTF8(text));
  }
};

template <> struct Wire<ExactInteger> {
  static std::string name() { return "bigint"; }
  static ExactInteger read(ArgumentReader &reader, const llvm::json::Value &given) {
    std::optional<int64_t> number = given.getAsInteger();
    return {number ? std::to_string(*number)
                   : reader.readTagged(given, 'n', "bigint or whole number")};
  }
  static void write(PassSession &, llvm::json::OStream &out, const ExactInteger &value) {
    out.value("n" + value.digits);
  }
};

template <typename Inner> struct Wire<llvm::Expected<Inner>> : Wire<Inner> {};
template <> struct Wire<llvm::Error> {
  static std::string name() { return "void"; }
};

struct Operation {
  template <typename Lambda>
  Operation(llvm::StringLiteral signature, llvm::StringLiteral description, Lambda lambda)
      : Operation(signature, description, +lambda, 0) {}

  OperationForm form() const;
  /// Such as "LoadInst.isSimple".
  llvm::StringRef name() const { return signature.split('(').first; }

  llvm::StringRef signature;
  llvm::StringRef description;
  /// The lambda, which only `invoke` may call.
  void (*function)();
  llvm::Error (*invoke)(void (*function)(), ArgumentReader &reader, llvm::json::OStream &out);
  /// The TypeScript types of the result and then of the arguments, a method's own object included.
  std::vector<std::string> (*types)();

private:
  template <typename Parameter> static Parameter readOne(ArgumentReader &reader) {
    if constexpr (std::is_same_v<Parameter, PassSession &>)
      return reader.session;
    else
      return Wire<Parameter>::read(reader, reader.take());
  }

  template <typename Result, typename... Parameters>
  static llvm::Error call(void (*erased)(), ArgumentReader &reader, llvm::json::OStream &out) {
    // Braces make the arguments be read from left to right.
    std::tuple<Parameters...> arguments{readOne<Parameters>(reader)...};
    if (!reader.problem.empty())
      return inputError(reader.problem);
    Result result =
        std::apply(reinterpret_cast<Result (*)(Parameters...)>(erased), std::move(arguments));
    if constexpr (std::is_same_v<Result, llvm::Error>) {
      if (result)
        return result;
      out.value(nullptr);
    } else if constexpr (isInstanceOf<Result, llvm::Expected>) {
      if (!result)
        return result.takeError();
      Wire<Result>::write(reader.session, out, *result);
    } else {
      Wire<Result>::write(reader.session, out, result);
    }
    return llvm::Error::success();
  }

  template <typename Result, typename... Parameters> static std::vector<std::string> typesOf() {
    std::vector<std::string> names = {Wire<Result>::name()};
    [[maybe_unused]] auto add = [&]<typename Parameter>() {
      if constexpr (!std::is_same_v<Parameter, PassSession &>)
        names.push_back(Wire<Parameter>::name());
    };
    (add.template operator()<Parameters>(), ...);
    return names;
  }

  /// The last parameter only tells this constructor from the public one.
  template <typename Result, typename... Parameters>
  Operation(llvm::StringRef signature, llvm::StringRef description, Result (*plain)(Parameters...),
            int)
      : signature(signature), description(description),
        function(reinterpret_cast<void (*)()>(plain)), invoke(&call<Result, Parameters...>),
        types(&typesOf<Result, Parameters...>) {}
};

/// The table, which is made of the four parts below.
llvm::ArrayRef<Operation> allOperations();
llvm::ArrayRef<Operation> valueOperations();
llvm::ArrayRef<Operation> instructionOperations();
llvm::ArrayRef<Operation> builderOperations();
llvm::ArrayRef<Operation> flowOperations();

/// A range of objects or of pointers, as a list that later edits do not disturb.
template <typename Object, typename Range> std::vector<Object *> listOf(Range &&range) {
  std::vector<Object *> list;
  for (auto &&each : range)
    if constexpr (std::is_convertible_v<decltype(each), Object *>)
      list.push_back(each);
    else
      list.push_back(&each);
  return list;
}

} // namespace phasewalk
