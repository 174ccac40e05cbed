#include "tests/native/plain.h"

#include "core/observations/autophase.h"
#include "core/passes/optimizer.h"
#include "core/search/algorithms/tabular_q/q_table.h"
#include "core/support/error.h"
#include "core/support/message_json.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/SHA256.h"

#include <map>

using namespace llvm;

namespace phasewalk {
namespace {

using Sha256 = std::array<uint8_t, 32>;

/// The predecessors in a label's comment follow the order of uses, which is not part of a state.
Sha256 hashPrinted(const Module &module) {
  SHA256 hash;
  std::string text = printModule(module);
  for (StringRef part = text; !part.empty();) {
    auto [code, rest] = part.split("; preds = ");
    hash.update(code);
    part = rest.split('\n').second;
  }
  return hash.final();
}

Expected<LiveModule> replay(const Snapshot &start, ArrayRef<Step> path, Optimizer &optimizer) {
  TRY_SET(LiveModule module, LiveModule::restore(start));
  for (const Step &step : path)
    TRY(optimizer.run(*module, step.pipeline()));
  module.settle();
  return module;
}

} // namespace

Expected<json::Value> explorePlainly(const Snapshot &start, ArrayRef<Step> actions,
                                     uint64_t depth) {
  TRY_SET(LiveModule first, LiveModule::restore(start));
  Optimizer optimizer(first->getTargetTriple());
  std::vector<Sequence> paths = {{}};
  std::map<Sha256, size_t> nodeWith = {{hashPrinted(*first), 0}};
  json::Array costs{first->getInstructionCount()};
  json::Array edges;

  for (size_t source = 0; source < paths.size() && paths[source].size() < depth; ++source) {
    for (const Step &action : actions) {
      Sequence path = paths[source];
      path.push_back(action);
      TRY_SET(LiveModule module, replay(start, path, optimizer));
      auto [target, isNew] = nodeWith.try_emplace(hashPrinted(*module), paths.size());
      if (isNew) {
        paths.push_back(std::move(path));
        costs.push_back(module->getInstructionCount());
      }
      edges.push_back(json::Array{source, action.text(), target->second});
    }
  }
  return json::Object{{"costs", std::move(costs)}, {"edges", std::move(edges)}};
}

Expected<json::Value> hashPlainly(const Snapshot &start, ArrayRef<Sequence> paths) {
  TRY_SET(LiveModule first, LiveModule::restore(start));
  Optimizer optimizer(first->getTargetTriple());
  json::Array hashes;
  for (const Sequence &path : paths) {
    TRY_SET(LiveModule module, replay(start, path, optimizer));
    hashes.push_back(toHex(hashPrinted(*module)));
  }
  return hashes;
}

Expected<json::Value> replayPlainly(const Snapshot &start, ArrayRef<Step> actions) {
  TRY_SET(LiveModule module, LiveModule::restore(start));
  Optimizer optimizer(module->getTargetTriple());
  for (const Step &step : actions)
    TRY(optimizer.run(*module, step.pipeline()));
  return printModule(*module);
}

Expected<json::Value> learnPlainly(const Snapshot &start, ArrayRef<Step> actions,
                                   uint64_t episodes) {
  constexpr uint64_t length = 5;
  constexpr double rate = 0.008;
  constexpr double epsilon = 0.2;
  auto situationOf = [](const Module &module, uint64_t step) {
    std::vector<double> all = countAutophase(module);
    return QTable::Situation{{all[19], all[22], all[51]}, step};
  };
  TRY_SET(LiveModule module, LiveModule::restore(start));
  Optimizer optimizer(module->getTargetTriple());
  double startCount = module->getInstructionCount();
  TRY(optimizer.run(*module, "default<Oz>"));
  double ozGain = std::max(startCount - module->getInstructionCount(), 1.0);
  auto rewardSoFar = [&] { return (startCount - module->getInstructionCount()) / ozGain; };

  QTable table(actions, {19, 22, 51});
  Random random(0);
  for (uint64_t episode = 0; episode < episodes; ++episode) {
    TRY_SET(module, LiveModule::restore(start));
    QTable::Situation situation = situationOf(*module, 0);
    for (uint64_t step = 1; step <= length; ++step) {
      size_t action = random.chance(epsilon) ? random.below(actions.size())
                                             : table.bestAction(situation, random);
      double &q = table.entry(situation, action);
      double before = rewardSoFar();
      TRY(optimizer.run(*module, actions[action].pipeline()));
      situation = situationOf(*module, step);
      q = ((1 - rate) * q) + (rate * (rewardSoFar() - before + table.valueOf(situation)));
    }
  }
  return asJson(table.save());
}

} // namespace phasewalk
