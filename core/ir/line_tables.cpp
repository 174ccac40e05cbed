#include "core/ir/line_tables.h"

#include "core/module/listing.h"

#include "llvm/IR/DIBuilder.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Verifier.h"

using namespace llvm;

namespace phasewalk {
namespace {

constexpr StringLiteral debugVersionFlag = "Debug Info Version";

void removeDebugFlags(Module &module) {
  NamedMDNode *named = module.getModuleFlagsMetadata();
  if (!named)
    return;
  SmallVector<MDNode *> flags(named->operands());
  named->clearOperands();
  for (MDNode *flag : flags) {
    // The module has not been verified yet, so a flag may have any shape.
    const auto *key =
        flag->getNumOperands() > 1 ? dyn_cast_or_null<MDString>(flag->getOperand(1)) : nullptr;
    if (!key || (key->getString() != debugVersionFlag && key->getString() != "Dwarf Version"))
      named->addOperand(flag);
  }
  if (named->getNumOperands() == 0)
    named->eraseFromParent();
}

/// Without this flag, the bitcode reader drops all debug information.
void announceDebugInfo(Module &module) {
  module.addModuleFlag(Module::Warning, debugVersionFlag, DEBUG_METADATA_VERSION);
}

} // namespace

bool stripLineTables(Module &module) {
  removeDebugFlags(module);
  return StripDebugInfo(module);
}

void keepOnlyLineTables(Module &module) {
  // Reading text has emptied the nodes of variables, which the verifier would refuse.
  for (GlobalVariable &variable : module.globals())
    variable.eraseMetadata(LLVMContext::MD_dbg);
  bool isDebugInfoBroken = false;
  if (verifyModule(module, nullptr, &isDebugInfoBroken) || isDebugInfoBroken ||
      module.debug_compile_units().empty()) {
    stripLineTables(module);
    return;
  }
  stripNonLineTableDebugInfo(module);
  // Files that are linked may name different versions of DWARF.
  removeDebugFlags(module);
  announceDebugInfo(module);
}

void attachLineTable(Module &module, StringRef name, std::optional<StringRef> text,
                     function_ref<unsigned(const Value &)> lineOf) {
  DIBuilder builder(module);
  DIFile *file = builder.createFile(name, "", std::nullopt, text);
  builder.createCompileUnit(dwarf::DW_LANG_C, file, "", /*isOptimized=*/true, "", 0, "",
                            DICompileUnit::LineTablesOnly);
  DISubroutineType *type = builder.createSubroutineType(builder.getOrCreateTypeArray({}));
  for (Function &function : module) {
    if (function.isDeclaration())
      continue;
    unsigned first = lineOf(function);
    DISubprogram *scope = builder.createFunction(file, function.getName(), "", file, first, type,
                                                 first, {}, DISubprogram::SPFlagDefinition);
    function.setSubprogram(scope);
    for (Instruction &instruction : instructions(function))
      // The verifier wants every call to have a location, if only that of line 0.
      if (unsigned line = lineOf(instruction); line != 0 || isa<CallBase>(instruction))
        instruction.setDebugLoc(DILocation::get(module.getContext(), line, 0, scope));
  }
  builder.finalize();
  announceDebugInfo(module);
}

void useOwnTextAsSource(Module &module, StringRef file) {
  Listing listing(module);
  attachLineTable(module, file, listing.text,
                  [&](const Value &value) { return listing.rowOf(value); });
}

} // namespace phasewalk
