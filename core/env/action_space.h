// Which actions an episode offers and under which indices, as its wrappers decide.
#pragma once

#include "core/passes/sequence.h"
#include "core/spaces/space.h"

namespace phasewalk {

struct Wrapper {
  enum Kind : uint8_t { TimeLimit, ConstrainedCommandline, CommandlineWithTerminalAction };

  Kind kind = TimeLimit;
  /// For TimeLimit: the number of actions at which the episode is done.
  uint64_t limit = 0;
  /// For ConstrainedCommandline: action i is flags[i].
  Sequence flags = {};
  MESSAGE_FIELDS(Wrapper, kind, limit, flags)
};

SPELLINGS(Wrapper::Kind, "time-limit", "constrained", "terminal-action")

/// An index, or text: a step, several steps, or the terminal action's flag.
using Choice = std::variant<int64_t, std::string>;

constexpr llvm::StringLiteral terminalFlag = "# end-of-episode";

class ActionSpace {
public:
  /// `wrappers` go from the innermost outwards.
  explicit ActionSpace(llvm::ArrayRef<Wrapper> wrappers = {});

  Space describe() const;
  std::optional<size_t> indexOf(const Step &step) const;

  struct Resolved {
    Sequence steps;
    /// The terminal action was chosen. What came after it is not in `steps`.
    bool terminal = false;
  };
  llvm::Expected<Resolved> resolve(llvm::ArrayRef<Choice> choices) const;

private:
  std::string name = "PassesAll";
  /// The terminal action stands here as its flag.
  Sequence actions;
  /// Unconstrained, any pipeline element is a step, though only actions have an index.
  bool isConstrained = false;
};

} // namespace phasewalk
