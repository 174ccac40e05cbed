// The messages that look inside a step.
#pragma once

#include "core/inspect/analyses.h"
#include "core/inspect/control_flow.h"
#include "core/inspect/line_history.h"
#include "core/inspect/lines.h"
#include "core/inspect/pass_trace.h"
#include "core/inspect/remarks.h"
#include "core/inspect/step_output.h"
#include "core/inspect/step_through.h"

namespace phasewalk {

/// The two states to compare, each as its steps from the start.
struct FlowRequest {
  Sequence before;
  Sequence after;
  std::optional<std::string> function;
  MESSAGE_FIELDS(FlowRequest, before, after, function)
};

/// One step to watch, and the steps that lead up to it.
struct WatchRequest {
  Sequence before;
  Step step;
  MESSAGE_FIELDS(WatchRequest, before, step)
};

struct TracedPasses {
  std::vector<PassRun> runs;
  std::vector<Revision> revisions;
  /// The IR that the revisions point into. It can be many megabytes, so it is left undecoded.
  Bytes code;
  /// The fingerprint of the state that the step reached.
  Hash fingerprint;
  MESSAGE_FIELDS(TracedPasses, runs, revisions, code, fingerprint)
};

/// One function of the state after the steps. It is the largest, unless the state has the named
/// one.
struct FunctionRequest {
  Sequence steps;
  std::optional<std::string> function;
  MESSAGE_FIELDS(FunctionRequest, steps, function)
};

struct TracedBackEnd {
  std::vector<NamedFunction> functions;
  /// The one that was followed, unless there are none.
  Nullable<std::string> function;
  TracedPasses passes;
  MESSAGE_FIELDS(TracedBackEnd, functions, function, passes)
};

struct ValueRequest {
  Sequence steps;
  std::string function;
  InstructionPlace place;
  MESSAGE_FIELDS(ValueRequest, steps, function, place)
};

struct LineRequest {
  Sequence steps;
  std::string file;
  unsigned line = 0;
  MESSAGE_FIELDS(LineRequest, steps, file, line)
};

} // namespace phasewalk
