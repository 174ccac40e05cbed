// The names in pass lists of LLVM's old pass manager, such as `-debug-pass=Arguments` printed, that
// are neither actions nor passes of LLVM 19.
#pragma once

#include "llvm/ADT/StringRef.h"

#include <cstdint>
#include <optional>

namespace phasewalk {

struct LegacyPass {
  enum Fate : uint8_t {
    /// An analysis or the like. It changed no code, and passes now ask for what they need.
    Needless,
    /// `successor` does its work.
    Renamed,
    /// It changed code, and LLVM has nothing in its place.
    Removed,
  };
  Fate fate;
  llvm::StringRef successor;
};

/// `name` is in lower case, without its dash.
std::optional<LegacyPass> findLegacyPass(llvm::StringRef name);

} // namespace phasewalk
