#include "core/rewards/rewards.h"

#include "core/support/names.h"

#include <cmath>

using namespace llvm;

namespace phasewalk {
namespace {

std::vector<Reward> buildTable() {
  std::vector<Reward> table;
  for (const Cost &cost : allCosts()) {
    std::string decrease = ("The decrease in " + cost.name).str();
    if (!cost.noise.empty()) {
      table.push_back({cost.stem.str(), decrease + ".", &cost, Reward::Plain});
      continue;
    }
    table.push_back({cost.name.str(), decrease + ".", &cost, Reward::Plain});
    table.push_back({(cost.stem + "Norm").str(),
                     decrease + ", as a share of its value at the start.", &cost, Reward::ByStart});
    for (Baseline baseline : {Baseline::O3, Baseline::Oz})
      table.push_back({(cost.stem + nameOf(baseline)).str(),
                       (decrease + ", as a share of what -" + nameOf(baseline) + " gains.").str(),
                       &cost, Reward::ByBaseline, baseline});
  }
  return table;
}

} // namespace

double Reward::denominator(double startCost, double baselineCost) const {
  if (scale == Plain)
    return 1;
  return std::max(scale == ByStart ? startCost : startCost - baselineCost, 1.0);
}

Range Reward::range() const {
  return {std::nullopt, scale == ByStart ? std::optional(1.0) : std::nullopt};
}

std::optional<double> Reward::successThreshold() const {
  return scale == ByBaseline ? std::optional(1.0) : std::nullopt;
}

std::optional<std::string> Reward::caveat(double startCost, double baselineCost) const {
  if (scale != ByBaseline || baselineCost < startCost)
    return std::nullopt;
  return ("-" + nameOf(baseline) + " does not shrink this program, so " + name +
          " means little as a ratio: it is just the number of " + cost->unit + " saved.")
      .str();
}

ArrayRef<Reward> allRewards() {
  static const std::vector<Reward> table = buildTable();
  return table;
}

Expected<const Reward *> findReward(StringRef name) {
  return findRow(allRewards(), "reward", name);
}

bool areClose(double a, double b) {
  return std::abs(a - b) <= std::max(1e-5 * std::max(std::abs(a), std::abs(b)), 1e-10);
}

} // namespace phasewalk
