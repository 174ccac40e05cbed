#include "core/search/algorithms/recipes/levers.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace phasewalk {
namespace {

struct MinedRow {
  enum Kind : uint8_t { Options, FunctionPasses, ModulePasses };
  StringLiteral backEnd;
  Kind kind;
  /// With spaces between them. Options are settings, and passes are steps.
  StringLiteral items;
};

constexpr MinedRow minedRows[] = {
#define LEVER(backEnd, kind, items) {#backEnd, MinedRow::kind, items},
#include "core/search/algorithms/recipes/library/levers.def"
#undef LEVER
};

/// Copying a body into each of its calls seldom pays beyond this many instructions in all.
constexpr uint64_t mostCopied = 400;

} // namespace

Levers minedLevers(StringRef backEnd) {
  Levers levers;
  for (const MinedRow &row : minedRows) {
    if (row.backEnd != backEnd)
      continue;
    bool isOptions = row.kind == MinedRow::Options;
    Change change{isOptions                              ? Change::Toggle
                  : row.kind == MinedRow::FunctionPasses ? Change::Probe
                                                         : Change::Append,
                  {}};
    for (StringRef item : split(row.items, ' '))
      change.steps.push_back(isOptions ? Step::option(item) : Step(item));
    (isOptions ? levers.options : levers.passes).push_back(std::move(change));
  }
  return levers;
}

std::vector<Change> inliningChanges(std::vector<Callee> callees, bool byCaller) {
  // The more calls a decision covers, the more it can gain.
  stable_sort(callees, [](const Callee &a, const Callee &b) { return a.calls > b.calls; });
  std::vector<Change> changes;
  for (const Callee &callee : callees) {
    if (byCaller && callee.callers.size() < 2)
      continue;
    for (const std::string &caller : byCaller ? callee.callers : std::vector<std::string>{""}) {
      uint64_t copies = byCaller ? 1 : callee.callsLeft;
      if (callee.callsLeft > 0 && copies * callee.instructions <= mostCopied)
        changes.push_back({Change::Toggle, {InliningDecision{true, callee.name, caller}.text()}});
      if (callee.callsLeft < callee.calls)
        changes.push_back({Change::Toggle, {InliningDecision{false, callee.name, caller}.text()}});
    }
  }
  return changes;
}

} // namespace phasewalk
