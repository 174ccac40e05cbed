#include "core/rewards/code_keys.h"

#include "core/codegen/emit.h"
#include "core/module/structure_hasher.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace phasewalk {
namespace {

class DeclarationHasher {
public:
  explicit DeclarationHasher(const Module &module) : hasher(module) {}

  /// A hash of the declarations of the globals that the value refers to.
  uint64_t of(const Value *value) {
    if (!isa<Constant>(value) || isa<ConstantData>(value))
      return 0;
    if (auto found = known.find(value); found != known.end())
      return found->second;
    Mixer parts;
    if (const auto *global = dyn_cast<GlobalValue>(value))
      parts.add(ofGlobal(*global));
    else
      for (const Value *operand : cast<Constant>(value)->operand_values())
        parts.add(of(operand));
    return known[value] = parts.value();
  }

private:
  uint64_t ofGlobal(const GlobalValue &global) {
    Mixer traits(hasher.ofValue(&global), hasher.ofType(global.getValueType()), global.getLinkage(),
                 global.getVisibility(), global.isDSOLocal(), global.getUnnamedAddr(),
                 global.getThreadLocalMode(), global.isDeclaration(), global.getSection(),
                 global.hasComdat());
    if (const auto *object = dyn_cast<GlobalObject>(&global))
      traits.add(encode(object->getAlign()));
    if (const auto *variable = dyn_cast<GlobalVariable>(&global))
      traits.add(variable->isConstant());
    if (const auto *function = dyn_cast<Function>(&global))
      traits.add(function->getCallingConv(), hasher.ofAttributes(function->getAttributes()));
    // An initialiser, what an alias stands for, or a personality.
    for (const Value *operand : global.operand_values())
      traits.add(hasher.ofValue(operand));
    return traits.value();
  }

  StructureHasher hasher;
  DenseMap<const Value *, uint64_t> known;
};

/// WebAssembly gives every function the features that any one has.
uint64_t hashFeatures(const Module &module) {
  SmallDenseSet<std::pair<StringRef, StringRef>> settings;
  for (const Function &function : module)
    settings.insert({function.getFnAttribute("target-cpu").getValueAsString(),
                     function.getFnAttribute("target-features").getValueAsString()});
  uint64_t sum = 0;
  for (auto [cpu, features] : settings)
    if (!cpu.empty() || !features.empty())
      sum += Mixer(cpu, features).value();
  return sum;
}

} // namespace

CodeKeys codeKeysOf(const Module &module, const ModuleDigest &digest) {
  DeclarationHasher declarations(module);
  uint64_t settings = Mixer(hashFeatures(module), codegenLevelOf(module)).value();
  CodeKeys keys;
  for (const Function &function : module) {
    if (function.isDeclaration())
      continue;
    std::optional<Function::ProfileCount> calls = function.getEntryCount();
    Mixer context(settings, declarations.of(&function), calls ? calls->getCount() + 1 : 0);
    for (const Instruction &instruction : instructions(function))
      for (const Value *operand : instruction.operand_values())
        if (uint64_t declared = declarations.of(operand))
          context.add(declared);
    Hash body = digest.bodies[keys.functions.size()].key;
    keys.functions.push_back({body.high ^ context.value(), body.low});
  }

  std::vector<uint64_t> rest = {settings};
  for (const GlobalValue &global : module.global_values())
    if (!isa<Function>(global) || global.getName() == "main")
      rest.push_back(declarations.of(&global));
  keys.rest = Hash::of(rest);
  return keys;
}

} // namespace phasewalk
