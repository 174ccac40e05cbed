// A step opened up: each pass that it really runs, on what, and the code before and after.
//
//   default<Oz>  runs  ... simplifycfg on gcd (-2), sroa on gcd (-13), early-cse on gcd (same) ...
//
// The step runs whole, under LLVM's instrumentation. Running its passes one at a time would not
// be the same, since they share analyses and the inliner revisits functions.
#pragma once

#include "core/passes/step.h"
#include "core/support/hash.h"
#include "core/support/message.h"

#include "llvm/Support/Error.h"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace llvm {
class Module;
} // namespace llvm

namespace phasewalk {

/// A part of PassTrace::code, in bytes.
struct Excerpt {
  size_t start = 0;
  size_t end = 0;
  MESSAGE_FIELDS(Excerpt, start, end)
};

struct PassRun {
  /// `Scc` is a group of functions that call each other, and most often just one.
  enum Scope : uint8_t { Module, Scc, Function, Loop };

  /// Its name in pipeline text.
  std::string pass;
  Scope scope = Module;
  /// The functions that it ran on, or nothing for a module.
  std::string functions;
  /// The name of a loop's header.
  std::string loop;
  /// How many the whole module has afterwards.
  int64_t instructions = 0;
  /// How many instructions this run added.
  int64_t change = 0;
  /// The IR of those functions or the module, before and after, if the run changed it.
  std::optional<std::pair<Excerpt, Excerpt>> code;
  MESSAGE_FIELDS(TracedRun, pass, scope, functions, loop, instructions, change, code)
};

SPELLINGS(PassRun::Scope, "module", "scc", "function", "loop")

struct PassTrace {
  std::vector<PassRun> runs;
  std::string code;
  /// Of the module at the end.
  Hash fingerprint;
};

/// Runs `step` on `module`. Fails if the code of its changes takes more than `mostBytes`.
llvm::Expected<PassTrace> tracePasses(llvm::Module &module, const Step &step,
                                      size_t mostBytes = size_t{256} << 20);

} // namespace phasewalk
