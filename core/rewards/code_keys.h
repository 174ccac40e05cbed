// Cache keys for the estimate of code size (see code_size.cpp). Each hashes what decides the size
// of one part of the machine code, so that a part is compiled again only when its key changes.
#pragma once

#include "core/module/digest.h"

namespace phasewalk {

struct CodeKeys {
  /// A key for each function that has a body, in order. It also covers what the body refers to,
  /// since a back end trusts a callee's attributes, and turns a copy from a constant into stores.
  std::vector<Hash> functions;
  /// The key of everything but the functions.
  Hash rest;
};

CodeKeys codeKeysOf(const llvm::Module &module, const ModuleDigest &digest);

} // namespace phasewalk
