// The trials that a climbing search has under way, and the order in which their replies are taken.
//
// With a budget of evaluations, replies are taken in order from a window of a fixed size, so that
// the answer does not depend on the workers. Against the clock, they are taken as they come.
#pragma once

#include "core/search/runtime/search_context.h"

namespace phasewalk {

/// A `Trial` has the `ticket` of its job.
template <typename Trial> class TrialWindow {
public:
  struct Sizes {
    size_t inOrder;
    size_t againstClock;
  };

  /// `shorteningShare` of the budget is kept for dropping needless steps at the end.
  TrialWindow(SearchContext &search, Sizes sizes, double shorteningShare)
      : search(search), sizes(sizes), shorteningShare(shorteningShare) {}

  bool isInOrder() const { return budget > 0; }
  size_t capacity() const { return isInOrder() ? sizes.inOrder : sizes.againstClock; }
  const std::deque<Trial> &running() const { return trials; }

  /// Adds what `start` returns, until there is no room or it returns nothing. Returns whether any
  /// trial is under way.
  bool fill(llvm::function_ref<std::optional<Trial>()> start) {
    began = began.value_or(search.seconds);
    auto kept = static_cast<uint64_t>(shorteningShare * static_cast<double>(budget));
    while (trials.size() < capacity() && !search.isOver() &&
           (!isInOrder() || search.evaluations + trials.size() < budget - kept)) {
      std::optional<Trial> trial = start();
      if (!trial)
        break;
      trials.push_back(std::move(*trial));
    }
    return !trials.empty();
  }

  /// The next trial to judge, if its reply has come.
  std::optional<Trial> takeAnswered() {
    auto end = isInOrder() ? trials.begin() + 1 : trials.end();
    auto done = std::find_if(trials.begin(), end,
                             [](const Trial &trial) { return trial.ticket.isAnswered(); });
    if (done == end)
      return std::nullopt;
    Trial trial = std::move(*done);
    trials.erase(done);
    return trial;
  }

  /// Gives the search the time for shortening. A budget of evaluations has its share left already.
  void beginShortening() {
    if (!isInOrder())
      search.grant(std::max(shorteningShare * (search.seconds - began.value_or(0)), 0.01), 0);
  }

private:
  SearchContext &search;
  const Sizes sizes;
  const double shorteningShare;
  const uint64_t budget = search.options.evaluations.value_or(0);
  std::optional<double> began;
  std::deque<Trial> trials;
};

} // namespace phasewalk
