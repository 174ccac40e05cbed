// Inst2vec's vocabulary and embeddings, and the file that holds them. docs/inst2vec.md has its
// format.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace phasewalk::inst2vec {

constexpr size_t width = 200;
using Embedding = std::array<float, width>;

/// It sorts before every statement, so it is always the first entry.
constexpr llvm::StringLiteral unknownStatement = "!UNK";
constexpr uint32_t unknownIndex = 0;

/// No vocabulary holds a longer statement.
constexpr size_t longestStatement = 400;

/// A view of a file's bytes, which must outlive it.
class Model {
public:
  static llvm::Expected<Model> read(llvm::StringRef file);
  /// Returns the bytes of a model's file, with each number quantised to one of 255 levels.
  /// `entries` must hold unknownStatement.
  static std::string write(const std::map<std::string, Embedding> &entries);

  /// The statements, sorted by their bytes.
  llvm::ArrayRef<llvm::StringRef> vocabulary() const { return statements; }
  uint32_t indexOf(llvm::StringRef statement) const;
  Embedding embedding(size_t index) const;

private:
  llvm::StringRef rows;
  llvm::SmallVector<llvm::StringRef, 0> statements;
};

} // namespace phasewalk::inst2vec
