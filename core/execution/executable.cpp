#include "core/execution/executable.h"

#include "core/codegen/emit.h"
#include "core/module/entry_point.h"
#include "core/support/error.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace phasewalk {

void addBlockCounters(Module &module) {
  Type *count = Type::getInt64Ty(module.getContext());
  auto *counter =
      new GlobalVariable(module, count, /*isConstant=*/false, GlobalValue::ExternalLinkage,
                         ConstantInt::get(count, 0), counterName);
  for (Function &function : module) {
    if (function.isDeclaration())
      continue;
    // It now writes the counter. The back end would drop a call that is said to have no effect.
    function.removeFnAttr(Attribute::Memory);
    for (BasicBlock &block : function) {
      for (Instruction &instruction : block)
        if (auto *call = dyn_cast<CallBase>(&instruction))
          call->removeFnAttr(Attribute::Memory);
      if (block.getFirstInsertionPt() == block.end())
        continue;
      IRBuilder<> builder(&block, block.getFirstInsertionPt());
      Value *size = builder.getInt64(block.size());
      builder.CreateStore(builder.CreateAdd(builder.CreateLoad(count, counter), size), counter);
    }
  }
}

Expected<std::string> emitForLinking(const Subject &subject, const ExecutableOptions &options) {
  TRY_SET(LiveModule copy, subject.program.states().copyOf(subject.state));
  addEntryPoint(*copy);
  if (options.countsBlocks)
    addBlockCounters(*copy);
  return CodeGenerator().consume(*copy, {.level = options.level});
}

} // namespace phasewalk
