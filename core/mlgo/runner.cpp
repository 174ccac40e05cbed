#include "core/mlgo/runner.h"

#include "core/state/program.h"
#include "core/support/error.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace phasewalk::mlgo {

Expected<Trace> runEpisode(const Problem &problem, Program &program,
                           const EpisodeOptions &options) {
  std::vector<Decision> decisions;
  std::string refusal;
  auto decide = [&](Decision &decision, const Details &details) {
    // LLVM cannot be stopped, so after a refusal the heuristic finishes.
    decision.action = decision.heuristic;
    if (!refusal.empty())
      return;
    size_t number = decisions.size();
    if (options.watch)
      options.watch(number, decision, details);
    int64_t action = decision.heuristic;
    if (number < options.decisions.size())
      action = options.decisions[number];
    else if (options.choose)
      action = options.choose(decision);

    // LLVM checks an answer only by assertion, and would miscompile on a bad one.
    if (!is_contained(decision.legal, action)) {
      refusal = ("Decision " + Twine(number + 1) + " (" + decision.label + ") cannot be " +
                 Twine(action) + ". Its legal actions are " +
                 join(map_range(decision.legal, itostr), ", ") + ".")
                    .str();
      return;
    }
    decision.action = static_cast<int>(action);
    decisions.push_back(decision);
  };

  CompileOptions compile = options.compile;
  compile.decide = decide;
  TRY_SET(Compilation compilation, problem.compile(program, compile));
  if (!refusal.empty())
    return inputError(refusal);
  if (options.decisions.size() > decisions.size())
    return inputError("The compilation ends after " + Twine(decisions.size()) + " decisions, but " +
                      Twine(options.decisions.size()) + " were given.");
  return Trace{std::move(compilation), std::move(decisions)};
}

Expected<double> defaultCost(const Problem &problem, Program &program) {
  auto compute = [&]() -> Expected<Datum> {
    TRY_SET(Compilation stock, problem.compile(program, {}));
    return Datum{Number{DType::Float64, total(stock.costs)}};
  };
  TRY_SET(Datum cost, program.states().remember(program.states().start(), problem.name, compute));
  return cost.as<Number>()->value;
}

double rewardOf(double cost, double baseline) { return 1 - ((cost + 0.01) / (baseline + 0.01)); }

Costs trajectoryCosts(const Trace &trace) {
  Costs costs;
  for (const Decision &decision : trace.decisions) {
    double cost = trace.costs.at(decision.key);
    if (cost > 0 || decision.callee.empty())
      costs[decision.key] = cost;
  }
  return costs;
}

RewardStatistics startStatistics(const Costs &heuristic) {
  RewardStatistics statistics;
  for (const auto &[key, cost] : heuristic)
    statistics[key] = {cost, cost};
  return statistics;
}

Expected<std::vector<TrajectoryReward>>
rewardTrajectories(const Costs &costs, RewardStatistics &statistics, double decay) {
  if (decay < 0 || decay > 1)
    return inputError("The decay is a number from 0 to 1.");
  std::vector<TrajectoryReward> rewards;
  for (const auto &[key, cost] : costs) {
    auto found = statistics.find(key);
    if (found == statistics.end())
      return inputError("The statistics have nothing for '" + key +
                        "'. They must come from the same program and problem.");
    auto &[usual, average] = found->second;
    if (usual < 0 || average < 0)
      return inputError("The statistics of '" + key + "' hold a cost below 0.");
    rewards.push_back({key, cost, rewardOf(cost, average), rewardOf(cost, usual)});
    average = (decay * average) + ((1 - decay) * cost);
  }
  return rewards;
}

MarkedAssembly markAssembly(StringRef assembly) {
  MarkedAssembly functions;
  std::vector<AssemblyLine> *lines = nullptr;
  for (StringRef line : split(assembly, '\n')) {
    if (StringRef name = line.split("-- Begin function ").second; !name.empty())
      lines = &functions[name.str()];
    if (line.ends_with("-- End function"))
      lines = nullptr;
    bool isDirective = line.starts_with("\t.");
    if (!lines || isDirective || line.trim().empty() || line.contains("-- Begin function "))
      continue;
    AssemblyLine described{line.str()};
    // LLVM comments "8-byte Spill", or "4-byte Folded Reload".
    if (line.ends_with(" Spill") || line.ends_with(" Reload"))
      described.mark = line.ends_with(" Spill") ? AssemblyLine::Spill : AssemblyLine::Reload;
    lines->push_back(std::move(described));
  }
  return functions;
}

} // namespace phasewalk::mlgo
