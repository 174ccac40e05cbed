// The plain methods that Phasewalk is checked and timed against. They keep no snapshot and no
// cache.
#pragma once

#include "core/module/live_module.h"
#include "core/passes/sequence.h"

#include "llvm/Support/JSON.h"

namespace phasewalk {

/// CompilerGym's exploration: for each edge, reset, replay its path, print, and take the SHA-256.
/// Gives {costs, edges: [[source, action, target], ...]}.
llvm::Expected<llvm::json::Value> explorePlainly(const Snapshot &start,
                                                 llvm::ArrayRef<Step> actions, uint64_t depth);

/// That work for the edges at the ends of these paths alone. Gives the hashes.
llvm::Expected<llvm::json::Value> hashPlainly(const Snapshot &start,
                                              llvm::ArrayRef<Sequence> paths);

/// The IR after the actions, run one after the other on one module.
llvm::Expected<llvm::json::Value> replayPlainly(const Snapshot &start,
                                                llvm::ArrayRef<Step> actions);

/// Tabular Q with its default options and seed, running every pass of every episode. Gives its
/// table.
llvm::Expected<llvm::json::Value> learnPlainly(const Snapshot &start, llvm::ArrayRef<Step> actions,
                                               uint64_t episodes);

} // namespace phasewalk
