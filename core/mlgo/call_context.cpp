#include "core/mlgo/call_context.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

#include <cmath>

using namespace llvm;

namespace phasewalk::mlgo {

std::array<double, callContextWidth> callContext(const CallBase &call, int64_t costEstimate,
                                                 int64_t callerInstructions) {
  const Function &callee = *call.getCalledFunction();
  double body = 0;
  double calls = 0;
  for (const Instruction &instruction : instructions(callee)) {
    const auto *intrinsic = dyn_cast<IntrinsicInst>(&instruction);
    body += !intrinsic || !intrinsic->isAssumeLikeIntrinsic();
    calls += !intrinsic && isa<CallBase>(instruction);
  }

  // Growth is in instructions. If the callee can be deleted, it is the growth from inlining all its
  // calls, and otherwise from inlining this one. LLVM's cost estimate counts 5 for each
  // instruction, and already has the cost of the call taken off.
  bool isDeletable = callee.isDiscardableIfUnused() && !callee.hasAddressTaken();
  double sites = isDeletable ? callee.getNumUses() : 1;
  double copies = sites - isDeletable;
  double perCall = call.arg_size() + 1;
  double countedGrowth = (copies * body) - (sites * perCall);
  double estimatedGrowth =
      (copies * static_cast<double>(costEstimate) / 5) - (isDeletable * perCall);

  auto scaled = [](double count) { return std::asinh(count / 4); };
  return {isDeletable * 2.0,
          copies == 0 ? 2.0 : 0.0,
          isDeletable * scaled(countedGrowth),
          isDeletable * scaled(estimatedGrowth),
          !isDeletable * scaled(countedGrowth),
          !isDeletable * scaled(estimatedGrowth),
          scaled(body / 4),
          scaled(calls),
          scaled(perCall),
          scaled(static_cast<double>(callerInstructions) / 16)};
}

} // namespace phasewalk::mlgo
