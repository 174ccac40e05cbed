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
  ShellOutline shell;
  /// Empty if they cannot be worked on one by one.
  std::vector<BodyForm> bodies;
  MESSAGE_FIELDS(Parts, shell, bodies)
};

struct PartsRequest {
  Sequence steps;
  /// The Autophase features to give for each body, by index.
  std::vector<uint64_t> features;
  MESSAGE_FIELDS(PartsRequest, steps, features)
};

llvm::Expected<Parts> takeApart(Program &program, const PartsRequest &request);

/// A body, and the actions to try on it, each separately.
struct BodyQuestion {
  /// The steps to a state, the position of one of its bodies, and the steps on that body alone.
  Sequence anchor;
  uint64_t position = 0;
  Sequence steps;
  /// The code that those steps should give. Its key may differ, because some passes order the uses
  /// of a value by addresses in memory.
  Hash fingerprint;
  Sequence actions;
  MESSAGE_FIELDS(BodyQuestion, anchor, position, steps, fingerprint, actions)
};

struct BodyRequest {
  std::vector<BodyQuestion> questions;
  std::vector<uint64_t> features;
  bool willExpand = false;
  MESSAGE_FIELDS(BodyRequest, questions, features, willExpand)
};

struct BodyResult {
  BodyForm body;
  /// The intrinsics that the action declared, in order.
  std::vector<ShellPart> declared;
  MESSAGE_FIELDS(BodyResult, body, declared)
};

/// For each action of each question, what it makes, or nothing if it takes the whole module to
/// tell.
using BodyResults = std::vector<std::optional<BodyResult>>;

llvm::Expected<BodyResults> stepBodies(Program &program, const BodyRequest &request);

} // namespace phasewalk
