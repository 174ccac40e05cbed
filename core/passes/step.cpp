#include "core/passes/step.h"

#include "core/passes/optimizer.h"

#include "llvm/ADT/StringMap.h"

using namespace llvm;

namespace phasewalk {

Step::Step(StringRef text) {
  // A StringMap never moves its values.
  static StringMap<Parsed> known;
  auto [entry, isNew] = known.try_emplace(text, Parsed{});
  parsed = &entry->second;
  if (isNew)
    *parsed = {text.str(), findAction(text), std::nullopt};
}

StringRef Step::functionPipeline() const {
  // actions.def wraps one of two equal actions in module(), which only tells them apart.
  StringRef text = pipeline();
  return action() && text.consume_front("module(") ? text.drop_back() : text;
}

Step::Scope Step::scope() const {
  if (!parsed->scope)
    parsed->scope = isFunctionPipeline(functionPipeline()) ? Scope::Function : Scope::Module;
  return *parsed->scope;
}

bool Step::isLocal() const {
  // LLVM does not say which function passes look at other bodies, and only actions declare it.
  return kind() == Kind::Action && !has(Action::ReadsOtherBodies) && scope() == Scope::Function;
}

} // namespace phasewalk
