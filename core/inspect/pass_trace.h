// A step opened up: each pass that it really runs, on what, and the code before and after.
//
//   default<Oz>  runs  ... simplifycfg on gcd (-2), sroa on gcd (-13), early-cse on gcd (same) ...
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

class UserPasses;

/// One text of a trace: the first `head` bytes of the text before it, then PassTrace::code from
/// `start` to `end`, then that text's last `tail` bytes. A loop pass changes little of its
/// function, so whole texts would grow with the square of the number of loops.
struct Revision {
  size_t head = 0;
  size_t start = 0;
  size_t end = 0;
  size_t tail = 0;
  MESSAGE_FIELDS(Revision, head, start, end, tail)
};

struct PassRun {
  /// `Scc` is a group of functions that call each other, and most often just one.
  /// `Machine` is a function once instructions have been selected for it.
  enum Scope : uint8_t { Module, Scc, Function, Loop, Machine };

  /// Its name in pipeline text. A pass of the back end has the name that LLVM prints.
  std::string pass;
  Scope scope = Module;
  /// The functions that it ran on, or nothing for a module.
  std::string functions;
  /// The name of a loop's header.
  std::string loop;
  /// How many the whole module has afterwards, or in the back end, the one function.
  int64_t instructions = 0;
  /// How many instructions this run added.
  int64_t change = 0;
  /// How many stores of registers to the stack it added. Only machine code has those.
  int64_t spills = 0;
  /// If the run changed those functions or the module, the index of the revision with their new
  /// code. The revision before that one has their old code.
  std::optional<size_t> revision;
  MESSAGE_FIELDS(TracedRun, pass, scope, functions, loop, instructions, change, spills, revision)
};

SPELLINGS(PassRun::Scope, "module", "scc", "function", "loop", "machine")

constexpr size_t mostTraceBytes = size_t{256} << 20;

struct PassTrace {
  /// Records that the latest run turned one text into the other.
  void keepChange(llvm::StringRef before, llvm::StringRef after);
  /// Adds a revision, unless that would take `code` past `mostBytes`.
  void keep(llvm::StringRef text);
  /// Fails if any text could not be kept. `work` names what was traced.
  llvm::Error checkSize(llvm::StringRef work) const;

  size_t mostBytes = mostTraceBytes;
  bool isTooLarge = false;
  std::vector<PassRun> runs = {};
  std::vector<Revision> revisions = {};
  std::string code = {};
  /// The whole text of the last revision.
  std::string latest = {};
  /// Of the module's IR at the end.
  Hash fingerprint = {};
};

/// Runs `step` on `module`. Fails if the code of its changes takes more than `mostBytes`.
llvm::Expected<PassTrace> tracePasses(llvm::Module &module, const Step &step,
                                      const UserPasses *userPasses = nullptr,
                                      size_t mostBytes = mostTraceBytes);

} // namespace phasewalk
