// The options of a search, declared once for the API, the command line and the page.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/JSON.h"

#include <cstdint>

namespace phasewalk {

struct OptionSpec {
  enum Kind : uint8_t { Integer, Real, Flag, Text };
  static constexpr double unbounded = 0x1p53;

  /// In camel case. The command line's flag is the same in lower case with hyphens.
  llvm::StringLiteral name;
  Kind kind;
  /// Null if leaving the option out means something of its own.
  llvm::json::Value defaultValue;
  llvm::StringLiteral description;
  double min = 0;
  double max = unbounded;
};

/// Checked values, with the defaults filled in.
class Options {
public:
  /// Numbers may be given as text, and text as a list.
  static llvm::Expected<Options> read(llvm::ArrayRef<OptionSpec> specs,
                                      const llvm::json::Object &given);

  bool has(llvm::StringRef name) const { return values.get(name) != nullptr; }
  double real(llvm::StringRef name) const { return values.getNumber(name).value_or(0); }
  uint64_t integer(llvm::StringRef name) const { return static_cast<uint64_t>(real(name)); }
  bool flag(llvm::StringRef name) const { return values.getBoolean(name).value_or(false); }
  llvm::StringRef text(llvm::StringRef name) const { return values.getString(name).value_or(""); }

private:
  llvm::json::Object values;
};

} // namespace phasewalk
