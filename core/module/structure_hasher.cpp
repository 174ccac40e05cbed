#include "core/module/structure_hasher.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace phasewalk {
namespace {

void addInteger(Mixer &mixer, const APInt &integer) {
  for (uint64_t word : ArrayRef(integer.getRawData(), integer.getNumWords()))
    mixer.add(word);
}

/// The remembered hash of `address`, computed the first time. `compute` may add entries itself.
template <typename Compute>
uint64_t remember(DenseMap<const void *, uint64_t> &known, const void *address, Compute compute) {
  if (auto found = known.find(address); found != known.end())
    return found->second;
  uint64_t hash = compute();
  known[address] = hash;
  return hash;
}

} // namespace

void Mixer::addText(StringRef text) { addWord(text.empty() ? 0 : xxh3_64bits(text)); }

StructureHasher::StructureHasher(const Module &module) : module(module), known(512) {}

/// They are numbered only once one is met, so that hashing one function walks no other globals.
unsigned StructureHasher::numberIfUnnamed(const GlobalValue &global) {
  if (global.hasName())
    return 0;
  if (unnamedGlobals.empty())
    for (const GlobalValue &other : module.global_values())
      if (!other.hasName())
        unnamedGlobals.try_emplace(&other, unnamedGlobals.size() + 1);
  return unnamedGlobals.lookup(&global);
}

uint64_t StructureHasher::ofType(Type *type) {
  // The common types are told apart by one word.
  constexpr unsigned idBits = 8;
  if (auto *integer = dyn_cast<IntegerType>(type))
    return (uint64_t{integer->getBitWidth()} << idBits) | type->getTypeID();
  if (auto *pointer = dyn_cast<PointerType>(type))
    return (uint64_t{pointer->getAddressSpace()} << idBits) | type->getTypeID();
  if (type->isVoidTy())
    return type->getTypeID();

  return remember(known, type, [&] {
    Mixer mixer(type->getTypeID());
    if (auto *structure = dyn_cast<StructType>(type)) {
      mixer.add(structure->isPacked(), structure->isOpaque(), structure->isLiteral(),
                structure->isLiteral() ? StringRef() : structure->getName());
    } else if (auto *array = dyn_cast<ArrayType>(type)) {
      mixer.add(array->getNumElements());
    } else if (auto *vector = dyn_cast<VectorType>(type)) {
      mixer.add(vector->getElementCount().getKnownMinValue());
    } else if (auto *function = dyn_cast<FunctionType>(type)) {
      mixer.add(function->isVarArg());
    } else if (auto *extension = dyn_cast<TargetExtType>(type)) {
      mixer.add(extension->getName());
      for (unsigned parameter : extension->int_params())
        mixer.add(parameter);
    }
    for (Type *part : type->subtypes())
      mixer.add(ofType(part));
    return mixer.value();
  });
}

uint64_t StructureHasher::ofAttributes(AttributeSet attributes) {
  Mixer mixer;
  for (Attribute attribute : attributes) {
    mixer.add(remember(known, attribute.getRawPointer(), [&] {
      if (attribute.isStringAttribute())
        return Mixer(attribute.getKindAsString(), attribute.getValueAsString()).value();
      Mixer parts(attribute.getKindAsEnum());
      if (attribute.isIntAttribute())
        parts.add(attribute.getValueAsInt());
      else if (attribute.isTypeAttribute())
        parts.add(ofType(attribute.getValueAsType()));
      else if (!attribute.isEnumAttribute())
        parts.add(attribute.getAsString());
      return parts.value();
    }));
  }
  return mixer.value();
}

uint64_t StructureHasher::ofAttributes(AttributeList attributes) {
  if (attributes.isEmpty())
    return 0;
  return remember(known, attributes.getRawPointer(), [&] {
    Mixer mixer;
    for (unsigned index : attributes.indexes())
      if (attributes.hasAttributesAtIndex(index))
        mixer.add(index, ofAttributes(attributes.getAttributes(index)));
    return mixer.value();
  });
}

uint64_t StructureHasher::ofValue(const Value *value) {
  if (const auto *integer = dyn_cast<ConstantInt>(value)) {
    Mixer mixer(ofType(integer->getType()));
    addInteger(mixer, integer->getValue());
    return mixer.value();
  }
  if (const auto *constant = dyn_cast<Constant>(value))
    return remember(known, constant, [&] { return ofConstant(constant); });
  if (const auto *wrapper = dyn_cast<MetadataAsValue>(value))
    return ofMetadata(wrapper->getMetadata());
  if (const auto *assembly = dyn_cast<InlineAsm>(value))
    return Mixer(assembly->getAsmString(), assembly->getConstraintString(),
                 assembly->hasSideEffects(), assembly->isAlignStack(), assembly->getDialect(),
                 assembly->canThrow())
        .value();
  // The block of a blockaddress.
  if (const auto *block = dyn_cast<BasicBlock>(value))
    return std::distance(block->getParent()->begin(), block->getIterator());
  return value->getValueID();
}

uint64_t StructureHasher::ofConstant(const Constant *constant) {
  Mixer mixer(constant->getValueID(), ofType(constant->getType()));
  if (!isa<ConstantData>(constant))
    shared.push_back(constant);
  if (const auto *global = dyn_cast<GlobalValue>(constant))
    return mixer.add(global->getName(), numberIfUnnamed(*global)).value();

  if (const auto *real = dyn_cast<ConstantFP>(constant)) {
    addInteger(mixer, real->getValueAPF().bitcastToAPInt());
  } else if (const auto *data = dyn_cast<ConstantDataSequential>(constant)) {
    mixer.add(data->getRawDataValues());
  } else if (const auto *expression = dyn_cast<ConstantExpr>(constant)) {
    mixer.add(expression->getOpcode(), expression->getRawSubclassOptionalData());
    if (const auto *address = dyn_cast<GEPOperator>(expression)) {
      mixer.add(ofType(address->getSourceElementType()));
      if (std::optional<ConstantRange> range = address->getInRange()) {
        addInteger(mixer, range->getLower());
        addInteger(mixer, range->getUpper());
      }
    }
  }
  for (const Value *operand : constant->operand_values())
    mixer.add(ofValue(operand));
  return mixer.value();
}

uint64_t StructureHasher::ofMetadata(const Metadata *metadata) {
  if (!metadata)
    return 0;
  if (const auto *node = dyn_cast<MDNode>(metadata))
    return ofNode(node);
  Mixer mixer(metadata->getMetadataID());
  if (const auto *text = dyn_cast<MDString>(metadata))
    mixer.add(text->getString());
  else if (const auto *wrapper = dyn_cast<ValueAsMetadata>(metadata))
    mixer.add(ofValue(wrapper->getValue()));
  return mixer.value();
}

uint64_t StructureHasher::ofNode(const MDNode *node) {
  if (auto found = known.find(node); found != known.end())
    return found->second;
  // Until its operands are hashed, a node stands for itself by its number, which ends any cycle.
  Mixer mixer(node->getMetadataID(), node->isDistinct() ? distinctNodes.size() + 1 : 0);
  if (auto [found, isNew] = knownUntilTaken.try_emplace(node, mixer.value()); !isNew) {
    ++distinctVisits;
    return found->second;
  }

  unsigned visitsBefore = distinctVisits;
  if (node->isDistinct()) {
    distinctNodes.push_back(node);
    ++distinctVisits;
  }
  if (const auto *location = dyn_cast<DILocation>(node))
    mixer.add(location->getLine(), location->getColumn());
  // The inliner labels an alias scope with its argument's name, as in "f: %p". Local names must not
  // affect the hash, so the label is left out.
  bool isLabelledScope = node->getNumOperands() == 3 && node->getOperand(0) == node &&
                         isa_and_present<MDString>(node->getOperand(2));
  for (const MDOperand &operand : node->operands().drop_back(isLabelledScope ? 1 : 0))
    mixer.add(ofMetadata(operand));

  knownUntilTaken[node] = mixer.value();
  if (distinctVisits == visitsBefore)
    known[node] = mixer.value();
  return mixer.value();
}

std::vector<const MDNode *> StructureHasher::takeDistinctNodes() {
  knownUntilTaken.clear();
  return std::exchange(distinctNodes, {});
}

} // namespace phasewalk
