// Asking the engine to link or run, which the core cannot do: it has no linker, clock or worker.
//
// An answer is an asset that the instance lacks. The call fails with "job/KIND/STATE:OBJECT", the
// object in Base64. web/engine/jobs.ts does the job, adds the asset "job/KIND/STATE", and the call
// is made again.
#pragma once

#include "core/observations/subject.h"

#include "llvm/Support/JSON.h"

namespace phasewalk {

struct JobAnswer {
  /// With "error", if the job could not be done.
  llvm::json::Object fields;
  /// The linked program, or what it printed.
  llvm::StringRef body;
};

/// `makeObject` is called only while there is no answer. If it fails, that is the answer.
llvm::Expected<JobAnswer> askHost(const Subject &subject, llvm::StringRef kind,
                                  llvm::function_ref<llvm::Expected<std::string>()> makeObject);

/// An answer serves the call that asked for it, so the next call that times a run gets a new one.
void forgetJobAnswers(Assets &assets);

} // namespace phasewalk
