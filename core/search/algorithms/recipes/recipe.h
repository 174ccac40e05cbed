// A sequence in the four parts that the search for recipes changes separately.
//
//   early      option<enable-pre=false>, forbid-inline<hash>    what the core's passes read
//   core       clang<Oz>
//   late       only<main>(gvn-hoist), constmerge                 more passes
//   backEnd    option<disable-lsr=true>                          what only code generation reads
//
// Workers cache the states along a sequence, so a change runs only what comes after it.
#pragma once

#include "core/passes/step.h"

namespace phasewalk {

struct Change {
  enum Kind : uint8_t {
    /// Removes each step that the recipe has, and adds each that it lacks.
    Toggle,
    Append,
    ReplaceCore,
    /// Appends function passes, only to see which functions they shrink.
    Probe,
  };
  Kind kind = Toggle;
  Sequence steps;

  /// Tells one change from another.
  std::string text() const;
  /// Whether all its effect is on function bodies, so that the same bodies mean the same size.
  bool actsOnlyOnBodies() const;
};

struct Recipe {
  Sequence early;
  Sequence core;
  Sequence late;
  Sequence backEnd;

  /// The inverse of `steps`. Any other sequence is all core.
  static Recipe of(llvm::ArrayRef<Step> steps);
  Sequence steps() const;
  Recipe with(const Change &change) const;
};

} // namespace phasewalk
