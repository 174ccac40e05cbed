// What the checker is asked, and what it answers.
#pragma once

#include "core/passes/sequence.h"

namespace phasewalk::check {

struct CheckRequest {
  Sequence steps;
  /// Refuse a step that clang never runs, unless every function that it changed has run, and any
  /// step that changes meaning by design.
  bool needsEvidence = false;
  /// Steps that need no such evidence, because the user named them.
  Sequence exempt = {};
  MESSAGE_FIELDS(CheckRequest, steps, needsEvidence, exempt)
};

/// A difference in words: `shares` with `total = 3` "leaves share = 9", or "leaves share = 0".
struct Difference {
  std::string function;
  /// Empty if it was found without running anything.
  std::string input;
  std::string before;
  std::string after;
  MESSAGE_FIELDS(Difference, function, input, before, after)
};

/// The program is right before this step, and wrong or unproven after it.
struct Culprit {
  /// Its place in the sequence, counted from 1.
  uint64_t step = 0;
  Step action;
  MESSAGE_FIELDS(Culprit, step, action)
};

struct Verdict {
  enum Status : uint8_t { Passed, Failed, NotChecked };

  /// It is `not-checked` if no input ran to its end.
  Status status = NotChecked;
  /// What differs, if it failed.
  std::vector<std::string> errors = {};
  /// The verdict in one line: what was checked and how much of the code ran, or why nothing did.
  std::string summary = {};
  /// The share of the original's blocks that the checker ran, from 0 to 1.
  double coverage = 0;
  /// How many of the checker's inputs the two versions agreed on.
  uint64_t inputs = 0;
  /// It is there if the check failed.
  std::optional<Culprit> culprit = std::nullopt;
  /// What a function does on one input before the culprit, and after it. It is missing if the check
  /// failed only for lack of evidence.
  std::optional<Difference> difference = std::nullopt;
  MESSAGE_FIELDS(Validation, status, errors, summary, coverage, inputs, culprit, difference)
};
SPELLINGS(Verdict::Status, "passed", "failed", "not-checked")

} // namespace phasewalk::check
