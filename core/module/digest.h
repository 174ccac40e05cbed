// Hashes that tell states apart. They are computed by walking the IR, without printing it.
//
// Each function's body is hashed on its own, and so is the shell: everything else in the module. A
// module's hash combines those, so it can be worked out from parts that were hashed separately.
//
//   %sum = add i32 %a, 1   and   %3 = add i32 %0, 1   in the same place give the same fingerprint.
#pragma once

#include "core/support/hash.h"
#include "core/support/message.h"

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
  /// The hash of everything but function bodies: globals, declarations, attributes and named
  /// metadata.
  Hash shell;
  /// The digest of each function that has a body, in the module's order.
  std::vector<Digest> bodies;
  /// Zero unless two bodies share a distinct metadata node, as after inlining a loop.
  uint64_t sharedNodes = 0;

  /// Fills in the fingerprint and the instruction count from the parts.
  void combineParts();
};

ModuleDigest digestModule(const llvm::Module &module);

/// The digest of one function's body. It equals the function's entry in ModuleDigest::bodies.
Digest digestBody(const llvm::Function &function);

/// What is hashed of one part of a shell, such as a global. That of a global ends in the hash of
/// its name and two more words.
using ShellPart = std::vector<uint64_t>;

/// A shell, as the parts that ModuleDigest::shell is the hash of, in order. From those, the hash of
/// the shell with one more declaration can be worked out without the module.
struct ShellOutline {
  std::vector<ShellPart> parts;
  /// Where a new declaration goes among the parts.
  uint64_t endOfFunctions = 0;
  MESSAGE_FIELDS(ShellOutline, parts, endOfFunctions)

  Hash hash() const;
  /// Adds the declaration, as a pass would: only if no function has its name.
  void declare(const ShellPart &declaration);
};

ShellOutline outlineShell(const llvm::Module &module);
ShellPart outlineDeclaration(const llvm::Function &declaration);

} // namespace phasewalk
