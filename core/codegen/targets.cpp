#include "core/codegen/targets.h"

#include "core/llvm_compat/hidden_options.h"

#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;

namespace phasewalk {
namespace {

// The native build's LLVM has more back ends than these. They stay unregistered, so that the native
// and WebAssembly builds behave alike.
bool registerBackEnds() {
  LLVMInitializeWebAssemblyTargetInfo();
  LLVMInitializeWebAssemblyTarget();
  LLVMInitializeWebAssemblyTargetMC();
  LLVMInitializeWebAssemblyAsmPrinter();
  LLVMInitializeWebAssemblyAsmParser();
  LLVMInitializeX86TargetInfo();
  LLVMInitializeX86Target();
  LLVMInitializeX86TargetMC();
  LLVMInitializeX86AsmPrinter();
  LLVMInitializeX86AsmParser();
  return true;
}

} // namespace

std::unique_ptr<TargetMachine> createTargetMachine(StringRef triple, CodeGenOptLevel level,
                                                   std::optional<Reloc::Model> relocation) {
  [[maybe_unused]] static const bool registered = registerBackEnds();
  std::string whyNot;
  const Target *target = TargetRegistry::lookupTarget(triple, whyNot);
  if (!target)
    return nullptr;
  TargetOptions options;
  options.UseInitArray = true;
  options.DataSections = Triple(triple).hasDefaultDataSections();
  return std::unique_ptr<TargetMachine>(target->createTargetMachine(
      triple, /*CPU=*/"", /*Features=*/"", options, relocation, std::nullopt, level));
}

void selectBackEnd(StringRef triple) {
  compat::setFewestJumpTableEntries(triple.starts_with("wasm") ? std::optional(2U) : std::nullopt);
}

} // namespace phasewalk
