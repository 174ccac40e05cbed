// The options of LLVM that searches may set. Its rows are in searchable_options.def.
#pragma once

#include "core/support/message.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <cstdint>

namespace phasewalk {

struct SearchableOption {
  enum Stage : uint8_t {
    /// Only passes read it, so it must be set before them.
    Passes,
    /// Only the back end reads it, so trying it runs no pass again.
    BackEnd,
    Both,
  };

  llvm::StringLiteral name;
  Stage stage;
  /// The values that are worth trying, with spaces between them.
  llvm::StringLiteral values;
  /// The back ends that it may be used with, likewise. Empty stands for all.
  llvm::StringLiteral backEnds;
  llvm::StringLiteral description;
};

SPELLINGS(SearchableOption::Stage, "passes", "back end", "both")

llvm::ArrayRef<SearchableOption> allSearchableOptions();

/// The row of the option that a setting such as `inline-threshold=25` names, or null.
const SearchableOption *findSearchableOption(llvm::StringRef setting);

/// Whether the table says that only the back end reads the setting's option.
bool isBackEndSetting(llvm::StringRef setting);

} // namespace phasewalk
