// Hashes of the things that instructions refer to, by their content and never by their address,
// so that they agree between contexts, workers and builds.
#pragma once

#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/Attributes.h"

#include <bit>
#include <cstdint>
#include <vector>

namespace llvm {
class Constant;
class GlobalValue;
class MDNode;
class Metadata;
class Module;
class Type;
class Value;
} // namespace llvm

namespace phasewalk {

/// A running 64-bit hash of words and text.
class Mixer {
public:
  template <typename... Parts> explicit Mixer(const Parts &...parts) { add(parts...); }

  template <typename... Parts> Mixer &add(const Parts &...parts) {
    (addPart(parts), ...);
    return *this;
  }
  uint64_t value() const { return state; }

private:
  template <typename Part> void addPart(const Part &part) {
    if constexpr (std::is_convertible_v<Part, llvm::StringRef>)
      addText(part);
    else
      addWord(static_cast<uint64_t>(part));
  }
  void addText(llvm::StringRef text);
  void addWord(uint64_t word) {
    // SplitMix64's finaliser. Without the rotation, a node that holds its own hash would cancel it.
    state = (std::rotl(state, 23) ^ word) + 0x9e3779b97f4a7c15;
    state = (state ^ (state >> 30)) * 0xbf58476d1ce4e5b9;
    state = (state ^ (state >> 27)) * 0x94d049bb133111eb;
    state ^= state >> 31;
  }

  uint64_t state = 0;
};

/// Remembers hashes by address, so it must not outlive a change to the module.
class StructureHasher {
public:
  explicit StructureHasher(const llvm::Module &module);

  uint64_t ofType(llvm::Type *type);
  uint64_t ofAttributes(llvm::AttributeSet attributes);
  uint64_t ofAttributes(llvm::AttributeList attributes);
  /// Of a constant, inline assembly or metadata. A global counts by its name alone.
  uint64_t ofValue(const llvm::Value *value);
  uint64_t ofMetadata(const llvm::Metadata *metadata);

  /// A distinct metadata node, such as a loop's, has no name, so it is hashed by the order in which
  /// it was first met. This returns the nodes met since the last call, and restarts the numbering.
  std::vector<const llvm::MDNode *> takeDistinctNodes();

  /// The globals and constant expressions met so far: the constants whose uses passes walk.
  llvm::ArrayRef<const llvm::Constant *> sharedConstants() const { return shared; }

private:
  uint64_t ofConstant(const llvm::Constant *constant);
  uint64_t ofNode(const llvm::MDNode *node);
  unsigned numberIfUnnamed(const llvm::GlobalValue &global);

  const llvm::Module &module;
  /// The hashes of types, attributes, constants, and metadata that reaches no distinct node.
  llvm::DenseMap<const void *, uint64_t> known;
  llvm::DenseMap<const llvm::MDNode *, uint64_t> knownUntilTaken;
  std::vector<const llvm::MDNode *> distinctNodes;
  /// Goes up whenever a hash depends on the numbering of distinct nodes. A node whose hashing left
  /// it unchanged can be kept in `known`.
  unsigned distinctVisits = 0;
  llvm::DenseMap<const llvm::GlobalValue *, unsigned> unnamedGlobals;
  std::vector<const llvm::Constant *> shared;
};

} // namespace phasewalk
