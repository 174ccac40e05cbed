// The service's methods. Their requests and results are typed in web/engine/core.ts.
#pragma once

#include "core/service/service.h"

namespace phasewalk::methods {

using Method = llvm::Expected<llvm::json::Value>(Service::Call &);

// catalog.cpp
Method catalog;
// program_methods.cpp
Method prepare, open, addAsset, parse, parseWithNotes, exportLine;
// episode_methods.cpp
Method wrap, configure, step, fail, caveat, commandline, checkReward;
// build_methods.cpp
Method emitFile, quoteCommands;
// space_methods.cpp
Method space;
// inspect_methods.cpp
Method controlFlow, remarks, trace;
// mlgo_methods.cpp
Method traceDecisions, evaluatePolicy, replayDecisions, collectTrajectories;
// training_methods.cpp
Method buildQuantiles, preprocess, readBuckets, writeBuckets, rollout, startTraining, train,
    endTraining;
// search_methods.cpp
Method evaluate, traceSteps, checkSteps, takeApart, stepBody, startSearch, exchange, endSearch;

} // namespace phasewalk::methods
