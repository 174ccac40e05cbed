#include "core/ir/read_ir.h"

#include "core/codegen/targets.h"
#include "core/ir/embedded_bitcode.h"
#include "core/ir/line_tables.h"
#include "core/ir/newer_ir.h"
#include "core/ir/newer_module.h"
#include "core/ir/partial_ir.h"
#include "core/module/live_module.h"
#include "core/support/error.h"
#include "core/support/limits.h"
#include "core/support/llvm_release.h"

#include "llvm/AsmParser/LLParser.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace phasewalk {
namespace {

/// The file looks like IR but is not valid, so the engine may check whether it is another language.
Error malformed(const IrFile &file, const Twine &message) {
  return make_error<Failure>(Failure::Input, message, file.name.str());
}

/// As in `opt`, a module without a data layout gets its target's.
std::optional<std::string> inferLayout(StringRef triple, StringRef layout) {
  if (layout.empty())
    if (std::unique_ptr<TargetMachine> target = createTargetMachine(triple))
      return target->createDataLayout().getStringRepresentation();
  return std::nullopt;
}

Expected<std::unique_ptr<Module>> parseBitcode(const IrFile &file, LLVMContext &context) {
  MemoryBufferRef buffer(file.data, file.name);
  // LLVM 19 might read newer bitcode without complaint, and lose what it does not know.
  std::string producer = expectedToStdOptional(getBitcodeProducerString(buffer)).value_or("");
  StringRef release = producer;
  constexpr unsigned ownVersion = LLVM_VERSION_MAJOR;
  if (unsigned version = 0;
      release.consume_front("LLVM") && !release.consumeInteger(10, version) && version > ownVersion)
    return inputError(file.name + " is bitcode of LLVM " + Twine(version) +
                      ", which " THIS_LLVM " cannot read. Export it as text: " +
                      (release.contains("rust") ? "rustc --emit=llvm-ir" : "clang -S -emit-llvm") +
                      ", or that release's llvm-dis.");

  auto module = parseBitcodeFile(buffer, context, ParserCallbacks(inferLayout));
  if (!module)
    return malformed(file, file.name + ": cannot read this bitcode (" +
                               toString(module.takeError()) +
                               "). If it is from LLVM 20 or later, export it as text with -S.");
  return module;
}

StringRef lineOf(StringRef text, int number) {
  for (; number > 1; --number)
    text = text.split('\n').second;
  return text.split('\n').first;
}

Expected<std::unique_ptr<Module>> parseText(const IrFile &file, LLVMContext &context,
                                            ReadModule &read) {
  StringRef original = file.data;
  if (original.contains('\0'))
    return inputError(file.name + " is neither LLVM bitcode nor UTF-8 text.");
  original.consume_front("\xEF\xBB\xBF");

  TextSize size;
  std::string text = rewriteNewerIr(original, read.rewritten, &size, file.keepsLines);
  if (size.nesting > limits::irNesting)
    return inputError(file.name + " is over the limit of " + Twine(limits::irNesting) +
                      " levels of nested brackets.");
  TRY(checkInstructions(file.name, size.results));

  Gaps gaps = file.isCompiled ? Gaps() : findGaps(text);
  GapTolerance tolerance(gaps);
  SourceMgr sources;
  sources.AddNewSourceBuffer(MemoryBuffer::getMemBuffer(text, file.name), SMLoc());
  // The parser's only warning is for `ptr*`, and an error follows it.
  sources.setDiagHandler([](const SMDiagnostic &, void *) {});
  SMDiagnostic problem;
  auto module = std::make_unique<Module>(file.name, context);
  // Upgrading debug information would abort on a module that is invalid in any other way.
  if (!LLParser(text, sources, problem, module.get(), nullptr, context)
           .Run(/*UpgradeDebugInfo=*/false, inferLayout)) {
    std::string note = describeGaps(gaps, file.name, !module->getTargetTriple().empty());
    if (!note.empty())
      read.notes.push_back(std::move(note));
    return module;
  }

  constexpr size_t longestLine = 200;
  if (file.isCompiled)
    return inputError(file.name +
                      " compiles to IR that " THIS_LLVM " cannot read: " + problem.getMessage() +
                      "\n" + problem.getLineContents().take_front(longestLine));
  std::string cause = explainParseError(problem, text, gaps, context);
  return malformed(file, file.name + ":" + Twine(problem.getLineNo()) + ":" +
                             Twine(problem.getColumnNo() + 1) + ": " + problem.getMessage() +
                             (cause.empty() ? "" : ". ") + cause + "\n" +
                             lineOf(original, problem.getLineNo()).take_front(longestLine).rtrim());
}

Expected<std::unique_ptr<Module>> parseAnyForm(const IrFile &file, LLVMContext &context,
                                               ReadModule &read) {
  if (file.data.size() >= 4 && isBitcode(file.data.bytes_begin(), file.data.bytes_end()))
    return parseBitcode(file, context);
  if (!isMachineCode(file.data))
    return parseText(file, context, read);
  TRY_SET(StringRef bitcode, findEmbeddedBitcode(file));
  read.notes.push_back(("Read the bitcode that is embedded in " + file.name + ".").str());
  return parseBitcode({file.name, bitcode}, context);
}

/// Returns "file:line:column" for a verifier's message, or just the file's name. The verifier knows
/// no line numbers, but it quotes the IR that it objects to, so this looks for that in the text.
std::string placeOfInvalid(const IrFile &file, StringRef message) {
  for (StringRef quoted : drop_begin(split(message, '\n'))) {
    // Attribute groups and metadata are numbered afresh when printed.
    quoted = quoted.split(", !").first.split(", align").first.split(" #").first.trim();
    size_t at = file.data.find(quoted);
    if (quoted.contains(' ') && at != StringRef::npos &&
        file.data.find(quoted, at + 1) == StringRef::npos && !file.data.contains('\0') &&
        !file.isCompiled) {
      StringRef before = file.data.take_front(at);
      return (file.name + ":" + Twine(before.count('\n') + 1) + ":" +
              Twine(at - before.rfind('\n')))
          .str();
    }
  }
  return file.name.str();
}

/// Removes all named metadata but the flags that code generation reads, and the list of the units
/// that line tables belong to.
void stripNamedMetadata(Module &module) {
  for (NamedMDNode &named : make_early_inc_range(module.named_metadata()))
    if (named.getName() != "llvm.module.flags" && named.getName() != "llvm.dbg.cu")
      named.eraseFromParent();
}

} // namespace

Error checkInstructions(StringRef name, size_t instructions) {
  if (instructions > limits::programInstructions)
    return inputError(name + " is over the limit of " + Twine(limits::programInstructions) +
                      " instructions.");
  return Error::success();
}

Expected<ReadModule> readIr(const IrFile &file, LLVMContext &context) {
  ReadModule read;
  TRY_SET(read.module, parseAnyForm(file, context, read));
  Module &module = *read.module;
  TRY(checkInstructions(file.name, module.getInstructionCount()));

  read.hadDebugInfo = !file.keepsLines && stripLineTables(module);
  if (Error unknown = lowerNewerIntrinsics(module, read.rewritten))
    return malformed(file, file.name + ": " + toString(std::move(unknown)));
  respellAttributes(module, read.rewritten);
  if (file.keepsLines)
    keepOnlyLineTables(module);
  if (Error invalid = verify(module)) {
    std::string message = toString(std::move(invalid));
    return malformed(file, placeOfInvalid(file, message) + ": " + message);
  }
  stripNamedMetadata(module);
  dropUnknownFeatures(module, read.rewritten);
  return read;
}

} // namespace phasewalk
