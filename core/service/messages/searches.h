// The messages by which the engine drives a search's coordinator.
#pragma once

#include "core/search/jobs/evaluation.h"
#include "core/search/jobs/jobs.h"
#include "core/search/runtime/report.h"

namespace phasewalk {

struct CostRequest {
  Sequence steps;
  /// The observation that is the cost.
  std::string cost;
  /// The cost's estimate will do.
  std::optional<bool> isEstimate;
  /// Steps will be taken from the result, so its snapshot is worth keeping.
  std::optional<bool> willExpand;
  /// The Autophase features to give, by index.
  std::optional<std::vector<uint64_t>> features;
  MESSAGE_FIELDS(CostRequest, steps, cost, isEstimate, willExpand, features)
};

/// The engine's number for a search, or for a run of training.
struct RunId {
  int64_t id = 0;
  MESSAGE_FIELDS(RunId, id)
};

struct StartSearchRequest {
  int64_t id = 0;
  std::string algorithm;
  /// As the user gave them. The algorithm's rows check them.
  Document<"GivenSearchOptions"> options;
  size_t workers = 1;
  /// The program came as IR, which decides its baselines.
  bool isIr = true;
  std::string backEnd;
  /// The engine computes the reward, when an evaluator asks it to.
  std::optional<bool> hasOwnReward;
  uint64_t instructions = 0;
  MESSAGE_FIELDS(StartSearchRequest, id, algorithm, options, workers, isIr, backEnd, hasOwnReward,
                 instructions)
};

/// Jobs for one worker.
struct Batch {
  int worker = 0;
  std::vector<Job> jobs;
  MESSAGE_FIELDS(Batch, worker, jobs)
};

struct FinishedBatch {
  int worker = 0;
  std::vector<JobOutcome> outcomes;
  /// The jobs that the worker did not reach before its time slice ended.
  std::vector<Job> unreached;
  MESSAGE_FIELDS(FinishedBatch, worker, outcomes, unreached)
};

/// One turn of the coordinator. It takes what the workers have done, and gives the idle ones more.
struct ExchangeRequest {
  int64_t id = 0;
  /// The time since the search began.
  double seconds = 0;
  std::vector<int> idle;
  std::vector<FinishedBatch> finished;
  bool stop = false;
  bool wantsProgress = false;
  MESSAGE_FIELDS(ExchangeRequest, id, seconds, idle, finished, stop, wantsProgress)
};

struct Turn {
  /// The lines that the search has printed since the last turn.
  std::vector<std::string> log;
  /// The algorithm is running: the baselines are known, and the final replay has not begun.
  bool isSearching = false;
  /// The coordinator has work of its own, and should be called again at once.
  bool wantsTurn = false;
  std::vector<Batch> batches = {};
  /// The result if its phase is "done", and otherwise the progress that was asked for.
  std::optional<SearchReport> report = std::nullopt;
  MESSAGE_FIELDS(Turn, log, isSearching, wantsTurn, batches, report)
};

} // namespace phasewalk
