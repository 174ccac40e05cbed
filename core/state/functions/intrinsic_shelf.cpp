#include "core/state/functions/intrinsic_shelf.h"

#include "llvm/IR/Instruction.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace phasewalk {
namespace {

void moveTo(Module &module, Function &function) {
  function.removeFromParent();
  module.getFunctionList().push_back(&function);
}

bool isUsedIn(const Function &intrinsic, const Function &function) {
  // An intrinsic's address cannot be taken, so only calls use it.
  return any_of(intrinsic.users(), [&](const User *call) {
    return cast<Instruction>(call)->getFunction() == &function;
  });
}

} // namespace

IntrinsicShelf::IntrinsicShelf(Module &module)
    : module(module), hidden(std::make_unique<Module>("", module.getContext())),
      knownCount(module.size()) {}

IntrinsicShelf::~IntrinsicShelf() { module.dropAllReferences(); }

void IntrinsicShelf::showOnlyUsedBy(const Function &function) {
  for (Function *declaration : declarations) {
    bool isShown = declaration->getParent() == &module;
    if (isShown == isUsedIn(*declaration, function))
      continue;
    moveTo(isShown ? *hidden : module, *declaration);
    knownCount = isShown ? knownCount - 1 : knownCount + 1;
  }
}

std::vector<Function *> IntrinsicShelf::newcomers() const {
  std::vector<Function *> added;
  append_range(added, make_pointer_range(drop_begin(module, knownCount)));
  return added;
}

std::vector<ShellPart> IntrinsicShelf::absorbNewcomers() {
  std::vector<ShellPart> declared;
  for (Function *newcomer : newcomers()) {
    declared.push_back(outlineDeclaration(*newcomer));
    ++knownCount;
    Function *earlier = hidden->getFunction(newcomer->getName());
    if (!earlier) {
      declarations.push_back(newcomer);
      continue;
    }
    // Replacing turns the order of the uses round, and that order is part of a body's key.
    newcomer->reverseUseList();
    newcomer->replaceAllUsesWith(earlier);
    newcomer->eraseFromParent();
    moveTo(module, *earlier);
  }
  return declared;
}

} // namespace phasewalk
