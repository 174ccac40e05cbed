// The job that searches are made of: take these steps from the start, and say what they cost.
#pragma once

#include "core/observations/subject.h"

#include "llvm/Support/JSON.h"

namespace phasewalk {

struct EvaluationRequest {
  Sequence steps;
  /// The observation that is the cost.
  std::string cost = {};
  /// Steps will be taken from the result, so its snapshot is worth keeping.
  bool willExpand = false;
  /// The cost's estimate will do (see Cost::estimate).
  bool isEstimate = false;
};

struct Evaluation {
  Hash key;
  Hash fingerprint;
  double cost = 0;
};

llvm::Expected<Evaluation> evaluate(Program &program, const Assets &assets,
                                    const EvaluationRequest &request);

llvm::json::Value toJSON(const EvaluationRequest &request);
bool fromJSON(const llvm::json::Value &value, EvaluationRequest &request, llvm::json::Path path);
llvm::json::Value toJSON(const Evaluation &evaluation);
bool fromJSON(const llvm::json::Value &value, Evaluation &evaluation, llvm::json::Path path);

} // namespace phasewalk
