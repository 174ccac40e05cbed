#include "core/inspect/remarks.h"

#include "core/inspect/labels.h"
#include "core/passes/optimizer.h"
#include "core/passes/sequence.h"
#include "core/support/error.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/DiagnosticHandler.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace phasewalk {
namespace {

Remark describe(const DiagnosticInfoIROptimization &info) {
  Remark remark{.kind = Remark::Missed,
                .pass = info.getPassName().str(),
                .name = info.getRemarkName().str(),
                .function = labelOf(info.getFunction())};
  // The kind stays Missed for a warning that a pragma could not be obeyed, as well as for a miss.
  if (info.isPassed())
    remark.kind = Remark::Passed;
  else if (!info.isMissed() && info.getSeverity() == DS_Remark)
    remark.kind = Remark::Analysis;
  if (const auto *block = dyn_cast_or_null<BasicBlock>(info.getCodeRegion()))
    remark.block = block->getName();
  if (info.isLocationAvailable())
    remark.location = sys::path::remove_leading_dotslash(info.getLocationStr());
  // Unlike getMsg, this keeps the extra arguments, which often hold the reason.
  for (const auto &argument : info.getArgs())
    remark.message += argument.Val;
  return remark;
}

class Collector : public DiagnosticHandler {
public:
  bool handleDiagnostics(const DiagnosticInfo &diagnostic) override {
    const auto *info = dyn_cast<DiagnosticInfoIROptimization>(&diagnostic);
    if (!info)
      return DiagnosticHandler::handleDiagnostics(diagnostic);
    Remark remark = describe(*info);
    std::string key = join_items('\n', remark.pass, remark.name, remark.function, remark.block,
                                 remark.location, remark.message);
    if (auto [place, isNew] = places.try_emplace(key, remarks.size()); isNew)
      remarks.push_back(std::move(remark));
    else
      ++remarks[place->second].count;
    return true;
  }

  bool isAnalysisRemarkEnabled(StringRef) const override { return true; }
  bool isMissedOptRemarkEnabled(StringRef) const override { return true; }
  bool isPassedOptRemarkEnabled(StringRef) const override { return true; }
  bool isAnyRemarkEnabled() const override { return true; }

  std::vector<Remark> remarks;

private:
  StringMap<size_t> places;
};

} // namespace

Expected<std::vector<Remark>> collectRemarks(Module &module, const Step &step) {
  if (step.kind() == Step::Kind::UserPass)
    return std::vector<Remark>();
  auto owner = std::make_unique<Collector>();
  Collector &collector = *owner;
  module.getContext().setDiagnosticHandler(std::move(owner));
  TRY(Optimizer(module.getTargetTriple()).take(module, step));
  return std::move(collector.remarks);
}

} // namespace phasewalk
