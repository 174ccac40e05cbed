// The work that a search's coordinator hands to the evaluators.
//
// A job is a request of one of the types in jobs.cpp. It travels as text, and so does its result:
//
//   coordinator   Job{7, "EvaluationRequest", '{"steps":["sroa"],...}'}   -->   evaluator
//                 JobOutcome{7, '{"cost":41,...}'}                        <--
#pragma once

#include "core/state/subject.h"

namespace phasewalk {

struct Job {
  /// The coordinator's number for it.
  uint64_t ticket = 0;
  /// The name of the request's type.
  std::string kind;
  /// As JSON, which the engine passes on unread.
  std::string request;
  /// It must run in a new instance of the core, so that nothing cached can affect it.
  bool needsFreshInstance = false;
  /// Unless it is 0, the job is on a sample of the program that has so many instructions.
  uint64_t sampleSize = 0;
  MESSAGE_FIELDS(Job, ticket, kind, request, needsFreshInstance, sampleSize)
};

struct JobFailure {
  std::string message;
  /// The step that failed, aborted or met its deadline, if one did.
  std::optional<std::string> culprit = std::nullopt;
  MESSAGE_FIELDS(JobFailure, message, culprit)
};

/// It has either a result or a failure.
struct JobOutcome {
  uint64_t ticket = 0;
  std::optional<std::string> result = std::nullopt;
  std::optional<JobFailure> failure = std::nullopt;
  MESSAGE_FIELDS(JobOutcome, ticket, result, failure)
};

/// Gives the result as JSON.
llvm::Expected<std::string> doJob(Program &program, const Assets &assets, const Job &job);

} // namespace phasewalk
