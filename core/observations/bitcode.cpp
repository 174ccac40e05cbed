#include "core/observations/bitcode.h"

#include "core/module/live_module.h"
#include "core/support/error.h"

#include "llvm/AsmParser/Parser.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/SourceMgr.h"

using namespace llvm;

namespace phasewalk {
namespace {

Expected<std::unique_ptr<Module>> reread(const std::string &ir, LLVMContext &context) {
  SMDiagnostic problem;
  if (std::unique_ptr<Module> module = parseAssembly(MemoryBufferRef(ir, "-"), problem, context))
    return module;
  return stepError("LLVM cannot read back the IR that it printed: " + problem.getMessage());
}

/// Whether the line is a `uselistorder` directive for plain data such as `i32 0`. Those are
/// dropped: no pass walks such uses, and equal states may differ in their order.
bool ordersPlainData(StringRef line) {
  return line.ltrim().starts_with("uselistorder ") && line.find_first_of("%@") == StringRef::npos;
}

} // namespace

Expected<std::string> portableBitcode(const Module &module) {
  std::string printed;
  raw_string_ostream out(printed);
  out.SetBuffered();
  module.print(out, nullptr, /*ShouldPreserveUseListOrder=*/true);
  out.flush();

  std::string ir;
  for (StringRef line : split(printed, '\n'))
    if (!ordersPlainData(line))
      ir.append(line).push_back('\n');
  LLVMContext context;
  TRY_SET(std::unique_ptr<Module> copy, reread(ir, context));
  return writeBitcode(*copy);
}

Expected<std::string> moduleHash(StringRef ir) {
  LLVMContext context;
  TRY_SET(std::unique_ptr<Module> module, reread(ir.str(), context));
  ModuleHash words;
  SmallVector<char, 0> bytes;
  BitcodeWriter writer(bytes);
  writer.writeModule(*module, /*ShouldPreserveUseListOrder=*/false, /*Index=*/nullptr,
                     /*GenerateHash=*/true, &words);
  writer.writeStrtab();

  std::string hex;
  for (uint32_t word : words)
    raw_string_ostream(hex) << format_hex_no_prefix(word, 8);
  return hex;
}

} // namespace phasewalk
