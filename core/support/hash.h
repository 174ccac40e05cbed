// A 128-bit hash, wide enough to stand for what it was made from.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <compare>
#include <cstdint>
#include <optional>
#include <string>

namespace phasewalk {

struct Hash {
  uint64_t high = 0;
  uint64_t low = 0;

  static Hash of(llvm::StringRef bytes);
  static Hash of(llvm::ArrayRef<uint64_t> words);

  std::string hex() const;
  /// In a message, it is its hexadecimal digits.
  std::string text() const { return hex(); }
  static std::optional<Hash> fromText(llvm::StringRef digits);
  auto operator<=>(const Hash &) const = default;
};

} // namespace phasewalk

template <> struct std::hash<phasewalk::Hash> {
  size_t operator()(const phasewalk::Hash &hash) const noexcept {
    return static_cast<size_t>(hash.low);
  }
};
