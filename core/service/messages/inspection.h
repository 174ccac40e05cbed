// The messages that look inside a step.
#pragma once

#include "core/inspect/control_flow.h"
#include "core/inspect/pass_trace.h"
#include "core/inspect/remarks.h"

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
  /// The IR that the runs' excerpts point into. It can be many megabytes, so it is left undecoded.
  Bytes code;
  /// The fingerprint of the state that the step reached.
  Hash fingerprint;
  MESSAGE_FIELDS(TracedPasses, runs, code, fingerprint)
};

} // namespace phasewalk
