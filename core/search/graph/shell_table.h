// The shells that one search has met, as its coordinator knows them: by hashes, with no IR. A shell
// is all of a module but its function bodies.
#pragma once

#include "core/module/digest.h"

#include "llvm/ADT/DenseMap.h"

#include <map>
#include <unordered_map>

namespace phasewalk {

class Shell {
  friend class ShellTable;

public:
  Shell(Hash hash, ShellOutline outline);

  Hash hash() const { return ownHash; }
  /// Whether it has every global and declaration of the other, unchanged.
  bool contains(const Shell &other);

private:
  Hash ownHash;
  ShellOutline outline;
  /// A hash of each part, sorted.
  std::vector<uint64_t> entries;
  llvm::DenseMap<const Shell *, bool> compared;
  std::map<ShellPart, Shell *> afterDeclaring;
};

class ShellTable {
public:
  Shell &intern(const ShellOutline &outline);
  /// The shell after a pass has asked for the declaration. It is `shell` itself if that has it.
  Shell &declare(Shell &shell, const ShellPart &declaration);
  size_t memory() const { return bytes; }

private:
  std::unordered_map<Hash, Shell> shells;
  size_t bytes = 0;
};

} // namespace phasewalk
