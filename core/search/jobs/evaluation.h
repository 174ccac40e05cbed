// The jobs that searches are made of: take these steps from the start, and say what they cost.
#pragma once

#include "core/state/subject.h"

namespace phasewalk {

struct EvaluationRequest {
  Sequence steps;
  /// The observation that is the cost.
  std::string cost = {};
  /// Steps will be taken from the result, so its snapshot is worth keeping.
  bool willExpand = false;
  /// The cost's estimate will do (see Cost::estimate).
  bool isEstimate = false;
  /// The Autophase features to give, by index.
  std::vector<uint64_t> features = {};
  MESSAGE_FIELDS(EvaluationRequest, steps, cost, willExpand, isEstimate, features)
};

struct Evaluation {
  Hash key;
  Hash fingerprint;
  double cost = 0;
  std::vector<double> features = {};
  MESSAGE_FIELDS(EvaluatedState, key, fingerprint, cost, features)
};

llvm::Expected<Evaluation> evaluate(Program &program, const Assets &assets,
                                    const EvaluationRequest &request);

/// An evaluation that also reports the states on the way.
struct TraceRequest {
  Sequence steps;
  std::string cost = {};
  /// The states before this step are not reported.
  uint64_t from = 0;
  /// Without this, a cost that is not free is measured only at the end, and only if that state has
  /// at most `mostInstructions`.
  bool measuresEach = false;
  uint64_t mostInstructions = UINT32_MAX;
  bool isEstimate = false;
  MESSAGE_FIELDS(TraceRequest, steps, cost, from, measuresEach, mostInstructions, isEstimate)
};

struct TracedStep {
  /// False only if the step can be left out with no effect on any later one.
  bool hadEffect = false;
  Hash fingerprint;
  uint64_t instructions = 0;
  std::optional<double> cost;
  MESSAGE_FIELDS(TracedStep, hadEffect, fingerprint, instructions, cost)
};
using Trace = std::vector<TracedStep>;

llvm::Expected<Trace> trace(Program &program, const Assets &assets, const TraceRequest &request);

/// The elements of `all` at `indices`.
std::vector<double> selectFeatures(llvm::ArrayRef<double> all, llvm::ArrayRef<uint64_t> indices);

} // namespace phasewalk
