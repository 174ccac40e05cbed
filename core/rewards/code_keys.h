// Hashes that stay the same for as long as the size of a part of the machine code must.
#pragma once

#include "core/module/digest.h"

namespace phasewalk {

struct CodeKeys {
  /// Of each function that has a body, in order. A back end also reads what the body refers to: it
  /// trusts a callee's attributes, and turns a copy from a constant into stores of its bytes.
  std::vector<Hash> functions;
  /// Of all but the functions.
  Hash rest;
};

CodeKeys codeKeysOf(const llvm::Module &module, const ModuleDigest &digest);

} // namespace phasewalk
