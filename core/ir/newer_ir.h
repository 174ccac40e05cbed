// Rewriting the text of other versions of LLVM, chiefly 20 to 22, so that LLVM 19 reads it.
//
//   declare i32 @puts(ptr captures(none))   becomes   declare i32 @puts(ptr nocapture)
//
// A rewrite may only weaken what the IR claims, so the program means the same. Names and strings
// are never touched, and every line keeps its number.
#pragma once

#include "llvm/ADT/StringRef.h"

#include <set>
#include <string>

namespace phasewalk {

/// The token at the front of `text`: a string, a comment, a word (with any sigil before it and any
/// colon after it), or one character.
llvm::StringRef nextIrToken(llvm::StringRef text);

/// Measures taken while rewriting, so that text which is too large is refused before it is parsed.
struct TextSize {
  /// How deeply its brackets nest.
  size_t nesting = 0;
  /// How many of its instructions have a named or numbered result.
  size_t results = 0;
};

/// Returns the rewritten text, and adds the spellings that it changed to `changed`. It gives up
/// once `size` is past a limit. Debug information is emptied, or with `keepsLines`, cut down to
/// line tables.
std::string rewriteNewerIr(llvm::StringRef text, std::set<std::string> &changed,
                           TextSize *size = nullptr, bool keepsLines = false);

} // namespace phasewalk
