// The jobs with which a search learns about one function at a time (see state_graph.h).
#pragma once

#include "core/search/evaluation.h"

namespace phasewalk {

/// What a search knows of one body.
struct BodyForm {
  Digest digest;
  std::vector<double> features;
};

/// A state, taken apart.
struct Parts {
  Hash shell;
  /// See digestShellEntries.
  std::vector<uint64_t> shellEntries;
  /// Empty if they cannot be worked on one by one.
  std::vector<BodyForm> bodies;
};

llvm::Expected<Parts> takeApart(Program &program, const EvaluationRequest &request);

struct BodyRequest {
  /// The steps to a state, the position of one of its bodies, and the steps on that body alone.
  Sequence anchor;
  uint64_t position = 0;
  Sequence steps;
  /// What that should give.
  Hash key;
  /// Each is taken from there.
  Sequence actions;
  std::vector<uint64_t> features;
  bool willExpand = false;
};

/// For each action, the body that it makes, or nothing if it takes the whole module to tell.
using BodyResults = std::vector<std::optional<BodyForm>>;

llvm::Expected<BodyResults> stepBody(Program &program, const BodyRequest &request);

llvm::json::Value toJSON(const BodyForm &form);
bool fromJSON(const llvm::json::Value &value, BodyForm &form, llvm::json::Path path);
llvm::json::Value toJSON(const Parts &parts);
bool fromJSON(const llvm::json::Value &value, Parts &parts, llvm::json::Path path);
llvm::json::Value toJSON(const BodyRequest &request);
bool fromJSON(const llvm::json::Value &value, BodyRequest &request, llvm::json::Path path);

} // namespace phasewalk
