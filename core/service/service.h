// The state of one worker, and the way in which its methods (methods.def) are called.
//
// Every worker holds a Service, whether it steps episodes, evaluates for a search or coordinates
// one. Apart from running searches and training it holds only caches, and says what it lacks.
#pragma once

#include "core/state/subject.h"
#include "core/support/error.h"
#include "core/user_passes/user_pass.h"

#include <list>

namespace phasewalk {

class SearchRun;
class Service;
namespace mlgo {
class Trainer;
}

/// Why a call failed.
struct Refusal {
  Failure::Kind kind = Failure::Input;
  /// A sentence for the user.
  std::string message;
  /// The step that failed, if one did.
  std::optional<std::string> culprit = std::nullopt;
  MESSAGE_FIELDS(Refusal, kind, message, culprit)
};
SPELLINGS(Failure::Kind, "input", "step")

/// A call ends in exactly one of these three ways.
template <typename Result> struct Outcome {
  std::optional<Result> result = std::nullopt;
  std::optional<Refusal> refusal = std::nullopt;
  std::optional<Need> need = std::nullopt;
};

/// What a method is given beside its request.
struct Call {
  Service &service;
  /// The id that `prepare` gave the program, for the methods that work on one.
  llvm::StringRef programId;
  /// It is set by a method that only supplies what another call needs.
  bool isSupply = false;

  llvm::Expected<Program *> program() const;
  /// Names work that may abort or hang, before it starts.
  void announce(llvm::StringRef work) const;
};

class Service {
public:
  explicit Service(WorkListener listener = {}) : listener(std::move(listener)) {}

  // NOLINTBEGIN(performance-unnecessary-value-param): a method may move from its request.
  template <typename Request, typename Result>
  Outcome<Result> call(llvm::Expected<Result> (*method)(Call &, Request &),
                       llvm::StringRef programId, std::type_identity_t<Request> request) {
    Call call{*this, programId};
    Outcome<Result> outcome;
    if (llvm::Expected<Result> result = method(call, request))
      outcome.result.emplace(std::move(*result));
    else
      sortError(result.takeError(), outcome.refusal, outcome.need);
    if (!outcome.need && !call.isSupply)
      assets.hostAnswers.clear();
    trim();
    return outcome;
  }
  // NOLINTEND(performance-unnecessary-value-param)

  WorkListener listener;
  /// Gives all that LLVM has printed since the listener was last called. The core has no files, so
  /// only its host can know.
  std::function<std::string()> takePrinted = [] { return std::string(); };
  PassInterpreter passInterpreter;
  Assets assets;
  /// By id, with the most recently used first.
  std::list<std::pair<std::string, Program>> programs;
  std::map<int64_t, std::shared_ptr<SearchRun>> searches;
  std::map<int64_t, std::shared_ptr<mlgo::Trainer>> trainers;

private:
  static void sortError(llvm::Error error, std::optional<Refusal> &refusal,
                        std::optional<Need> &need);
  void trim();
};

} // namespace phasewalk
