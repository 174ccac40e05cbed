// Steps that force or forbid inlining. They only mark the code, and a later inliner obeys the
// marks.
//
//   force-inline<hash>                  every call of hash
//   forbid-inline<hash;in=lookup>       the calls of hash that are in lookup
//   force-inline<hash;in=lookup;call=2> the second of those
#pragma once

#include "llvm/ADT/StringRef.h"

#include <optional>
#include <string>

namespace llvm {
class Module;
} // namespace llvm

namespace phasewalk {

struct InliningDecision {
  bool inlines = false;
  std::string callee;
  /// Empty for every caller.
  std::string caller = {};
  /// Counted from 1 within the caller, or 0 for every call.
  unsigned call = 0;

  /// Nothing unless the text is such a step, and well formed.
  static std::optional<InliningDecision> read(llvm::StringRef text);
  std::string text() const;
  /// Does nothing if the module has no such function or call.
  void mark(llvm::Module &module) const;
};

} // namespace phasewalk
