// Reading and writing sequences of steps.
//
//   "-SROA, instcombine\n gvn<pre>"  reads as  [sroa, instcombine, gvn<pre>]
//   and is written   "function(sroa),function(instcombine<no-verify-fixpoint>),gvn<pre>"
#pragma once

#include "core/passes/step.h"
#include "core/support/message.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace phasewalk {

struct ReadSequence {
  Sequence steps;
  /// The same, but with each pasted `opt -passes=` as one step. There its passes share analyses, as
  /// they do in `opt`, which gives other code than `steps` on some programs.
  Sequence unsplit;
  /// What was skipped, renamed or nested, a sentence or two each.
  std::vector<std::string> notes;
  MESSAGE_FIELDS(StepsAsRead, steps, unsplit, notes)
};

/// Reads a sequence as people type it, pasted `opt` commands included, and checks each step.
llvm::Expected<ReadSequence> readSequence(llvm::StringRef text);

/// The steps of readSequence.
llvm::Expected<Sequence> parseSequence(llvm::StringRef text);

/// The sets of actions that have a name: "compilergym" for CompilerGym's 124, and "all".
enum class NamedSet : uint8_t { None, CompilerGym, All };
NamedSet namedSetIn(llvm::StringRef text);

/// Reads the actions that a search or an environment may take: a named set, or a sequence.
llvm::Expected<Sequence> parseActionSet(llvm::StringRef text);

enum class Analyses : uint8_t {
  /// The short form: a pass may reuse what an earlier one computed, which can change its result.
  Shared,
  /// The exact form: each step starts afresh, as it does in an episode.
  Fresh,
};

/// Text for `opt -passes=`, which parseSequence reads back as the same steps.
std::string joinPipeline(llvm::ArrayRef<Step> steps, Analyses analyses);

} // namespace phasewalk
