// The options of a search. Each is a field of a struct, with a row that names and describes it:
//
//   struct GreedyOptions { double epsilon = 0; };
//   Option("epsilon", &GreedyOptions::epsilon, "The chance of a random action.", 0, 1)
//
// The field gives the option's type and its default. The API's types, the command line's flags, the
// page's form and the reference all come from the rows.
#pragma once

#include "core/support/message_json.h"

#include <functional>

namespace phasewalk {

/// Text that users may also give as a list, whose items are then joined by commas.
struct ListText : std::string {
  using std::string::string;
};

/// A row without its field, which is all that those who only describe the option need.
struct OptionSpec {
  enum Kind : uint8_t { Integer, Real, Flag, Text };
  using Value = std::variant<double, bool, std::string>;
  static constexpr double unbounded = 0x1p53;

  /// In camel case. The command line's flag is the same in lower case with hyphens.
  llvm::StringLiteral name;
  llvm::StringLiteral description;
  double min = 0;
  double max = unbounded;
  Kind kind = Text;
  bool takesList = false;
  /// There is none if leaving the option out has a meaning of its own.
  std::optional<Value> defaultValue = std::nullopt;

  /// Checks what a user gave. A number may be given as text, as on a command line.
  llvm::Expected<Value> read(const llvm::json::Value &given) const;
};
SPELLINGS(OptionSpec::Kind, "integer", "real", "flag", "text")

template <typename Options> class Option : public OptionSpec {
public:
  /// `Field` is a bool, a uint64_t, a double, a string or a ListText, or an optional one of those.
  template <typename Field>
  Option(llvm::StringLiteral name, Field Options::*field, llvm::StringLiteral description,
         double min = 0, double max = unbounded)
      : OptionSpec{name, description, min, max} {
    std::optional initial = Options().*field;
    using Plain = decltype(initial)::value_type;
    using Held =
        std::conditional_t<std::is_same_v<Plain, bool>, bool,
                           std::conditional_t<std::is_arithmetic_v<Plain>, double, std::string>>;
    takesList = std::is_same_v<Plain, ListText>;
    if constexpr (std::is_arithmetic_v<Plain>)
      kind = std::is_same_v<Plain, bool> ? Flag : std::is_integral_v<Plain> ? Integer : Real;
    if (initial)
      defaultValue = static_cast<Held>(*initial);
    store = [field](Options &options, const Value &value) {
      const Held &held = std::get<Held>(value);
      if constexpr (std::is_arithmetic_v<Plain>)
        options.*field = static_cast<Plain>(held);
      else
        options.*field = Plain(held.begin(), held.end());
    };
  }

  std::function<void(Options &, const Value &)> store;
};

template <typename Options> using OptionRows = std::vector<Option<Options>>;

/// The values that a user gave, checked, by their options' names.
using GivenOptions = llvm::StringMap<OptionSpec::Value>;

/// Refuses a name that is not among `specs`. A null counts as left out.
llvm::Expected<GivenOptions> readOptions(llvm::ArrayRef<OptionSpec> specs,
                                         const llvm::json::Object &given);

template <typename Options>
Options fillOptions(const OptionRows<Options> &rows, const GivenOptions &given) {
  Options options;
  for (const Option<Options> &row : rows)
    if (auto value = given.find(row.name); value != given.end())
      row.store(options, value->second);
  return options;
}

} // namespace phasewalk
