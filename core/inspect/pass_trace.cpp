#include "core/inspect/pass_trace.h"

#include "core/inspect/pass_watcher.h"
#include "core/module/digest.h"
#include "core/module/live_module.h"
#include "core/support/error.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Module.h"

#include <algorithm>

using namespace llvm;

namespace phasewalk {
namespace {

/// Prints only what a pass ran on, and only when that may have changed, so that the time taken
/// grows with the module and not with its square.
class Tracer : public PassWatcher {
public:
  Tracer(Module &module, size_t mostBytes) : trace{.mostBytes = mostBytes}, module(module) {}

  PassTrace trace;

private:
  void before(PassRun run, Unit next) override;
  void after(bool mayHaveChanged, const Unit &added) override;
  void betweenWalks() override { text.reset(); }
  std::string print() const;
  SmallVector<Hash, 1> hashBodies() const;
  int64_t countInstructions() const;

  Module &module;
  /// What the latest pass ran on, and its current code.
  Unit unit;
  std::optional<std::string> text;
  /// The numbers of instructions in the unit and in the rest of the module. A pass on an SCC may
  /// change any function, so for one of those the whole module counts as inside.
  int64_t inside = 0;
  int64_t outside = 0;
  /// The SCC's bodies before the pass.
  SmallVector<Hash, 1> bodies;
};

std::string Tracer::print() const {
  if (unit.empty())
    return printModule(module);
  std::string code;
  raw_string_ostream out(code);
  out.SetBuffered();
  ListSeparator blankLine("\n");
  for (const Value *function : unit)
    if (function)
      cast<Function>(function)->print(out << blankLine);
  out.flush();
  return code;
}

SmallVector<Hash, 1> Tracer::hashBodies() const {
  SmallVector<Hash, 1> hashes;
  if (trace.runs.back().scope == PassRun::Scc)
    for (const Value *function : unit)
      hashes.push_back(function ? digestBody(*cast<Function>(function)).fingerprint : Hash());
  return hashes;
}

int64_t Tracer::countInstructions() const {
  return trace.runs.back().scope < PassRun::Function
             ? module.getInstructionCount()
             : cast<Function>(unit.front())->getInstructionCount();
}

void Tracer::before(PassRun run, Unit next) {
  if (trace.isTooLarge)
    return;
  bool isWide = run.scope < PassRun::Function;
  trace.runs.push_back(std::move(run));
  // Dead functions are deleted between passes, when the walk over the call graph ends.
  int64_t total = !text || next.empty() ? module.getInstructionCount() : inside + outside;
  if (!text || next != unit) {
    unit = std::move(next);
    text = print();
  }
  inside = isWide ? total : countInstructions();
  outside = total - inside;
  bodies = hashBodies();
}

void Tracer::after(bool mayHaveChanged, const Unit &added) {
  if (trace.isTooLarge)
    return;
  PassRun &run = trace.runs.back();
  if (mayHaveChanged) {
    append_range(unit, added);
    std::string old = std::exchange(text, print()).value_or("");
    // Most passes on an SCC only set attributes, and counting the module after each is quadratic.
    bool hasSameBodies = run.scope == PassRun::Scc && hashBodies() == bodies;
    run.change = hasSameBodies ? 0 : countInstructions() - inside;
    inside += run.change;
    if (text != old || run.change != 0)
      trace.keepChange(old, text.value_or(""));
  }
  run.instructions = inside + outside;
}

} // namespace

void PassTrace::keepChange(StringRef before, StringRef after) {
  if (revisions.empty() || before != latest)
    keep(before);
  runs.back().revision = revisions.size();
  keep(after);
}

void PassTrace::keep(StringRef text) {
  size_t head = std::ranges::mismatch(text, latest).in1 - text.begin();
  StringRef rest = text.drop_front(head);
  auto backwards = reverse(rest);
  size_t tail = std::ranges::mismatch(backwards, reverse(StringRef(latest).drop_front(head))).in1 -
                backwards.begin();
  // To read a revision, the page goes back to the last one that shares nothing. This keeps it near.
  if (head + tail < text.size() / 2)
    head = tail = 0;
  StringRef added = text.drop_front(head).drop_back(tail);
  isTooLarge |= code.size() + added.size() > mostBytes;
  if (isTooLarge)
    return;
  revisions.push_back({head, code.size(), code.size() + added.size(), tail});
  code += added;
  latest = text;
}

Error PassTrace::checkSize(StringRef work) const {
  if (!isTooLarge)
    return Error::success();
  return inputError("The changes that " + work + " makes to this program are over the limit of " +
                    Twine(mostBytes >> 20) + " MiB for opening a step.");
}

Expected<PassTrace> tracePasses(Module &module, const Step &step, const UserPasses *userPasses,
                                size_t mostBytes) {
  Tracer tracer(module, mostBytes);
  TRY(tracer.watch(module, step, userPasses));
  TRY(tracer.trace.checkSize(step));
  tracer.trace.fingerprint = digestModule(module).fingerprint;
  return std::move(tracer.trace);
}

} // namespace phasewalk
