// One entry of an observation that is a vector of counts.
#pragma once

#include "llvm/ADT/StringRef.h"

namespace phasewalk {

struct Feature {
  llvm::StringLiteral name;
  llvm::StringLiteral description;
};

} // namespace phasewalk
