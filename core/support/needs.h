// What a worker can lack when it is called, and what the engine has supplied to it.
//
// A worker holds only caches, and the core has no files, clock or linker. So in place of a result,
// a call may end with a Need. The engine supplies what is needed and makes the call again.
#pragma once

#include "core/support/message.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Error.h"

namespace phasewalk {

/// This worker has not opened the program.
struct NeedsProgram {
  Tag<"program"> kind = {};
  MESSAGE_FIELDS(NeedsProgram, kind)
};

/// This worker cannot answer from the key of the episode's state, and must be sent its steps.
struct NeedsSteps {
  Tag<"steps"> kind = {};
  MESSAGE_FIELDS(NeedsSteps, kind)
};

/// This worker has replaced the one that started the search, so the search must start again.
struct NeedsSearch {
  Tag<"search"> kind = {};
  MESSAGE_FIELDS(NeedsSearch, kind)
};

/// The program is for a back end that this module of the core does not have.
struct NeedsBackEnd {
  Tag<"back end"> kind = {};
  std::string name;
  MESSAGE_FIELDS(NeedsBackEnd, kind, name)
};

/// A file that is too large to build into the core, or the description of the processor.
struct NeedsAsset {
  Tag<"asset"> kind = {};
  std::string name;
  MESSAGE_FIELDS(NeedsAsset, kind, name)
};

enum class HostTask : uint8_t { Clock, Build, Link, Count, Time, Sample, Score };
SPELLINGS(HostTask, "clock", "build", "link", "count", "time", "sample", "score")

/// The engine must read its clock, link an object file and perhaps run it, or score a state with
/// the user's own reward.
struct NeedsHost {
  Tag<"host"> kind = {};
  HostTask task = HostTask::Clock;
  /// The engine sends this back with its answer.
  std::string question;
  /// The key of the state that it is about.
  std::string state;
  Bytes object;
  MESSAGE_FIELDS(NeedsHost, kind, task, question, state, object)
};

using Need =
    std::variant<NeedsProgram, NeedsSteps, NeedsSearch, NeedsBackEnd, NeedsAsset, NeedsHost>;

/// Carries a Need up to the service, which answers with it.
class Unmet : public llvm::ErrorInfo<Unmet> {
public:
  explicit Unmet(Need need) : need(std::move(need)) {}
  void log(llvm::raw_ostream &out) const override {
    std::visit([&](const auto &each) { out << "This worker lacks the " << each.kind.tag << '.'; },
               need);
  }
  std::error_code convertToErrorCode() const override { return llvm::inconvertibleErrorCode(); }

  Need need;
  static inline char ID = 0;
};

inline llvm::Error unmet(Need need) { return llvm::make_error<Unmet>(std::move(need)); }

/// What came of a HostTask. Each task sets the fields that concern it.
struct HostAnswer {
  /// Why the program could not be linked, or did not run to its end.
  std::optional<std::string> error = {};
  /// The engine's clock, in seconds.
  std::optional<double> clock = {};
  /// The linked program, or all that it printed.
  std::optional<Bytes> output = {};
  std::optional<bool> importsOnlyWasi = {};
  /// The exit code, which a trap lacks, and how many bytes of `output` went to standard output.
  std::optional<int64_t> exitCode = {};
  std::optional<int64_t> stdoutBytes = {};
  /// How many IR instructions were executed.
  std::optional<int64_t> executed = {};
  /// The length of each timed run.
  std::optional<std::vector<double>> seconds = {};
  /// The user's own reward for reaching the state.
  std::optional<double> reward = {};
  MESSAGE_FIELDS(HostAnswer, error, clock, output, importsOnlyWasi, exitCode, stdoutBytes, executed,
                 seconds, reward)
};

/// The assets that the engine has sent, by name.
struct Assets : llvm::StringMap<std::string> {
  using StringMap::StringMap;

  /// By their questions. They serve one call, so that the next call that times a run gets a new
  /// one.
  llvm::StringMap<HostAnswer> hostAnswers;
};

} // namespace phasewalk
