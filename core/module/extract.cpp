#include "core/module/extract.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace phasewalk {
namespace {

/// The functions, and every global and constant that their copies will name.
SetVector<const Constant *> constantsNamedBy(ArrayRef<const Function *> functions,
                                             Variables variables) {
  SetVector<const Constant *> named(functions.begin(), functions.end());
  auto addOperands = [&](const User &user) {
    for (const Value *operand : user.operand_values())
      if (isa_and_present<Constant>(operand) && !isa<ConstantData>(operand))
        named.insert(cast<Constant>(operand));
  };
  for (const Function *function : functions) {
    addOperands(*function);
    for_each(instructions(*function), addOperands);
  }
  // NOLINTNEXTLINE(modernize-loop-convert): the set grows on the way.
  for (size_t next = 0; next < named.size(); ++next)
    if (!isa<GlobalValue>(named[next]) ||
        (isa<GlobalVariable>(named[next]) && variables == Variables::Defined))
      addOperands(*named[next]);
  return named;
}

} // namespace

bool canBeExtracted(const Function &function) {
  return !function.isDeclaration() && none_of(function, std::mem_fn(&BasicBlock::hasAddressTaken));
}

std::unique_ptr<Module> extractFunctions(ArrayRef<const Function *> functions, Variables variables,
                                         ValueToValueMapTy &copies) {
  const Module &whole = *functions.front()->getParent();
  SetVector<const Constant *> named = constantsNamedBy(functions, variables);
  std::unique_ptr<Module> part = CloneModule(whole, copies, [&](const GlobalValue *global) {
    return isa<GlobalVariable>(global) ? variables == Variables::Defined && named.contains(global)
                                       : is_contained(functions, global);
  });
  for (const GlobalValue &global : whole.global_values())
    if (!named.contains(&global))
      cast<GlobalValue>(copies[&global])->eraseFromParent();
  return part;
}

} // namespace phasewalk
