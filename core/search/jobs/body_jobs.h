// The jobs with which a search learns about one function at a time (see graph/state_graph.h).
#pragma once

#include "core/search/jobs/evaluation.h"

namespace phasewalk {

/// What a search knows of one body.
struct BodyForm {
  /// The fields of its Digest.
  Hash fingerprint;
  Hash key;
  unsigned instructions = 0;
  std::vector<double> features;
  MESSAGE_FIELDS(BodyForm, fingerprint, key, instructions, features)

  Digest digest() const { return {fingerprint, key, instructions}; }
};

/// A state, taken apart.
struct Parts {
  Hash shell;
  /// See digestShellEntries.
  std::vector<uint64_t> shellEntries;
  /// Empty if they cannot be worked on one by one.
  std::vector<BodyForm> bodies;
  MESSAGE_FIELDS(Parts, shell, shellEntries, bodies)
};

struct PartsRequest {
  Sequence steps;
  /// The Autophase features to give for each body, by index.
  std::vector<uint64_t> features;
  MESSAGE_FIELDS(PartsRequest, steps, features)
};

llvm::Expected<Parts> takeApart(Program &program, const PartsRequest &request);

struct BodyRequest {
  /// The steps to a state, the position of one of its bodies, and the steps on that body alone.
  Sequence anchor;
  uint64_t position = 0;
  Sequence steps;
  /// The key of the body that those steps should give.
  Hash key;
  /// Each of these is tried on that body, separately.
  Sequence actions;
  std::vector<uint64_t> features;
  bool willExpand = false;
  MESSAGE_FIELDS(BodyRequest, anchor, position, steps, key, actions, features, willExpand)
};

/// For each action, the body that it makes, or nothing if it takes the whole module to tell.
using BodyResults = std::vector<std::optional<BodyForm>>;

llvm::Expected<BodyResults> stepBody(Program &program, const BodyRequest &request);

} // namespace phasewalk
