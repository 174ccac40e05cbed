#include "core/codegen/targets.h"

#include "core/llvm_compat/hidden_options.h"
#include "core/support/needs.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;

namespace phasewalk {
namespace {

const Target *registeredTarget(StringRef triple) {
  [[maybe_unused]] static const bool isRegistered = (registerBackEnds(), true);
  std::string whyNot;
  return TargetRegistry::lookupTarget(triple, whyNot);
}

} // namespace

ArrayRef<TargetRow> allTargets() {
  using enum TargetRow::Trait;
  static constexpr TargetRow table[] = {
#define TARGET(name, backEnd, triple, library, traits, flags, description)                         \
  {name, #backEnd, triple, library, traits, flags, description},
#include "core/codegen/targets.def"
#undef TARGET
  };
  return table;
}

const TargetRow *targetFor(StringRef triple) {
  Triple::ArchType wanted = Triple(triple).getArch();
  const TargetRow *kindred = nullptr;
  for (const TargetRow &row : allTargets()) {
    Triple::ArchType own = Triple(row.triple).getArch();
    if (own == wanted)
      return &row;
    // The architectures of one back end share the prefix of their intrinsics.
    if (!kindred && Triple::getArchTypePrefix(own) == Triple::getArchTypePrefix(wanted))
      kindred = &row;
  }
  return kindred;
}

std::string describeTargets() {
  auto names = map_range(allTargets().drop_back(),
                         [](const TargetRow &row) -> StringRef { return row.name; });
  return join(names, ", ") + " and " + allTargets().back().name.str();
}

Error requireBackEnd(StringRef triple) {
  const TargetRow *row = targetFor(triple);
  if (!row || registeredTarget(triple))
    return Error::success();
  return unmet(NeedsBackEnd{.name = row->backEnd.str()});
}

std::unique_ptr<TargetMachine> createTargetMachine(StringRef triple, CodeGenOptLevel level,
                                                   std::optional<Reloc::Model> relocation) {
  const Target *target = registeredTarget(triple);
  if (!target)
    return nullptr;
  // These are where the defaults of `llc` differ from those of the class.
  TargetOptions options;
  options.NoTrappingFPMath = false;
  options.EmulatedTLS = Triple(triple).hasDefaultEmulatedTLS();
  options.EnableTLSDESC = Triple(triple).hasDefaultTLSDESC();
  options.UseInitArray = true;
  return std::unique_ptr<TargetMachine>(target->createTargetMachine(
      triple, /*CPU=*/"", /*Features=*/"", options, relocation, std::nullopt, level));
}

void selectBackEnd(StringRef triple) {
  compat::setFewestJumpTableEntries(triple.starts_with("wasm") ? std::optional(2U) : std::nullopt);
}

} // namespace phasewalk
