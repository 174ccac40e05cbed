#include "core/module/digest.h"

#include "core/module/live_module.h"
#include "core/module/structure_hasher.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

#include <numeric>

using namespace llvm;

namespace phasewalk {
namespace {

/// Room for the places of a function. LLVM's own count of instructions is several times slower.
size_t placesIn(const Function &function) {
  size_t count = function.arg_size();
  for (const BasicBlock &block : function)
    count += 1 + block.size();
  return count;
}

/// Writes each thing that the IR printer would print as 64-bit words, and hashes those.
class Digester {
public:
  explicit Digester(const Module &module) : module(module), hasher(module) {}
  ModuleDigest digest();
  Digest digestAlone(const Function &function);
  ShellOutline outline();
  ShellPart outlineAlone(const GlobalValue &global);

private:
  /// Where an argument, block or instruction is: which body, and its number within it.
  struct Place {
    unsigned body;
    unsigned number;
  };

  template <typename... Words> void write(Words... parts) {
    (words.push_back(static_cast<uint64_t>(parts)), ...);
  }
  template <typename Owner> void writeAttachments(const Owner &owner);
  void writeGlobal(const GlobalValue &global);
  void writeInstruction(const Instruction &instruction);
  void writeDetails(const Instruction &instruction);
  Hash takeHash();
  ShellPart takePart();

  void writeShell(function_ref<void()> afterEachPart);
  Hash digestShell();
  Digest digestBody(const Function &function, unsigned body);
  uint64_t useOf(const Use &use) const;
  void mixLocalUses(const Value &value, Mixer &order) const;
  uint64_t mixSharedUses(MutableArrayRef<Digest> bodies);
  void noteDistinctNodes(unsigned owner);

  const Module &module;
  StructureHasher hasher;
  SmallVector<uint64_t, 0> words;
  DenseMap<const Value *, Place> places;
  /// Where each distinct metadata node was first met, and which were met again elsewhere.
  DenseMap<const MDNode *, Place> distinctNodes;
  uint64_t sharedNodes = 0;
};

Hash Digester::takeHash() {
  Hash hash = Hash::of(words);
  words.clear();
  return hash;
}

ShellPart Digester::takePart() {
  ShellPart part(words.begin(), words.end());
  words.clear();
  return part;
}

template <typename Owner> void Digester::writeAttachments(const Owner &owner) {
  if (!owner.hasMetadata())
    return;
  SmallVector<std::pair<unsigned, MDNode *>, 4> attachments;
  owner.getAllMetadata(attachments);
  for (auto [kind, node] : attachments)
    write(Mixer(kind, hasher.ofMetadata(node)).value());
}

void Digester::writeGlobal(const GlobalValue &global) {
  Mixer traits(global.getLinkage(), global.getVisibility(), global.getDLLStorageClass(),
               global.isDSOLocal(), global.getUnnamedAddr(), global.getThreadLocalMode(),
               global.getPartition(), global.isDeclaration());
  if (global.hasSanitizerMetadata()) {
    const auto &sanitizer = global.getSanitizerMetadata();
    traits.add(+sanitizer.NoAddress, +sanitizer.NoHWAddress, +sanitizer.Memtag,
               +sanitizer.IsDynInit);
  }
  if (const auto *object = dyn_cast<GlobalObject>(&global)) {
    traits.add(object->getSection(), encode(object->getAlign()));
    if (const Comdat *comdat = object->getComdat())
      traits.add(comdat->getName(), comdat->getSelectionKind());
    writeAttachments(*object);
  }

  if (const auto *function = dyn_cast<Function>(&global)) {
    traits.add(function->getCallingConv(), function->hasGC() ? StringRef(function->getGC()) : "",
               function->isIntrinsic() ? 0 : hasher.ofAttributes(function->getAttributes()),
               function->hasPersonalityFn() ? hasher.ofValue(function->getPersonalityFn()) : 0,
               function->hasPrefixData() ? hasher.ofValue(function->getPrefixData()) : 0,
               function->hasPrologueData() ? hasher.ofValue(function->getPrologueData()) : 0);
  } else {
    if (const auto *variable = dyn_cast<GlobalVariable>(&global))
      traits.add(variable->isConstant(), variable->isExternallyInitialized(),
                 variable->getCodeModelRaw(), hasher.ofAttributes(variable->getAttributes()));
    // An initialiser, or the target of an alias or ifunc. It may be null, since a module is
    // digested before it is verified.
    for (const Value *operand : global.operand_values())
      traits.add(operand ? hasher.ofValue(operand) : 0);
  }
  write(hasher.ofValue(&global), hasher.ofType(global.getValueType()), traits.value());
}

/// What an instruction holds besides its operands.
void Digester::writeDetails(const Instruction &instruction) {
  auto writeAccess = [&](const auto *access) {
    write(Log2(access->getAlign()), access->isVolatile(), access->getSyncScopeID());
  };
  if (const auto *load = dyn_cast<LoadInst>(&instruction)) {
    writeAccess(load);
    write(load->getOrdering());
  } else if (const auto *store = dyn_cast<StoreInst>(&instruction)) {
    writeAccess(store);
    write(store->getOrdering());
  } else if (const auto *address = dyn_cast<GetElementPtrInst>(&instruction)) {
    write(hasher.ofType(address->getSourceElementType()));
  } else if (const auto *comparison = dyn_cast<CmpInst>(&instruction)) {
    write(comparison->getPredicate());
  } else if (const auto *phi = dyn_cast<PHINode>(&instruction)) {
    for (const BasicBlock *block : phi->blocks())
      write(places.lookup(block).number);
  } else if (const auto *call = dyn_cast<CallBase>(&instruction)) {
    const auto *plainCall = dyn_cast<CallInst>(call);
    write(call->getCallingConv(), hasher.ofType(call->getFunctionType()),
          hasher.ofAttributes(call->getAttributes()),
          plainCall ? plainCall->getTailCallKind() : CallInst::TCK_None);
    for (const CallBase::BundleOpInfo &bundle : call->bundle_op_infos())
      write(Mixer(bundle.Tag->getKey(), bundle.Begin, bundle.End).value());
  } else if (const auto *slot = dyn_cast<AllocaInst>(&instruction)) {
    write(hasher.ofType(slot->getAllocatedType()), Log2(slot->getAlign()),
          slot->isUsedWithInAlloca(), slot->isSwiftError());
  } else if (const auto *shuffle = dyn_cast<ShuffleVectorInst>(&instruction)) {
    append_range(words, shuffle->getShuffleMask());
  } else if (const auto *extract = dyn_cast<ExtractValueInst>(&instruction)) {
    append_range(words, extract->indices());
  } else if (const auto *insert = dyn_cast<InsertValueInst>(&instruction)) {
    append_range(words, insert->indices());
  } else if (const auto *fence = dyn_cast<FenceInst>(&instruction)) {
    write(fence->getOrdering(), fence->getSyncScopeID());
  } else if (const auto *exchange = dyn_cast<AtomicCmpXchgInst>(&instruction)) {
    writeAccess(exchange);
    write(exchange->isWeak(), exchange->getSuccessOrdering(), exchange->getFailureOrdering());
  } else if (const auto *update = dyn_cast<AtomicRMWInst>(&instruction)) {
    writeAccess(update);
    write(update->getOperation(), update->getOrdering());
  } else if (const auto *pad = dyn_cast<LandingPadInst>(&instruction)) {
    write(pad->isCleanup());
  }
}

void Digester::writeInstruction(const Instruction &instruction) {
  // The top bits keep this word apart from the small numbers around it.
  write((uint64_t{instruction.getOpcode()} << 56) |
            (uint64_t{instruction.getRawSubclassOptionalData()} << 48) |
            instruction.getNumOperands(),
        hasher.ofType(instruction.getType()));
  for (const Value *operand : instruction.operand_values())
    write(isa<Instruction, Argument, BasicBlock>(operand) ? places.lookup(operand).number
                                                          : hasher.ofValue(operand));
  writeDetails(instruction);
  writeAttachments(instruction);
}

void Digester::noteDistinctNodes(unsigned owner) {
  for (auto [number, node] : enumerate(hasher.takeDistinctNodes())) {
    auto [first, isNew] =
        distinctNodes.try_emplace(node, Place{owner, static_cast<unsigned>(number)});
    if (!isNew)
      sharedNodes =
          Mixer(sharedNodes, owner, number, first->second.body, first->second.number).value();
  }
}

void Digester::writeShell(function_ref<void()> afterEachPart) {
  write(Mixer(module.getTargetTriple(), module.getDataLayoutStr(), module.getModuleInlineAsm(),
              module.getSourceFileName())
            .value());
  afterEachPart();
  // The functions come first.
  for (const GlobalValue &global : module.global_values()) {
    writeGlobal(global);
    afterEachPart();
  }
  for (const NamedMDNode &named : module.named_metadata()) {
    write(Mixer(named.getName()).value());
    for (const MDNode *node : named.operands())
      write(hasher.ofMetadata(node));
  }
  afterEachPart();
}

Hash Digester::digestShell() {
  writeShell([] {});
  noteDistinctNodes(~0U);
  return takeHash();
}

ShellOutline Digester::outline() {
  ShellOutline outline{{}, 1 + module.size()};
  writeShell([&] { outline.parts.push_back(takePart()); });
  return outline;
}

ShellPart Digester::outlineAlone(const GlobalValue &global) {
  writeGlobal(global);
  return takePart();
}

uint64_t Digester::useOf(const Use &use) const {
  return (uint64_t{places.lookup(use.getUser()).number} << 32) | use.getOperandNo();
}

void Digester::mixLocalUses(const Value &value, Mixer &order) const {
  if (value.hasNUsesOrMore(2))
    for (const Use &use : value.uses())
      order.add(useOf(use));
}

/// The key that this returns covers the order of uses of local values only. mixSharedUses adds that
/// of globals.
Digest Digester::digestBody(const Function &function, unsigned body) {
  Digest digest;
  unsigned next = 0;
  for (const Argument &argument : function.args())
    places[&argument] = {body, next++};
  for (const BasicBlock &block : function) {
    places[&block] = {body, next++};
    for (const Instruction &instruction : block)
      places[&instruction] = {body, next++};
  }

  Mixer order;
  write(hasher.ofValue(&function));
  for (const Argument &argument : function.args())
    mixLocalUses(argument, order);
  for (const BasicBlock &block : function) {
    mixLocalUses(block, order);
    for (const Instruction &instruction : block) {
      writeInstruction(instruction);
      mixLocalUses(instruction, order);
      ++digest.instructions;
    }
  }
  noteDistinctNodes(body);
  digest.fingerprint = takeHash();
  digest.key = {digest.fingerprint.high ^ order.value(), digest.fingerprint.low};
  return digest;
}

/// Adds to each body's key the order of its own uses of globals, and returns the order across the
/// module. Passes do not walk the uses of plain data such as `i32 0`, so those are left out.
uint64_t Digester::mixSharedUses(MutableArrayRef<Digest> bodies) {
  uint64_t acrossModule = 0;
  for (const Constant *constant : hasher.sharedConstants()) {
    uint64_t identity = hasher.ofValue(constant);
    Mixer order(identity);
    SmallDenseMap<unsigned, unsigned, 8> usesSeenInBody;
    for (const Use &use : constant->uses()) {
      auto place = places.find(use.getUser());
      if (place == places.end())
        continue;
      unsigned body = place->second.body;
      order.add(body, useOf(use));
      // These hashes are added up, so that the order in which constants were met does not matter.
      bodies[body].key.low += Mixer(identity, usesSeenInBody[body]++, useOf(use)).value();
    }
    acrossModule += order.value();
  }
  return acrossModule;
}

ModuleDigest Digester::digest() {
  ModuleDigest digest;
  places.reserve(
      std::transform_reduce(module.begin(), module.end(), size_t{0}, std::plus(), placesIn));
  digest.shell = digestShell();
  for (const Function &function : module)
    if (!function.isDeclaration())
      digest.bodies.push_back(digestBody(function, digest.bodies.size()));
  uint64_t useOrder = mixSharedUses(digest.bodies);

  digest.sharedNodes = sharedNodes;
  digest.combineParts();

  write(digest.fingerprint.high, digest.fingerprint.low, useOrder, globalNameCounter(module));
  for (const Digest &body : digest.bodies)
    write(body.key.high, body.key.low);
  digest.key = takeHash();
  return digest;
}

Digest Digester::digestAlone(const Function &function) {
  places.reserve(placesIn(function));
  Digest digest = digestBody(function, 0);
  mixSharedUses(digest);
  return digest;
}

} // namespace

void ModuleDigest::combineParts() {
  SmallVector<uint64_t, 128> words = {shell.high, shell.low, sharedNodes};
  instructions = 0;
  for (const Digest &body : bodies) {
    words.append({body.fingerprint.high, body.fingerprint.low});
    instructions += body.instructions;
  }
  fingerprint = Hash::of(words);
}

ModuleDigest digestModule(const Module &module) { return Digester(module).digest(); }

Digest digestBody(const Function &function) {
  return Digester(*function.getParent()).digestAlone(function);
}

ShellOutline outlineShell(const Module &module) { return Digester(module).outline(); }

ShellPart outlineDeclaration(const Function &declaration) {
  return Digester(*declaration.getParent()).outlineAlone(declaration);
}

Hash ShellOutline::hash() const {
  SmallVector<uint64_t, 0> words;
  for (const ShellPart &part : parts)
    append_range(words, part);
  return Hash::of(words);
}

void ShellOutline::declare(const ShellPart &declaration) {
  auto nameOf = [](const ShellPart &global) { return global[global.size() - 3]; };
  auto end = parts.begin() + static_cast<ptrdiff_t>(endOfFunctions);
  if (is_contained(map_range(make_range(parts.begin() + 1, end), nameOf), nameOf(declaration)))
    return;
  parts.insert(end, declaration);
  ++endOfFunctions;
}

} // namespace phasewalk
