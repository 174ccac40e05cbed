// What is observed by linking a state or running it.
//
// A state that prints something else than the unoptimised program, or ends otherwise, has no cost
// in speed. Without that rule, a search would prize the pass that makes the program crash early.
#pragma once

#include "core/state/subject.h"

namespace phasewalk {

llvm::Expected<Datum> isBuildable(const Subject &subject);
llvm::Expected<Datum> isRunnable(const Subject &subject);

/// Of the linked program, or of the object file if the unoptimised program does not link.
llvm::Expected<Datum> linkedTextSize(const Subject &subject);

/// Seconds, measured afresh each time. Empty if the program cannot be built, or run.
llvm::Expected<Datum> measureBuildtime(const Subject &subject);
llvm::Expected<Datum> measureRuntime(const Subject &subject);

/// Of several runs, which are made once for a state: the median, and half their range.
llvm::Expected<Datum> runtimeMedian(const Subject &subject);
llvm::Expected<Datum> runtimeNoise(const Subject &subject);

llvm::Expected<Datum> executedInstructions(const Subject &subject);

} // namespace phasewalk
