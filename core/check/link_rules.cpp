#include "core/check/link_rules.h"

#include "core/check/machine/describe.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace phasewalk::check {
namespace {

/// The back end calls the C library for all but the shortest copies and fills.
constexpr StringRef memoryRoutines = "memcpy or memset";
constexpr uint64_t longestInlineCopy = 16;
/// Passes swap one function of the C library for another, so all declared functions count as one
/// callee, which goes by this name.
constexpr StringRef anyDeclaration = "";

/// Clang's own sections of code, such as .text.startup, are linked with all the rest.
StringRef namedSectionOf(const Function &function) {
  return function.getSection().starts_with(".text") ? "" : function.getSection();
}

std::string describeLinkage(const GlobalValue &symbol) {
  static constexpr StringLiteral visibilities[] = {"", "hidden ", "protected "};
  if (symbol.isDeclaration())
    return "is not defined";
  if (symbol.hasLocalLinkage())
    return "is internal";
  return ("is " + visibilities[symbol.getVisibility()] +
          (symbol.isWeakForLinker() ? "weak and " : "") + "exported" +
          (symbol.hasSection() ? " in " : "") + symbol.getSection())
      .str();
}

std::string ownerOf(const GlobalValue &symbol) {
  const GlobalObject *object = symbol.getAliaseeObject();
  return object && !symbol.hasGlobalUnnamedAddr() ? object->getName().str() : "";
}

/// The functions that it calls directly. A null entry stands for a call of memcpy or memset that
/// the back end will generate.
SmallVector<const Function *> calleesOf(const Function &function) {
  SmallVector<const Function *> callees;
  for (const Instruction &instruction : instructions(function)) {
    if (const auto *routine = dyn_cast<MemIntrinsic>(&instruction)) {
      const auto *length = dyn_cast<ConstantInt>(routine->getLength());
      if (!isa<MemCpyInlineInst, MemSetInlineInst>(routine) &&
          (!length || length->getValue().ugt(longestInlineCopy)))
        callees.push_back(nullptr);
    } else if (const auto *call = dyn_cast<CallBase>(&instruction)) {
      const auto *callee =
          dyn_cast<Function>(call->getCalledOperand()->stripPointerCastsAndAliases());
      if (callee && !callee->isIntrinsic())
        callees.push_back(callee);
    }
  }
  return callees;
}

} // namespace

LinkRules::LinkRules(const Module &original) {
  for (const GlobalValue &symbol : original.global_values())
    if (!symbol.isDeclaration() && !symbol.hasLocalLinkage() && !symbol.hasAppendingLinkage())
      exports[symbol.getName().str()] = {describeLinkage(symbol), symbol.isDiscardableIfUnused(),
                                         ownerOf(symbol)};

  for (const Function &function : original) {
    if (namedSectionOf(function).empty())
      continue;
    // Inlining brings in a callee's own callees, and a call through a pointer may become direct.
    StringSet<> &known = calleesOfSection[function.getSection()];
    SmallVector<const Function *> found = {&function};
    for (DenseSet<const Function *> seen; !found.empty();) {
      const Function *next = found.pop_back_val();
      if (!seen.insert(next).second)
        continue;
      known.insert(next ? next->getName() : memoryRoutines);
      if (!next)
        continue;
      if (next->isDeclaration())
        for (StringRef name : {anyDeclaration, memoryRoutines})
          known.insert(name);
      append_range(found, calleesOf(*next));
      if (any_of(instructions(*next), [](const Instruction &instruction) {
            return isa<CallBase>(instruction) && cast<CallBase>(instruction).isIndirectCall();
          }))
        for (const Function &other : original)
          if (other.hasAddressTaken())
            found.push_back(&other);
    }
  }
}

std::optional<Difference> LinkRules::findChangedExport(const Module &module) const {
  StringMap<StringRef> exportAt;
  for (const auto &[name, before] : exports) {
    const GlobalValue *symbol = module.getNamedValue(name);
    if (before.mayBeDropped && (!symbol || symbol->isDeclaration()))
      continue;
    std::string after = symbol ? describeLinkage(*symbol) : "is not defined";
    if (after != before.description)
      return Difference{readableName(name), "", before.description, after};
    if (before.owner.empty() || ownerOf(*symbol).empty())
      continue;
    StringRef first = exportAt.try_emplace(ownerOf(*symbol), name).first->second;
    if (exports.at(first.str()).owner != before.owner)
      return Difference{readableName(name), "", "has an address of its own",
                        "has the address of " + readableName(first)};
  }
  return std::nullopt;
}

std::optional<Difference> LinkRules::findCallOutOfSection(const Module &module) const {
  for (const Function &function : module) {
    auto known = calleesOfSection.find(namedSectionOf(function));
    if (known == calleesOfSection.end())
      continue;
    for (const Function *callee : calleesOf(function)) {
      StringRef name = callee ? callee->getName() : memoryRoutines;
      bool isKnown = known->second.contains(name);
      if (isKnown ||
          (callee && (callee->getSection() == function.getSection() ||
                      (callee->isDeclaration() && known->second.contains(anyDeclaration)))))
        continue;
      return Difference{readableName(function.getName()), "", "does not",
                        "calls " + readableName(name) + ", which is outside its section " +
                            function.getSection().str()};
    }
  }
  return std::nullopt;
}

std::optional<Difference> LinkRules::findBreach(const Module &module) const {
  if (std::optional<Difference> breach = findChangedExport(module))
    return breach;
  return findCallOutOfSection(module);
}

} // namespace phasewalk::check
