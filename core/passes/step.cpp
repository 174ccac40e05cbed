#include "core/passes/step.h"

#include "core/passes/optimizer.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

using namespace llvm;

namespace phasewalk {

SmallVector<StringRef> splitOutsideBrackets(StringRef text) {
  SmallVector<StringRef> parts;
  size_t start = 0;
  int depth = 0;
  for (auto [at, letter] : enumerate(text)) {
    depth += int{letter == '(' || letter == '<'} - int{letter == ')' || letter == '>'};
    if (letter == ',' && depth == 0)
      parts.push_back(text.slice(std::exchange(start, at + 1), at));
  }
  parts.push_back(text.substr(start));
  return parts;
}

Step::Parsed Step::parse(StringRef text) {
  Parsed step{.text = text.str(), .pipeline = "no-op-module", .action = findAction(text)};
  step.decision = InliningDecision::read(text);
  if (step.action) {
    step.kind = Kind::Action;
    step.pipeline = step.action->pipeline;
  } else if (step.decision) {
    step.kind = Kind::Inlining;
  } else if (StringRef rest = text; rest.consume_front("option<") && rest.consume_back(">")) {
    step.kind = Kind::Option;
    step.argument = rest;
  } else if (rest = text; rest.consume_front("pass<") && rest.consume_back(">")) {
    step.kind = Kind::UserPass;
    step.argument = rest;
  } else if (rest = text;
             rest.consume_front("only<") && rest.consume_back(")") && rest.contains(">(")) {
    auto [function, inner] = rest.split(">(");
    step.kind = Kind::Only;
    step.argument = function;
    for (StringRef each : splitOutsideBrackets(inner))
      step.inner.emplace_back(each);
    auto nested = [](const Step &each) {
      return "function(" + each.functionPipeline().str() + ")";
    };
    step.pipeline = join(map_range(step.inner, nested), ",");
  } else {
    step.pipeline = text;
  }
  return step;
}

Step::Step(StringRef text) {
  // A StringMap never moves its values.
  static StringMap<Parsed> known;
  auto found = known.find(text);
  parsed = &(found != known.end() ? found : known.try_emplace(text, parse(text)).first)->second;
}

Step Step::option(StringRef setting) { return ("option<" + setting + ">").str(); }

Step Step::only(StringRef function, ArrayRef<Step> steps) {
  auto texts = map_range(steps, [](const Step &step) -> StringRef { return step; });
  return ("only<" + function + ">(" + join(texts, ",") + ")").str();
}

bool Step::has(Action::Trait trait) const {
  return action() ? action()->has(trait)
                  : any_of(innerSteps(), [&](const Step &step) { return step.has(trait); });
}

StringRef Step::functionPipeline() const {
  // actions.def wraps one of two equal actions in module(), which only tells them apart.
  StringRef text = pipeline();
  return action() && text.consume_front("module(") ? text.drop_back() : text;
}

bool Step::isKnownToOpt() const {
  if (!parsed->isKnownToOpt)
    parsed->isKnownToOpt =
        (kind() == Kind::Action || kind() == Kind::Pipeline) && !needsOwnPasses(pipeline());
  return *parsed->isKnownToOpt;
}

Step::Scope Step::scope() const {
  if (!parsed->scope) {
    bool isFunction = kind() != Kind::Only && isFunctionPipeline(functionPipeline());
    parsed->scope = isFunction ? Scope::Function : Scope::Module;
  }
  return *parsed->scope;
}

bool Step::isLocal() const {
  // LLVM does not say which function passes look at other bodies, and only actions declare it.
  return kind() == Kind::Action && !has(Action::ReadsOtherBodies) && scope() == Scope::Function;
}

} // namespace phasewalk
