#include "core/state/functions/frozen_body.h"

#include "core/module/digest.h"
#include "core/support/invariant.h"

#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Function.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace phasewalk {
namespace {

bool wrapsLocalValue(const Value *operand) {
  const auto *wrapper = dyn_cast<MetadataAsValue>(operand);
  return wrapper && isa<LocalAsMetadata>(wrapper->getMetadata());
}

} // namespace

bool FrozenBody::canFreeze(const Function &function) {
  return !function.getSubprogram() && none_of(function, [](const BasicBlock &block) {
    return block.hasAddressTaken();
  }) && none_of(llvm::instructions(function), [](const Instruction &instruction) {
    return isa<CallBase>(instruction) && any_of(instruction.operand_values(), wrapsLocalValue);
  });
}

FrozenBody::FrozenBody(const Function &function, Placeholders &placeholders)
    : key(assertsInvariants ? digestBody(function).key : Hash()) {
  std::vector<const Value *> locals;
  append_range(locals, make_pointer_range(function.args()));
  append_range(locals, make_pointer_range(function));
  append_range(locals, make_pointer_range(llvm::instructions(function)));
  DenseMap<const Value *, uint32_t> numbers(locals.size());
  for (auto [number, value] : enumerate(locals))
    numbers[value] = number;

  for (auto [number, value] : enumerate(locals))
    for (const Use &use : value->uses())
      operands.push_back({numbers.lookup(use.getUser()), use.getOperandNo(),
                          static_cast<uint32_t>(number), nullptr});
  auto keepShared = [&](const Use &use) {
    if (auto user = numbers.find(use.getUser()); user != numbers.end())
      operands.push_back({user->second, use.getOperandNo(), 0, use.get()});
  };

  SmallPtrSet<const Value *, 32> ordered;
  for (const BasicBlock &block : function)
    blockSizes.push_back(block.size());
  for (const Instruction &instruction : llvm::instructions(function)) {
    // As in the digest, the order of uses counts for globals and expressions, not for plain data.
    for (const Use &use : instruction.operands()) {
      if (isa<Constant>(use) && !isa<ConstantData>(use)) {
        if (ordered.insert(use).second)
          for_each(use->uses(), keepShared);
      } else if (!isa<Instruction, Argument, BasicBlock>(use)) {
        keepShared(use);
      }
    }
    if (const auto *phi = dyn_cast<PHINode>(&instruction))
      for (const BasicBlock *block : phi->blocks())
        incomingBlocks.push_back(numbers.lookup(block));

    Instruction *copy = instruction.clone();
    instructions.emplace_back(copy);
    for (Use &use : copy->operands()) {
      unique_value &placeholder = placeholders[use->getType()];
      if (!placeholder)
        placeholder.reset(new Argument(use->getType()));
      use.set(placeholder.get());
    }
  }
}

void FrozenBody::thawInto(Function &function) const {
  // Function::deleteBody would also reset the linkage and drop the attachments.
  for (BasicBlock &block : function)
    block.dropAllReferences();
  function.erase(function.begin(), function.end());

  std::vector<Value *> locals;
  locals.reserve(function.arg_size() + blockSizes.size() + instructions.size());
  append_range(locals, make_pointer_range(function.args()));
  while (locals.size() < function.arg_size() + blockSizes.size())
    locals.push_back(BasicBlock::Create(function.getContext(), "", &function));

  auto frozen = instructions.begin();
  auto incoming = incomingBlocks.begin();
  for (auto [block, size] : zip(function, blockSizes)) {
    for (uint32_t left = size; left > 0; --left) {
      Instruction *instruction = cast<Instruction>(**frozen++).clone();
      instruction->insertInto(&block, block.end());
      locals.push_back(instruction);
      if (auto *phi = dyn_cast<PHINode>(instruction))
        for (unsigned edge = 0; edge < phi->getNumIncomingValues(); ++edge)
          phi->setIncomingBlock(edge, cast<BasicBlock>(locals[*incoming++]));
    }
  }
  // A new use goes to the front of its value's list.
  for (const Operand &operand : reverse(operands))
    cast<User>(locals[operand.user])
        ->setOperand(operand.position, operand.shared ? operand.shared : locals[operand.local]);
  INVARIANT(digestBody(function).key == key, "Thawing brings back the body that was frozen.");
}

size_t FrozenBody::memory() const {
  return (instructions.size() * 2 * sizeof(Instruction)) +
         (operands.capacity() * (sizeof(Operand) + sizeof(Use)));
}

} // namespace phasewalk
