#include "core/ir/split.h"

#include "core/module/digest.h"
#include "core/module/extract.h"
#include "core/module/live_module.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/StructuralHash.h"

using namespace llvm;

namespace phasewalk {
namespace {

/// A program's size, in instructions.
constexpr unsigned smallestProgram = 80;
constexpr unsigned largestProgram = 3000;
/// The share of a program's instructions that must be in no smaller program of its file. Without
/// this, each thin wrapper of one large function would be a program.
constexpr double leastNewShare = 0.25;

/// A function, followed by all that it calls, directly or not.
struct CallTree {
  SetVector<const Function *> functions;
  unsigned instructions = 0;
};

/// It stops growing once it is too large to be a program.
CallTree callTreeOf(const Function &root) {
  CallTree tree;
  tree.functions.insert(&root);
  for (size_t next = 0; next < tree.functions.size() && tree.instructions <= largestProgram; ++next)
    for (const Instruction &instruction : instructions(*tree.functions[next])) {
      ++tree.instructions;
      const auto *call = dyn_cast<CallBase>(&instruction);
      if (const Function *callee = call ? call->getCalledFunction() : nullptr;
          callee && !callee->isDeclaration())
        tree.functions.insert(callee);
    }
  return tree;
}

bool isFitSize(unsigned instructions) {
  return instructions >= smallestProgram && instructions <= largestProgram;
}

ProgramPiece pieceOf(const Module &module, StringRef function) {
  std::vector<uint64_t> shapes;
  for (const Function &each : module)
    if (!each.isDeclaration())
      shapes.push_back(StructuralHash(each));
  llvm::sort(shapes);
  ModuleDigest digest = digestModule(module);
  return {function.str(),
          digest.instructions,
          digest.fingerprint,
          Hash::of(shapes),
          {writeBitcode(module)}};
}

ProgramPiece pieceOf(const CallTree &tree) {
  const Function *root = tree.functions.front();
  ValueToValueMapTy copies;
  std::unique_ptr<Module> module =
      extractFunctions(tree.functions.getArrayRef(), Variables::Defined, copies);
  cast<Function>(copies[root])->setLinkage(GlobalValue::ExternalLinkage);
  // The functions that are left out may write to these, so passes must not take them for constants.
  for (GlobalVariable &variable : module->globals())
    if (variable.hasLocalLinkage() && !variable.isConstant())
      variable.setLinkage(GlobalValue::ExternalLinkage);
  return pieceOf(*module, root->getName());
}

} // namespace

std::vector<ProgramPiece> splitIntoPrograms(const Module &module) {
  unsigned size = const_cast<Module &>(module).getInstructionCount();
  if (size <= largestProgram)
    return isFitSize(size) ? std::vector{pieceOf(module, "")} : std::vector<ProgramPiece>();

  std::vector<CallTree> trees;
  for (const Function &function : module)
    // The others never get code of their own.
    if (!function.isDeclarationForLinker() && !function.hasFnAttribute(Attribute::AlwaysInline))
      if (CallTree tree = callTreeOf(function); isFitSize(tree.instructions))
        trees.push_back(std::move(tree));
  stable_sort(trees, [](const auto &a, const auto &b) { return a.instructions < b.instructions; });

  std::vector<ProgramPiece> pieces;
  DenseSet<const Function *> taken;
  for (const CallTree &tree : trees) {
    unsigned added = 0;
    for (const Function *function : tree.functions)
      added += taken.contains(function) ? 0 : function->getInstructionCount();
    if (added < leastNewShare * tree.instructions)
      continue;
    taken.insert(tree.functions.begin(), tree.functions.end());
    pieces.push_back(pieceOf(tree));
  }
  return pieces;
}

} // namespace phasewalk
