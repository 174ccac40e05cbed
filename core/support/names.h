// Looking up a row of a table by the name that a person typed.
#pragma once

#include "core/support/error.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLExtras.h"

#include <vector>

namespace phasewalk {

/// "Unknown <kind> 'x'.", with the closest of `known` as a suggestion, or all of them if they are
/// few.
llvm::Error unknownName(llvm::StringRef kind, llvm::StringRef name,
                        llvm::ArrayRef<llvm::StringRef> known);

/// The row of `table` whose `name` matches, in any letter case.
template <typename Row>
llvm::Expected<const Row *> findRow(llvm::ArrayRef<Row> table, llvm::StringRef kind,
                                    llvm::StringRef name) {
  std::vector<llvm::StringRef> known;
  for (const Row &row : table) {
    if (name.equals_insensitive(row.name))
      return &row;
    known.emplace_back(row.name);
  }
  return unknownName(kind, name, known);
}

} // namespace phasewalk
