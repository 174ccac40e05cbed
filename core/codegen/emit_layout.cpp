#include "core/codegen/emit_layout.h"

#include "core/support/error.h"
#include "core/support/llvm_release.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace phasewalk {
namespace {

struct TypesInMemory {
  explicit TypesInMemory(const Module &module);

  /// The types that are kept in memory, and all the types inside them. A type that lives only in
  /// registers, such as `{ i128, i1 }` from an overflow check, has no layout to depend on.
  SetVector<Type *> stored;
  /// The types of variadic arguments, which are placed by their alignment in a buffer for the
  /// callee.
  SetVector<Type *> variadic;
};

TypesInMemory::TypesInMemory(const Module &module) {
  for (StructType *type : module.getIdentifiedStructTypes())
    stored.insert(type);
  for (const GlobalVariable &variable : module.globals())
    stored.insert(variable.getValueType());
  for (const Function &function : module)
    for (const Instruction &instruction : instructions(function)) {
      if (const auto *slot = dyn_cast<AllocaInst>(&instruction))
        stored.insert(slot->getAllocatedType());
      else if (const auto *address = dyn_cast<GetElementPtrInst>(&instruction))
        stored.insert(address->getSourceElementType());
      else if (const auto *load = dyn_cast<LoadInst>(&instruction))
        stored.insert(load->getType());
      else if (const auto *store = dyn_cast<StoreInst>(&instruction))
        stored.insert(store->getValueOperand()->getType());
      else if (const auto *call = dyn_cast<CallBase>(&instruction))
        for (const Use &argument :
             drop_begin(call->args(), call->getFunctionType()->getNumParams()))
          variadic.insert(argument->getType());
    }
  for (size_t next = 0; next < stored.size(); ++next)
    stored.insert(stored[next]->subtype_begin(), stored[next]->subtype_end());
}

bool isLaidOutAlike(Type *type, const DataLayout &a, const DataLayout &b) {
  if (!type->isSized())
    return true;
  auto *structure = dyn_cast<StructType>(type);
  return a.getTypeAllocSize(type) == b.getTypeAllocSize(type) &&
         (!structure || a.getStructLayout(structure)->getMemberOffsets() ==
                            b.getStructLayout(structure)->getMemberOffsets());
}

Error refuse(const Module &module, const Type &type, StringRef role) {
  constexpr size_t longestType = 120;
  std::string printed;
  raw_string_ostream(printed) << type;
  return inputError("Cannot generate code for " + module.getTargetTriple() +
                    ": the program's data layout places " + role + " `" +
                    StringRef(printed).take_front(longestType) +
                    "` differently from " THIS_LLVM
                    "'s back end, so the code would be wrong. The usual "
                    "cause is a 128-bit integer, which later versions align to 16 bytes on wasm32. "
                    "Compile for x86-64, or hold it as two 64-bit halves.");
}

} // namespace

Error adoptLayout(Module &module, const DataLayout &backEnd) {
  const DataLayout &own = module.getDataLayout();
  if (own != backEnd && !module.getDataLayoutStr().empty()) {
    TypesInMemory types(module);
    for (Type *type : types.stored)
      if (!isLaidOutAlike(type, own, backEnd))
        return refuse(module, *type, "the type");
    for (Type *type : types.variadic)
      if (type->isSized() && own.getABITypeAlign(type) != backEnd.getABITypeAlign(type))
        return refuse(module, *type, "a variadic argument of type");
  }
  module.setDataLayout(backEnd);
  return Error::success();
}

} // namespace phasewalk
