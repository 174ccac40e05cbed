// The table of tabular Q-learning: what each action is worth in each situation.
#pragma once

#include "core/search/runtime/report.h"
#include "core/support/random.h"

#include "llvm/ADT/Sequence.h"

#include <map>

namespace phasewalk {

class QTable {
public:
  struct Situation {
    std::vector<double> features;
    uint64_t step = 0;
    bool operator<(const Situation &other) const {
      return std::tie(step, features) < std::tie(other.step, other.features);
    }
  };

  QTable(Sequence actions, std::vector<uint64_t> featuresIndices)
      : actions(std::move(actions)), featuresIndices(std::move(featuresIndices)) {
    llvm::append_range(open, llvm::seq(this->actions.size()));
  }

  /// The actions that may be chosen, by index. The others keep their entries.
  llvm::ArrayRef<size_t> openActions() const { return open; }
  void closeActions(llvm::function_ref<bool(const Step &)> isClosed) {
    llvm::erase_if(open, [&](size_t action) { return isClosed(actions[action]); });
  }

  /// By action. An action that has not been tried has none.
  std::vector<std::optional<double>> valuesAt(const Situation &situation) const;
  /// The action worth most, an untried one counting as -1. Ties are broken at random.
  size_t bestAction(const Situation &situation, Random &random) const;
  /// The most that any action is worth, and at least 0.
  double valueOf(const Situation &situation) const;
  /// Made as 0 if it is missing.
  double &entry(const Situation &situation, size_t action);

  size_t size() const { return entries; }
  /// The mean change since the last call, over the entries that there were then.
  double takeMeanChange();

  SavedQTable save() const;
  /// Takes the text of what `save` gave, or of a search's result that holds it.
  llvm::Error load(llvm::StringRef text);

private:
  struct Entry {
    std::optional<double> value;
    std::optional<double> valueThen;
  };

  Sequence actions;
  std::vector<size_t> open;
  std::vector<uint64_t> featuresIndices;
  std::map<Situation, std::vector<Entry>> rows;
  size_t entries = 0;
};

} // namespace phasewalk
