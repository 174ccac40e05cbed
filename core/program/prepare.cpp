#include "core/program/prepare.h"

#include "core/program/live_module.h"
#include "core/program/newer_ir.h"
#include "core/program/targets.h"
#include "core/support/limits.h"
#include "core/support/names.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/AsmParser/Parser.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/Transforms/IPO/Internalize.h"

using namespace llvm;

namespace phasewalk {
namespace {

/// As in `opt`, a module without a data layout gets its target's.
std::optional<std::string> inferLayout(StringRef triple, StringRef layout) {
  if (layout.empty())
    if (std::unique_ptr<TargetMachine> target = createTargetMachine(triple))
      return target->createDataLayout().getStringRepresentation();
  return std::nullopt;
}

Expected<std::unique_ptr<Module>> parse(StringRef name, StringRef data, LLVMContext &context,
                                        std::set<std::string> &rewritten) {
  if (data.size() >= 4 && isBitcode(data.bytes_begin(), data.bytes_end())) {
    auto module =
        parseBitcodeFile(MemoryBufferRef(data, name), context, ParserCallbacks(inferLayout));
    if (!module)
      return inputError(name + ": cannot read this bitcode (" + toString(module.takeError()) +
                        "). If it is from LLVM 20 or later, export it as text with -S.");
    return module;
  }
  if (data.contains('\0'))
    return inputError(name + " is neither LLVM bitcode nor UTF-8 text.");

  data.consume_front("\xEF\xBB\xBF");
  std::string text = rewriteNewerIr(data, rewritten);
  SMDiagnostic problem;
  auto module = std::make_unique<Module>(name, context);
  if (!parseAssemblyInto(MemoryBufferRef(text, name), module.get(), nullptr, problem, nullptr,
                         inferLayout))
    return module;
  constexpr size_t longestLine = 200;
  return inputError(name + ":" + Twine(problem.getLineNo()) + ":" +
                    Twine(problem.getColumnNo() + 1) + ": " + problem.getMessage() + "\n" +
                    problem.getLineContents().take_front(longestLine).rtrim());
}

/// Removes debug information and all named metadata but the flags that code generation reads.
/// Returns whether there was debug information.
bool stripMetadata(Module &module) {
  bool hadDebugInfo = StripDebugInfo(module);
  SmallVector<MDNode *> flags;
  if (NamedMDNode *named = module.getModuleFlagsMetadata())
    append_range(flags, named->operands());
  while (!module.named_metadata_empty())
    module.eraseNamedMetadata(&*module.named_metadata_begin());
  for (MDNode *flag : flags) {
    StringRef key = cast<MDString>(flag->getOperand(1))->getString();
    if (key != "Debug Info Version" && key != "Dwarf Version")
      module.getOrInsertModuleFlagsMetadata()->addOperand(flag);
  }
  return hadDebugInfo;
}

unsigned removeOptnone(Module &module) {
  unsigned marked = 0;
  for (Function &function : module) {
    if (!function.hasOptNone())
      continue;
    function.removeFnAttr(Attribute::OptimizeNone);
    function.removeFnAttr(Attribute::NoInline);
    ++marked;
  }
  return marked;
}

void markMinsize(Module &module) {
  for (Function &function : module) {
    if (function.isDeclaration())
      continue;
    function.removeFnAttr(Attribute::OptimizeForDebugging);
    function.addFnAttr(Attribute::MinSize);
    function.addFnAttr(Attribute::OptimizeForSize);
  }
}

Error exportOnly(Module &module, ArrayRef<std::string> exports) {
  std::vector<StringRef> defined;
  for (const GlobalValue &global : module.global_values())
    if (!global.isDeclaration() && !global.hasLocalLinkage())
      defined.push_back(global.getName());
  for (const std::string &name : exports)
    if (!is_contained(defined, name))
      return unknownName("symbol to export", name, defined);
  internalizeModule(
      module, [&](const GlobalValue &global) { return is_contained(exports, global.getName()); });
  return Error::success();
}

} // namespace

Expected<PreparedProgram> prepareProgram(StringRef name, StringRef data,
                                         const ProgramOptions &options) {
  if (data.size() > limits::programBytes)
    return inputError(name + " is over the limit of " + Twine(limits::programBytes >> 20) +
                      " MiB for a program.");

  LLVMContext context;
  std::set<std::string> rewritten;
  TRY_SET(std::unique_ptr<Module> module, parse(name, data, context, rewritten));
  if (Error invalid = verify(*module))
    return inputError(name + ": " + toString(std::move(invalid)));

  PreparedProgram prepared;
  module->setSourceFileName("-");
  bool hadDebugInfo = stripMetadata(*module);
  prepared.instructions = module->getInstructionCount();
  if (prepared.instructions > limits::programInstructions)
    return inputError(name + " is over the limit of " + Twine(limits::programInstructions) +
                      " instructions.");

  dropUnknownFeatures(*module, rewritten);
  if (!rewritten.empty())
    prepared.notes.push_back("Rewrote IR that is newer than LLVM 19: " + join(rewritten, ", ") +
                             ".");
  if (unsigned marked = removeOptnone(*module))
    prepared.notes.push_back("Removed optnone and noinline from " + std::to_string(marked) +
                             (marked == 1 ? " function" : " functions") +
                             ", or no pass would have done anything.");
  if (options.minsize)
    markMinsize(*module);
  if (!options.exports.empty())
    TRY(exportOnly(*module, options.exports));

  prepared.differsFromInput =
      hadDebugInfo || !prepared.notes.empty() || options.minsize || !options.exports.empty();
  prepared.triple = module->getTargetTriple();
  prepared.bitcode = writeBitcode(*module);
  return prepared;
}

} // namespace phasewalk
