#include "core/env/action_space.h"

#include "core/passes/actions.h"
#include "core/support/error.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace phasewalk {

ActionSpace::ActionSpace(ArrayRef<Wrapper> wrappers)
    : actions(cantFail(parseActionSet("compilergym"))) {
  for (const Wrapper &wrapper : wrappers) {
    if (wrapper.kind == Wrapper::ConstrainedCommandline) {
      name = "ConstrainedCommandline<" + name + ", " + std::to_string(wrapper.flags.size()) + ">";
      actions = wrapper.flags;
      isConstrained = true;
    } else if (wrapper.kind == Wrapper::CommandlineWithTerminalAction) {
      name = "CommandlineWithTerminalAction<" + name + ">";
      actions.push_back(terminalFlag.str());
    }
  }
}

Space ActionSpace::describe() const {
  CommandlineSpace space;
  for (const Step &step : actions) {
    const Action *action = step.action();
    space.names.push_back(step.flag());
    space.descriptions.emplace_back(action ? StringRef(action->description)
                                    : step == terminalFlag
                                        ? StringRef("Ends the episode.")
                                        : StringRef("An LLVM pipeline element."));
  }
  return {space, name};
}

std::optional<size_t> ActionSpace::indexOf(const Step &step) const {
  if (auto found = find(actions, step); found != actions.end())
    return found - actions.begin();
  // The extra actions keep their place in the table, past the end of the plain space.
  if (const Action *action = step.action(); action && name == "PassesAll")
    return action - allActions().begin();
  return std::nullopt;
}

Expected<ActionSpace::Resolved> ActionSpace::resolve(ArrayRef<Choice> choices) const {
  Sequence steps;
  for (const Choice &choice : choices) {
    if (const auto *index = std::get_if<int64_t>(&choice)) {
      if (*index < 0 || std::cmp_greater_equal(*index, actions.size()))
        return inputError("Action " + Twine(*index) +
                          " is out of range: the indices go from 0 to " +
                          Twine(actions.size() - 1) + ".");
      steps.push_back(actions[*index]);
      continue;
    }
    const auto &text = std::get<std::string>(choice);
    if (text == terminalFlag) {
      if (!indexOf(text))
        return inputError("This environment has no terminal action.");
      steps.push_back(text);
      continue;
    }
    TRY_SET(Sequence named, parseSequence(text));
    for (const Step &step : named) {
      if (isConstrained && !indexOf(step))
        return inputError("'" + step.text() + "' is not among this environment's actions.");
      steps.push_back(step);
    }
  }
  auto end = find(steps, terminalFlag);
  return Resolved{Sequence(steps.begin(), end), end != steps.end()};
}

} // namespace phasewalk
