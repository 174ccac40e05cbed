// What the checker is asked, and what it answers. Both cross between workers as JSON.
#pragma once

#include "core/actions/sequence.h"

#include "llvm/Support/JSON.h"

namespace phasewalk::check {

struct CheckRequest {
  Sequence steps;
  /// Refuse a step that clang never runs, unless every function that it changed has run, and any
  /// step that changes meaning by design.
  bool needsEvidence = false;
  /// Steps that need no such evidence, because the user named them.
  Sequence exempt = {};
};

/// A difference in words: `shares` with `total = 3` "leaves share = 9", or "leaves share = 0".
struct Difference {
  std::string function;
  /// Empty if it was found without running anything.
  std::string input;
  std::string before;
  std::string after;
};

struct Verdict {
  enum Status : uint8_t { Passed, Failed, NotChecked };

  Status status = NotChecked;
  /// One line for people: what was checked, and how much of the code ran.
  std::string summary;
  /// The share of the original's blocks that ran, from 0 to 1.
  double coverage = 0;
  uint64_t inputs = 0;

  // The rest is set if it failed.
  /// The program is right before this step, which counts from 0, and wrong or unproven after it.
  uint64_t culprit = 0;
  Step culpritAction = {};
  std::string error = {};
  /// None if it failed for lack of evidence.
  std::optional<Difference> difference = std::nullopt;
};

llvm::json::Value toJSON(const CheckRequest &request);
bool fromJSON(const llvm::json::Value &value, CheckRequest &request, llvm::json::Path path);
llvm::json::Value toJSON(const Difference &difference);
bool fromJSON(const llvm::json::Value &value, Difference &difference, llvm::json::Path path);
/// As web/engine's Validation.
llvm::json::Value toJSON(const Verdict &verdict);
bool fromJSON(const llvm::json::Value &value, Verdict &verdict, llvm::json::Path path);

} // namespace phasewalk::check
