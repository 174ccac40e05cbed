// Errors, sorted by what the caller can do about them. needs.h has those that the engine can mend.
#pragma once

#include "llvm/ADT/Twine.h"
#include "llvm/Support/Error.h"

#include <cstdint>
#include <optional>
#include <string>

namespace phasewalk {

class Failure : public llvm::ErrorInfo<Failure> {
public:
  enum Kind : uint8_t {
    /// The request is wrong, and the message says how.
    Input,
    /// A pass reported an error or left invalid IR.
    Step,
  };

  Failure(Kind kind, const llvm::Twine &text, std::optional<std::string> culprit = std::nullopt)
      : kind(kind), text(text.str()), culprit(std::move(culprit)) {}
  void log(llvm::raw_ostream &out) const override { out << text; }
  std::error_code convertToErrorCode() const override { return llvm::inconvertibleErrorCode(); }

  Kind kind;
  std::string text;
  /// The step that failed, if it is known. A search avoids it from then on.
  std::optional<std::string> culprit;
  static inline char ID = 0;
};

inline llvm::Error inputError(const llvm::Twine &message) {
  return llvm::make_error<Failure>(Failure::Input, message);
}

inline llvm::Error stepError(const llvm::Twine &message,
                             std::optional<std::string> culprit = std::nullopt) {
  return llvm::make_error<Failure>(Failure::Step, message, std::move(culprit));
}

} // namespace phasewalk

/// Returns the llvm::Error from the enclosing function, if it is one.
#define TRY(expression)                                                                            \
  if (llvm::Error tryError = (expression))                                                         \
  return tryError

#define TRY_JOIN_(a, b) a##b
#define TRY_NAME_(line) TRY_JOIN_(tryResult, line)

/// Declares or assigns `target` from an llvm::Expected, or returns its error.
// NOLINTBEGIN(bugprone-macro-parentheses): `target` may be a declaration.
#define TRY_SET(target, expression)                                                                \
  auto TRY_NAME_(__LINE__) = (expression);                                                         \
  if (!TRY_NAME_(__LINE__))                                                                        \
    return TRY_NAME_(__LINE__).takeError();                                                        \
  target = std::move(*TRY_NAME_(__LINE__))
// NOLINTEND(bugprone-macro-parentheses)
