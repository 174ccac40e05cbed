#include "tests/native/plain.h"

#include "core/program/optimizer.h"
#include "core/support/error.h"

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
      TRY_SET(LiveModule module, LiveModule::restore(start));
      for (const Step &step : path)
        TRY(optimizer.run(*module, pipelineOf(step)));
      module.settle();

      auto [target, isNew] = nodeWith.try_emplace(hashPrinted(*module), paths.size());
      if (isNew) {
        paths.push_back(std::move(path));
        costs.push_back(module->getInstructionCount());
      }
      edges.push_back(json::Array{source, action, target->second});
    }
  }
  return json::Object{{"costs", std::move(costs)}, {"edges", std::move(edges)}};
}

} // namespace phasewalk
