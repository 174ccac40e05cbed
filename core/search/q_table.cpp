#include "core/search/q_table.h"

#include "core/actions/actions.h"
#include "core/support/error.h"

#include "llvm/ADT/StringExtras.h"

#include <cmath>

using namespace llvm;

namespace phasewalk {
namespace {

constexpr int64_t tableVersion = 1;

struct SavedEntry {
  QTable::Situation situation;
  uint64_t action = 0;
  double value = 0;
};

bool fromJSON(const json::Value &value, SavedEntry &entry, json::Path path) {
  json::ObjectMapper in(value, path);
  return in && in.map("features", entry.situation.features) &&
         in.map("step", entry.situation.step) && in.map("action", entry.action) &&
         in.map("value", entry.value);
}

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

json::Value QTable::save() const {
  json::Array saved;
  for (const auto &[situation, row] : rows)
    for (auto [action, entry] : enumerate(row))
      if (entry.value)
        saved.push_back(json::Object{{"features", situation.features},
                                     {"step", situation.step},
                                     {"action", action},
                                     {"value", entry.value}});
  return json::Object{{"version", tableVersion},
                      {"actions", actions},
                      {"featuresIndices", featuresIndices},
                      {"entries", std::move(saved)}};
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
  json::ObjectMapper in(inner ? *inner : *parsed, root);
  int64_t version = 0;
  Sequence itsActions;
  std::vector<uint64_t> itsIndices;
  std::vector<SavedEntry> saved;
  if (in && in.map("version", version) && version != tableVersion)
    return refuse("it is of version " + Twine(version) + ", which needs a newer Phasewalk");
  if (version == 0 || !in.map("actions", itsActions) || !in.map("featuresIndices", itsIndices) ||
      !in.map("entries", saved))
    return refuse(toString(root.getError()));
  // It may also have actions that change meaning, which a named set leaves out. They go last.
  std::vector<size_t> placeOf;
  size_t shared = 0;
  for (const Step &action : itsActions) {
    bool isNext = shared < open.size() && action == actions[shared];
    if (!isNext && !hasTrait(action, Action::ChangesMeaning))
      break;
    placeOf.push_back(isNext ? shared++ : actions.size());
    if (!isNext)
      actions.push_back(action);
  }
  if (placeOf.size() != itsActions.size() || shared != open.size())
    return refuse("it was learnt with the actions " + join(itsActions, ","));
  if (itsIndices != featuresIndices)
    return refuse("it was learnt with the features " +
                  join(map_range(itsIndices, [](uint64_t i) { return utostr(i); }), ","));

  for (const SavedEntry &given : saved) {
    if (given.action >= actions.size() ||
        given.situation.features.size() != featuresIndices.size() || !std::isfinite(given.value))
      return refuse("an entry does not fit its actions and features");
    entry(given.situation, placeOf[given.action]) = given.value;
  }
  return Error::success();
}

} // namespace phasewalk
