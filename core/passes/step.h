// One step of a sequence: an action, or any other element of an LLVM pipeline.
//
//   text          kind      scope      pipeline
//   sroa          Action    Function   function(sroa)
//   inline        Action    Module     cgscc(inline)
//   gvn<pre>      Pipeline  Function   gvn<pre>
//   default<Oz>   Pipeline  Module     default<Oz>
//
// Each distinct text is parsed once in an instance, so a Step is as cheap to copy and compare as a
// pointer. What people type goes through readSequence (sequence.h), which checks it first.
#pragma once

#include "core/passes/actions.h"

#include <optional>
#include <string>
#include <vector>

namespace phasewalk {

class Step {
public:
  enum class Kind : uint8_t { Action, Pipeline };
  /// What LLVM's PassBuilder says that its passes run on. Loop passes count as function passes.
  enum class Scope : uint8_t { Function, Module };

  Step(llvm::StringRef text = "");
  Step(const char *text) : Step(llvm::StringRef(text)) {}
  Step(const std::string &text) : Step(llvm::StringRef(text)) {}
  static std::optional<Step> fromText(llvm::StringRef text) { return Step(text); }

  /// The action's name, or the element as it was written.
  const std::string &text() const { return parsed->text; }
  operator llvm::StringRef() const { return text(); }
  /// The step as CompilerGym spells it, in which an action has a dash.
  std::string flag() const { return (action() ? "-" : "") + text(); }

  Kind kind() const { return action() ? Kind::Action : Kind::Pipeline; }
  /// Null unless its kind is Action.
  const Action *action() const { return parsed->action; }
  bool has(Action::Trait trait) const { return action() && action()->has(trait); }

  /// The text for `opt -passes=` that runs the step by itself.
  llvm::StringRef pipeline() const {
    return action() ? llvm::StringRef(action()->pipeline) : text();
  }
  Scope scope() const;
  /// Whether what it makes of a function depends only on that function's body and the module's
  /// shell. Only such steps can be cached body by body.
  bool isLocal() const;
  /// For a step of Function scope, the text that runs it on one function.
  llvm::StringRef functionPipeline() const;

  bool operator==(const Step &) const = default;
  template <std::convertible_to<llvm::StringRef> Text>
    requires(!std::same_as<Text, Step>)
  bool operator==(const Text &other) const {
    return llvm::StringRef(text()) == llvm::StringRef(other);
  }

private:
  struct Parsed {
    std::string text;
    const Action *action;
    /// LLVM is asked when this is first needed.
    std::optional<Scope> scope;
  };
  Parsed *parsed;
};

using Sequence = std::vector<Step>;

} // namespace phasewalk
