// Telling states apart, by walking the IR in place of printing it.
#pragma once

#include "core/support/hash.h"

#include <vector>

namespace llvm {
class Function;
class Module;
} // namespace llvm

namespace phasewalk {

struct Digest {
  /// Equal for code that prints the same, apart from local names, comments and the attributes of
  /// intrinsics. It deduplicates states and says whether a step changed anything.
  Hash fingerprint;
  /// Also covers the hidden state that passes read (see live_module.h), so it can key a cache.
  Hash key;
  unsigned instructions = 0;
};

/// A module's digest, with the parts that it is made of.
struct ModuleDigest : Digest {
  /// All but the bodies of functions: globals, declarations, attributes and named metadata.
  Hash shell;
  /// Of each function that has a body, in order.
  std::vector<Digest> bodies;
  /// Zero unless two bodies share a distinct metadata node, as after inlining a loop.
  uint64_t sharedNodes = 0;

  /// Fills in the fingerprint and the instruction count from the parts.
  void combineParts();
};

ModuleDigest digestModule(const llvm::Module &module);

/// The function's entry in its module's `bodies`.
Digest digestBody(const llvm::Function &function);

/// A hash of each global and declaration, sorted, to tell whether one shell contains another.
std::vector<uint64_t> digestShellEntries(const llvm::Module &module);

} // namespace phasewalk
