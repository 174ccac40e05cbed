#include "core/state/sample.h"

#include "core/module/extract.h"
#include "core/support/hash.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace phasewalk {
namespace {

using Functions = SetVector<const Function *>;

/// Larger callees are seldom inlined at -Oz.
constexpr unsigned largestHelper = 60;
/// No member is larger than this share of the sample, so that the sample has variety.
constexpr size_t fewestMembers = 6;

/// It goes with its one caller, into which it will be inlined.
bool isPartOfCaller(const Function &function) {
  return function.hasLocalLinkage() && function.hasOneUse() && !function.hasAddressTaken();
}

/// `callers` and all that they call, directly or not, through callees that `isWanted`.
Functions withCallees(Functions callers, function_ref<bool(const Function &)> isWanted) {
  // NOLINTNEXTLINE(modernize-loop-convert): the set grows on the way.
  for (size_t next = 0; next < callers.size(); ++next)
    for (const Instruction &instruction : instructions(*callers[next]))
      if (const auto *call = dyn_cast<CallBase>(&instruction))
        if (const Function *callee = call->getCalledFunction();
            callee && !callers.contains(callee) && canBeExtracted(*callee) && isWanted(*callee))
          callers.insert(callee);
  return callers;
}

Functions drawMembers(const Module &module, size_t wanted) {
  std::vector<std::pair<Hash, const Function *>> roots;
  for (const Function &function : module)
    if (canBeExtracted(function) && !function.isDeclarationForLinker() && !isPartOfCaller(function))
      roots.emplace_back(Hash::of(function.getName()), &function);
  stable_sort(roots, less_first());

  Functions members;
  size_t total = 0;
  for (const Function *root : make_second_range(roots)) {
    Functions group;
    group.insert(root);
    group = withCallees(std::move(group), isPartOfCaller);
    size_t size = 0;
    for (const Function *function : group)
      size += function->getInstructionCount();
    if (size > wanted / fewestMembers)
      continue;
    members.set_union(group);
    total += size;
    if (total >= wanted)
      break;
  }
  return total >= wanted / 2 ? members : Functions();
}

} // namespace

std::unique_ptr<Module> sampleFunctions(const Module &module, size_t instructions) {
  Functions members = drawMembers(module, instructions);
  if (members.empty())
    return nullptr;
  Functions all = withCallees(members, [](const Function &callee) {
    return callee.getInstructionCount() <= largestHelper && !callee.isInterposable();
  });
  ValueToValueMapTy copies;
  std::unique_ptr<Module> sample = extractFunctions(all.getArrayRef(), Variables::Declared, copies);
  for (const Function *function : all) {
    auto *copy = cast<Function>(copies[function]);
    if (!members.contains(function)) {
      copy->setLinkage(GlobalValue::AvailableExternallyLinkage);
      copy->setComdat(nullptr);
    } else if (!isPartOfCaller(*function) && function->isDiscardableIfUnused()) {
      // Its other callers are left out, so nothing else would keep it.
      copy->setLinkage(GlobalValue::ExternalLinkage);
    }
  }
  return sample;
}

} // namespace phasewalk
