#include "core/search/graph/shell_table.h"

#include "llvm/ADT/STLExtras.h"

namespace phasewalk {

Shell::Shell(Hash hash, ShellOutline outline) : ownHash(hash), outline(std::move(outline)) {
  for (const ShellPart &part : this->outline.parts)
    entries.push_back(Hash::of(part).low);
  llvm::sort(entries);
}

bool Shell::contains(const Shell &other) {
  auto [known, isNew] = compared.try_emplace(&other);
  if (isNew)
    known->second = std::ranges::includes(entries, other.entries);
  return known->second;
}

Shell &ShellTable::intern(const ShellOutline &outline) {
  constexpr size_t bytesPerPart = 64;
  Hash hash = outline.hash();
  auto [entry, isNew] = shells.try_emplace(hash, hash, outline);
  if (isNew)
    bytes += entry->second.entries.size() * bytesPerPart;
  return entry->second;
}

Shell &ShellTable::declare(Shell &shell, const ShellPart &declaration) {
  Shell *&grown = shell.afterDeclaring[declaration];
  if (!grown) {
    ShellOutline outline = shell.outline;
    outline.declare(declaration);
    grown = &intern(outline);
  }
  return *grown;
}

} // namespace phasewalk
