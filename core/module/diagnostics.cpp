#include "core/module/diagnostics.h"

#include "core/support/error.h"

#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/IR/LLVMContext.h"

using namespace llvm;

namespace phasewalk {

Error catchDiagnostics(LLVMContext &context, function_ref<void()> work) {
  std::string firstError;
  context.setDiagnosticHandlerCallBack(
      [](const DiagnosticInfo *diagnostic, void *destination) {
        auto &text = *static_cast<std::string *>(destination);
        if (diagnostic->getSeverity() != DS_Error || !text.empty())
          return;
        raw_string_ostream out(text);
        DiagnosticPrinterRawOStream printer(out);
        diagnostic->print(printer);
      },
      &firstError);
  work();
  context.setDiagnosticHandlerCallBack(nullptr);
  return firstError.empty() ? Error::success() : stepError(StringRef(firstError).trim());
}

} // namespace phasewalk
