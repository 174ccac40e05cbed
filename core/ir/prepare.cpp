#include "core/ir/prepare.h"

#include "core/codegen/emit.h"
#include "core/codegen/targets.h"
#include "core/ir/line_tables.h"
#include "core/module/diagnostics.h"
#include "core/module/entry_point.h"
#include "core/module/live_module.h"
#include "core/passes/clang_levels.h"
#include "core/passes/optimizer.h"
#include "core/support/limits.h"
#include "core/support/llvm_release.h"
#include "core/support/names.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/InlineCost.h"
#include "llvm/IR/Module.h"
#include "llvm/Linker/Linker.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/Transforms/IPO/Internalize.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace phasewalk {
namespace {

Error linkInto(Module &whole, std::unique_ptr<Module> part, StringRef name) {
  Triple wholeTriple(whole.getTargetTriple());
  Triple partTriple(part->getTargetTriple());
  if (!wholeTriple.str().empty() && !partTriple.str().empty() &&
      wholeTriple.getArch() != partTriple.getArch())
    return inputError(name + " is for " + partTriple.str() + ", and the files before it are for " +
                      wholeTriple.str() + ". A program has one target.");
  auto link = [&] { Linker::linkModules(whole, std::move(part)); };
  if (Error error = catchDiagnostics(whole.getContext(), link))
    return inputError(name +
                      " cannot be linked with the files before it: " + toString(std::move(error)));
  return Error::success();
}

Expected<ReadModule> readAll(ArrayRef<IrFile> files, LLVMContext &context) {
  ReadModule whole;
  for (const IrFile &file : files) {
    if (file.data.size() > limits::programBytes)
      return inputError(file.name + " is over the limit of " + Twine(limits::programBytes >> 20) +
                        " MiB for a program.");
    TRY_SET(ReadModule part, readIr(file, context));
    if (!whole.module || whole.module->getTargetTriple().empty())
      TRY(requireBackEnd(part.module->getTargetTriple()));
    whole.hadDebugInfo |= part.hadDebugInfo;
    append_range(whole.notes, part.notes);
    if (!file.isCompiled)
      whole.rewritten.merge(part.rewritten);
    if (whole.module) {
      TRY(linkInto(*whole.module, std::move(part.module), file.name));
    } else {
      whole.module = std::move(part.module);
    }
  }
  TRY(checkInstructions("The program", whole.module->getInstructionCount()));
  return whole;
}

template <typename Row> Error checkKey(ArrayRef<Row> rows, StringRef kind, StringRef name) {
  std::vector<StringRef> names;
  for (const Row &row : rows)
    names.emplace_back(row.Key);
  return is_contained(names, name) ? Error::success() : unknownName(kind, name, names);
}

/// Sets the processor and features of each function. This matters for files of IR, since Clang has
/// already set them in what it compiled.
Error setProcessor(Module &module, StringRef cpu, ArrayRef<std::string> features) {
  std::unique_ptr<TargetMachine> target = createTargetMachine(module.getTargetTriple());
  if (!target)
    return inputError(
        "A processor or features can be chosen only for these targets: " + describeTargets() + ".");
  const MCSubtargetInfo &known = *target->getMCSubtargetInfo();
  if (!cpu.empty())
    TRY(checkKey(known.getAllProcessorDescriptions(), "processor", cpu));
  for (StringRef feature : features)
    TRY(checkKey(known.getAllProcessorFeatures(), "feature", feature.drop_front()));

  for (Function &function : module) {
    if (function.isDeclaration())
      continue;
    if (!cpu.empty())
      function.addFnAttr("target-cpu", cpu);
    SmallVector<StringRef> all;
    function.getFnAttribute("target-features")
        .getValueAsString()
        .split(all, ',', -1, /*KeepEmpty=*/false);
    for (StringRef feature : features)
      if (!is_contained(all, feature))
        all.push_back(feature);
    if (!features.empty())
      function.addFnAttr("target-features", join(all, ","));
  }
  return Error::success();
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

/// Splits coroutines into plain functions, and returns whether there were any. No back end accepts
/// an unsplit coroutine, and the user's steps might never split it.
Expected<bool> lowerCoroutines(Module &module) {
  if (none_of(module,
              [](const Function &each) { return each.getName().starts_with("llvm.coro."); }))
    return false;
  TRY(Optimizer(module.getTargetTriple()).run(module, "coro-early,cgscc(coro-split),coro-cleanup"));
  for (Function &function : make_early_inc_range(module))
    if (function.getName().starts_with("llvm.coro.") && function.use_empty())
      function.eraseFromParent();
  return true;
}

/// Inlines the calls of `always_inline` functions that are `available_externally`, and returns
/// whether there were any. No code is generated for such a function, and its library need not
/// export it (libstdc++ has many), so a call that was left might not link. Clang too inlines them
/// at every level.
bool inlineUnexportedCallees(Module &module) {
  bool hasInlined = false;
  for (Function &callee : module) {
    if (!callee.hasAvailableExternallyLinkage() ||
        !callee.hasFnAttribute(Attribute::AlwaysInline) || !isInlineViable(callee).isSuccess())
      continue;
    SmallSetVector<CallBase *, 8> calls;
    for (User *user : callee.users())
      if (auto *call = dyn_cast<CallBase>(user); call && call->getCalledFunction() == &callee)
        calls.insert(call);
    for (CallBase *call : calls) {
      InlineFunctionInfo info;
      hasInlined |= InlineFunction(*call, info, /*MergeAttributes=*/true).isSuccess();
    }
  }
  return hasInlined;
}

Error exportOnly(Module &module, ArrayRef<std::string> exports) {
  // For WebAssembly, clang gives `main` one of two other names, which the C library calls.
  auto sourceName = [](const GlobalValue &global) {
    StringRef name = global.getName();
    return name == "__main_void" || name == "__main_argc_argv" ? "main" : name;
  };
  std::vector<StringRef> defined;
  for (const GlobalValue &global : module.global_values())
    if (!global.isDeclaration() && !global.hasLocalLinkage())
      defined.push_back(sourceName(global));
  for (const std::string &name : exports)
    if (!is_contained(defined, name))
      return unknownName("symbol to export", name, defined);
  internalizeModule(
      module, [&](const GlobalValue &global) { return is_contained(exports, sourceName(global)); });
  return Error::success();
}

std::vector<std::string> describeRewrites(std::set<std::string> spellings) {
  std::vector<std::string> notes;
  std::vector<StringRef> older;
  for (StringRef attribute : {"byval", "inalloca", "sret"})
    if (spellings.erase(attribute.str()))
      older.push_back(attribute);
  if (!older.empty())
    notes.push_back("Added the types that older IR leaves out of: " + join(older, ", ") + ".");
  if (!spellings.empty())
    notes.push_back("Rewrote IR that is newer than " THIS_LLVM ": " + join(spellings, ", ") + ".");
  return notes;
}

} // namespace

Expected<PreparedProgram> prepareProgram(ArrayRef<IrFile> files, const ProgramOptions &options) {
  LLVMContext context;
  TRY_SET(ReadModule read, readAll(files, context));
  Module &module = *read.module;
  module.setSourceFileName("-");

  PreparedProgram prepared;
  prepared.notes = describeRewrites(std::move(read.rewritten));
  append_range(prepared.notes, read.notes);
  if (unsigned marked = removeOptnone(module))
    prepared.notes.push_back("Removed optnone and noinline from " + std::to_string(marked) +
                             (marked == 1 ? " function" : " functions") +
                             ", or no pass would have done anything.");
  bool setsProcessor = !options.cpu.empty() || !options.features.empty();
  if (setsProcessor)
    TRY(setProcessor(module, options.cpu, options.features));
  if (options.minsize)
    markMinsize(module);
  if (options.functionSections)
    module.setModuleFlag(Module::Max, functionSectionsFlag, 1);
  if (options.dataSections)
    module.setModuleFlag(Module::Max, dataSectionsFlag, 1);
  TRY_SET(bool hadCoroutines, lowerCoroutines(module));
  if (hadCoroutines)
    prepared.notes.emplace_back(
        "Split coroutines into plain functions, or no code could be generated.");
  if (inlineUnexportedCallees(module))
    prepared.notes.emplace_back(
        "Inlined the always_inline functions of libraries, or the code might not link.");
  if (!options.exports.empty())
    TRY(exportOnly(module, options.exports));
  if (files.front().keepsLines && module.debug_compile_units().empty())
    useOwnTextAsSource(module, "prepared.ll");

  prepared.differsFromInput = files.size() > 1 || files.front().isCompiled || read.hadDebugInfo ||
                              !prepared.notes.empty() || setsProcessor || options.minsize ||
                              !options.exports.empty();
  prepared.instructions = module.getInstructionCount();
  prepared.isPositionIndependent = module.getPICLevel() != PICLevel::NotPIC;
  prepared.hasFunctionSections = module.getModuleFlag(functionSectionsFlag) != nullptr;
  prepared.hasDataSections = module.getModuleFlag(dataSectionsFlag) != nullptr;
  prepared.whyNotRunnable = whyNotRunnable(module);
  prepared.triple = module.getTargetTriple();
  prepared.bitcode = writeBitcode(module);
  return prepared;
}

Expected<PreparedProgram> prepareProgram(StringRef name, StringRef data,
                                         const ProgramOptions &options) {
  return prepareProgram(IrFile{name, data}, options);
}

} // namespace phasewalk
