// One step of a sequence.
//
//   text                        kind       scope      pipeline
//   sroa                        Action     Function   function(sroa)
//   inline                      Action     Module     cgscc(inline)
//   gvn<pre>                    Pipeline   Function   gvn<pre>
//   clang<Oz>                   Pipeline   Module     clang<Oz>
//   option<disable-lsr>         Option     Module     no-op-module
//   force-inline<hash>          Inlining   Module     no-op-module
//   only<main>(sroa,gvn)        Only       Module     function(sroa),function(gvn)
//   pass<peephole>              UserPass   Module     no-op-module
//
// Each distinct text is parsed once in an instance, so a Step is as cheap to copy and compare as a
// pointer. What people type goes through readSequence (sequence.h), which checks it first.
#pragma once

#include "core/passes/actions.h"
#include "core/passes/inlining_decision.h"

#include "llvm/ADT/SmallVector.h"

#include <optional>
#include <string>
#include <vector>

namespace phasewalk {

class Step {
public:
  enum class Kind : uint8_t { Action, Pipeline, Option, Inlining, Only, UserPass };
  /// What LLVM's PassBuilder says that its passes run on. Loop passes count as function passes.
  enum class Scope : uint8_t { Function, Module };

  Step(llvm::StringRef text = "");
  Step(const char *text) : Step(llvm::StringRef(text)) {}
  Step(const std::string &text) : Step(llvm::StringRef(text)) {}
  static std::optional<Step> fromText(llvm::StringRef text) { return Step(text); }
  static Step option(llvm::StringRef setting);
  static Step only(llvm::StringRef function, llvm::ArrayRef<Step> steps);

  /// The action's name, or the element as it was written.
  const std::string &text() const { return parsed->text; }
  operator llvm::StringRef() const { return text(); }
  /// The step as CompilerGym spells it, in which an action has a dash.
  std::string flag() const { return (action() ? "-" : "") + text(); }

  Kind kind() const { return parsed->kind; }
  /// Whether it only leaves a mark for later steps, and runs no pass.
  bool isMark() const { return kind() == Kind::Option || kind() == Kind::Inlining; }
  /// Null unless its kind is Action.
  const Action *action() const { return parsed->action; }
  /// Whether it is an action with the trait, or runs one on a single function.
  bool has(Action::Trait trait) const;
  /// For an Option, `NAME` or `NAME=VALUE`.
  llvm::StringRef setting() const { return parsed->argument; }
  /// For an Only, the function and what is run on it.
  llvm::StringRef function() const { return parsed->argument; }
  llvm::ArrayRef<Step> innerSteps() const { return parsed->inner; }
  /// For a UserPass, the NAME of its file NAME.pass.js.
  llvm::StringRef passName() const { return parsed->argument; }
  /// Empty unless its kind is Inlining.
  const std::optional<InliningDecision> &decision() const { return parsed->decision; }

  /// The passes that it runs, as text for LLVM's PassBuilder.
  llvm::StringRef pipeline() const { return parsed->pipeline; }
  /// Whether `opt -passes=` can take the step, and so its pipeline says all that it does.
  bool isKnownToOpt() const;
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
    Kind kind = Kind::Pipeline;
    std::string pipeline;
    const Action *action = nullptr;
    std::string argument;
    std::vector<Step> inner;
    std::optional<InliningDecision> decision;
    /// LLVM is asked when these are first needed.
    std::optional<Scope> scope;
    std::optional<bool> isKnownToOpt;
  };
  static Parsed parse(llvm::StringRef text);

  Parsed *parsed;
};

using Sequence = std::vector<Step>;

/// Splits at the commas that are outside all brackets.
llvm::SmallVector<llvm::StringRef> splitOutsideBrackets(llvm::StringRef text);

} // namespace phasewalk
