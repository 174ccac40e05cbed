// Reading and writing sequences of steps.
//
//   "-SROA, instcombine\n gvn<pre>"  reads as  [sroa, instcombine, gvn<pre>]
//   and is written   "function(sroa),function(instcombine<no-verify-fixpoint>),gvn<pre>"
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace phasewalk {

/// An action's name, or any other LLVM pipeline element as it was written.
using Step = std::string;
using Sequence = std::vector<Step>;

struct ReadSequence {
  Sequence steps;
  /// The same, but with each pasted `opt -passes=` as one step. There its passes share analyses, as
  /// they do in `opt`, which gives other code than `steps` on some programs.
  Sequence unsplit;
  /// What was skipped, renamed or nested, a sentence or two each.
  std::vector<std::string> notes;
};

/// Reads a sequence as people type it, pasted `opt` commands included, and checks each step.
llvm::Expected<ReadSequence> readSequence(llvm::StringRef text);

/// The steps of readSequence.
llvm::Expected<Sequence> parseSequence(llvm::StringRef text);

/// Reads the actions that a search may take: a sequence, "compilergym" for the 124, or "all".
llvm::Expected<Sequence> parseActionSet(llvm::StringRef text);

/// The pipeline text that runs the step by itself.
llvm::StringRef pipelineOf(llvm::StringRef step);

/// The function passes of an action that treats each function by itself, so that its result
/// depends only on that function's body and the module's shell. Nothing for any other step.
std::optional<llvm::StringRef> localPipelineOf(llvm::StringRef step);

/// An action as CompilerGym spells it, with its dash. Other steps are unchanged.
std::string flagOf(llvm::StringRef step);

enum class Analyses : uint8_t {
  /// The short form: a pass may reuse what an earlier one computed, which can change its result.
  Shared,
  /// The exact form: each step starts afresh, as it does in an episode.
  Fresh,
};

/// Text for `opt -passes=`, which parseSequence reads back as the same steps.
std::string joinPipeline(llvm::ArrayRef<Step> steps, Analyses analyses);

} // namespace phasewalk
