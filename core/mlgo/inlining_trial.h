// Trial inlining: before a policy decides on a call, the call is inlined in a copy of its caller,
// and both versions are simplified and compiled. The difference in bytes is an input of the policy.
//
//   `main` has 120 bytes, and 131 with this call of `swap` inlined       this call: +11
//   `sort` grows by 9 in the same way, and then swap's 44 bytes can go   all calls: -24
#pragma once

#include "core/codegen/emit.h"
#include "core/passes/optimizer.h"

#include "llvm/ADT/StringMap.h"

#include <array>

namespace llvm {
class CallBase;
}

namespace phasewalk::mlgo {

constexpr size_t trialWidth = 4;

/// The trials of one run of the inliner over a module.
class InliningTrials {
public:
  explicit InliningTrials(const llvm::Module &module);

  /// They are all 0 if no trial was made, because inlining is hopeless or the caller is too large.
  /// Saved policies have a weight for each, so none may change within a policy version.
  std::array<double, trialWidth> inputsFor(const llvm::CallBase &call, int64_t costEstimate);

private:
  using Growth = std::optional<double>;

  /// The calls are all in one function, and all of one callee.
  Growth growthOfCaller(llvm::ArrayRef<const llvm::CallBase *> calls);
  Growth growthWithoutCallee(const llvm::Function &callee);
  std::optional<double> bytesOf(const llvm::Function &function,
                                llvm::ArrayRef<const llvm::CallBase *> inlined = {});
  llvm::Expected<double> compile(std::string bitcode);

  Optimizer optimizer;
  CodeGenerator generator;
  /// By callee. Its first call's trial holds for the rest, so that they are decided alike.
  llvm::StringMap<Growth> growthByCallee;
};

} // namespace phasewalk::mlgo
