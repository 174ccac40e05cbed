#include "core/search/algorithms/tabular_q/q_table.h"

#include "core/support/message_json.h"

#include "llvm/ADT/StringExtras.h"

#include <cmath>

using namespace llvm;

namespace phasewalk {
namespace {

constexpr int tableVersion = 1;

} // namespace

std::vector<std::optional<double>> QTable::valuesAt(const Situation &situation) const {
  std::vector<std::optional<double>> values(actions.size());
  if (auto row = rows.find(situation); row != rows.end())
    for (auto [value, entry] : zip(values, row->second))
      value = entry.value;
  return values;
}

size_t QTable::bestAction(const Situation &situation, Random &random) const {
  std::vector<size_t> best;
  double most = -std::numeric_limits<double>::infinity();
  std::vector<std::optional<double>> values = valuesAt(situation);
  for (size_t action : open) {
    double value = values[action].value_or(-1);
    if (value > most)
      best.clear();
    if (value >= most) {
      most = value;
      best.push_back(action);
    }
  }
  return random.pick(best);
}

double QTable::valueOf(const Situation &situation) const {
  double most = 0;
  std::vector<std::optional<double>> values = valuesAt(situation);
  for (size_t action : open)
    most = std::max(most, values[action].value_or(0));
  return most;
}

double &QTable::entry(const Situation &situation, size_t action) {
  std::optional<double> &value =
      rows.try_emplace(situation, actions.size()).first->second[action].value;
  if (value)
    return *value;
  ++entries;
  return value.emplace(0);
}

double QTable::takeMeanChange() {
  double sum = 0;
  double count = 0;
  for (auto &[situation, row] : rows) {
    for (Entry &entry : row) {
      if (std::optional<double> then = std::exchange(entry.valueThen, entry.value)) {
        sum += entry.value.value_or(0) - *then;
        ++count;
      }
    }
  }
  return sum / std::max(count, 1.0);
}

SavedQTable QTable::save() const {
  SavedQTable saved{tableVersion, actions, featuresIndices, {}};
  for (const auto &[situation, row] : rows)
    for (auto [action, entry] : enumerate(row))
      if (std::optional<double> value = entry.value)
        saved.entries.push_back({situation.features, situation.step, action, *value});
  return saved;
}

Error QTable::load(StringRef text) {
  auto refuse = [](const Twine &reason) {
    return inputError("The table cannot be loaded: " + reason + ".");
  };
  constexpr size_t deepestNesting = 64;
  size_t depth = 0;
  for (char c : text)
    if (depth += (c == '[' || c == '{') - (depth > 0 && (c == ']' || c == '}'));
        depth > deepestNesting)
      return refuse("it is not a table that tabular-q saved");
  text.consume_front("\xEF\xBB\xBF");
  Expected<json::Value> parsed = json::parse(text);
  if (!parsed)
    return refuse("it is not JSON: " + toString(parsed.takeError()));
  const json::Value *inner = parsed->getAsObject() ? parsed->getAsObject()->get("table") : nullptr;

  json::Path::Root root("table");
  SavedQTable file;
  bool isWhole = readJson(inner ? *inner : *parsed, file, root);
  // The version is the first field, so it has been read even if the others have another shape.
  if (file.version != tableVersion && (isWhole || file.version != 0))
    return refuse("it is of version " + Twine(file.version) + ", which needs a newer Phasewalk");
  if (!isWhole)
    return refuse(toString(root.getError()));
  // It may also have actions that change meaning, which a named set leaves out. They go last.
  std::vector<size_t> placeOf;
  size_t shared = 0;
  for (const Step &action : file.actions) {
    bool isNext = shared < open.size() && action == actions[shared];
    if (!isNext && !action.has(Action::ChangesMeaning))
      break;
    placeOf.push_back(isNext ? shared++ : actions.size());
    if (!isNext)
      actions.push_back(action);
  }
  if (placeOf.size() != file.actions.size() || shared != open.size())
    return refuse("it was learnt with the actions " + join(file.actions, ","));
  if (file.featuresIndices != featuresIndices)
    return refuse("it was learnt with the features " +
                  join(map_range(file.featuresIndices, [](uint64_t i) { return utostr(i); }), ","));

  for (const SavedQEntry &given : file.entries) {
    if (given.action >= actions.size() || given.features.size() != featuresIndices.size() ||
        !std::isfinite(given.value))
      return refuse("an entry does not fit its actions and features");
    entry({given.features, given.step}, placeOf[given.action]) = given.value;
  }
  return Error::success();
}

} // namespace phasewalk
