#include "core/inspect/line_history.h"

#include "core/inspect/lines.h"
#include "core/inspect/pass_watcher.h"
#include "core/module/live_module.h"
#include "core/support/error.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace phasewalk {
namespace {

/// One of the line's instructions, as it was after the latest pass.
struct Sighting {
  explicit Sighting(Instruction &seen)
      : instruction(&seen), block(seen.getParent()), terminator(seen.getParent()->getTerminator()),
        opcode(seen.getOpcode()), column(seen.getDebugLoc() ? seen.getDebugLoc().getCol() : 0),
        line(seen.getDebugLoc() ? seen.getDebugLoc().getLine() : 0), function(seen.getFunction()),
        content(hash_combine(seen.getType(), seen.getRawSubclassOptionalData())) {
    if (const auto *comparison = dyn_cast<CmpInst>(&seen))
      content = hash_combine(content, comparison->getPredicate());
    // Passes split and merge blocks all the time, which changes nothing that the line does.
    for (const Value *operand : seen.operand_values())
      if (!isa<BasicBlock>(operand))
        content = hash_combine(content, operand);
  }

  /// A copy of an instruction has the same kinship.
  std::tuple<unsigned, unsigned, unsigned> kinship() const { return {opcode, line, column}; }

  WeakVH instruction;
  WeakVH block;
  WeakVH terminator;
  unsigned opcode;
  unsigned column;
  unsigned line;
  /// It may have been deleted, so it is only compared.
  const Function *function;
  hash_code content;
};

class LineFollower : public PassWatcher {
public:
  LineFollower(Module &module, StringRef file, unsigned line)
      : module(module), file(file), line(line), sightings(lookAgain()) {}

  void beginStep() {
    ++next.step;
    runsBegun = 0;
  }

  std::vector<LineEvent> events;

private:
  void before(PassRun run, Unit functions) override;
  void after(bool mayHaveChanged, const Unit &added) override;
  bool isOfLine(const Instruction &instruction) const;
  /// Those that were seen before and are still the line's, and then the new ones in the unit.
  std::vector<Sighting> lookAgain(ArrayRef<Sighting> earlier = {}) const;
  std::optional<LineEvent::Kind> classify(ArrayRef<Sighting> now) const;

  Module &module;
  StringRef file;
  unsigned line;
  Unit unit;
  std::vector<Sighting> sightings;
  LineEvent next;
  unsigned runsBegun = 0;
};

bool LineFollower::isOfLine(const Instruction &instruction) const {
  for (const DILocation *at = instruction.getDebugLoc(); at; at = at->getInlinedAt())
    if (at->getLine() == line && fileOf(*at) == file)
      return true;
  return false;
}

std::vector<Sighting> LineFollower::lookAgain(ArrayRef<Sighting> earlier) const {
  SetVector<Instruction *> found;
  for (const Sighting &old : earlier)
    if (auto *instruction = cast_or_null<Instruction>(old.instruction);
        instruction && instruction->getParent() && instruction->getParent()->getParent() &&
        (isOfLine(*instruction) || Sighting(*instruction).line == 0))
      found.insert(instruction);
  auto search = [&](Function &function) {
    for (Instruction &instruction : instructions(function))
      if (isOfLine(instruction))
        found.insert(&instruction);
  };
  if (unit.empty())
    for_each(module, search);
  for (Value *function : unit)
    if (function)
      search(*cast<Function>(function));
  auto seen = map_range(found, [](Instruction *each) { return Sighting(*each); });
  return {seen.begin(), seen.end()};
}

std::optional<LineEvent::Kind> LineFollower::classify(ArrayRef<Sighting> now) const {
  DenseMap<const Value *, const Sighting *> earlier;
  DenseSet<std::tuple<unsigned, unsigned, unsigned>> kinships;
  DenseSet<const Function *> homes;
  for (const Sighting &old : sightings) {
    if (old.instruction)
      earlier[old.instruction] = &old;
    kinships.insert(old.kinship());
    homes.insert(old.function);
  }
  size_t kept = 0, copies = 0;
  bool hasMoved = false, hasChanged = false, hasNewHome = false;
  for (const Sighting &seen : now) {
    if (const Sighting *old = earlier.lookup(seen.instruction)) {
      ++kept;
      // The rest of a block that was split or merged has not moved: its terminator went with it.
      hasMoved |= old->block && old->block != seen.block && old->terminator != seen.terminator;
      hasChanged |= old->content != seen.content;
    } else if (kinships.contains(seen.kinship())) {
      ++copies;
      hasNewHome |= !homes.contains(seen.function);
    }
  }
  if (copies > 0 && now.size() > sightings.size() && 2 * copies > now.size() - kept)
    return LineEvent::Copied;
  if (kept < sightings.size() && kept == now.size())
    return LineEvent::Deleted;
  if (hasMoved || hasNewHome)
    return LineEvent::Moved;
  if (hasChanged || kept != now.size())
    return LineEvent::Changed;
  return std::nullopt;
}

void LineFollower::before(PassRun run, Unit functions) {
  next.run = runsBegun++;
  next.pass = std::move(run.pass);
  next.functions = std::move(run.functions);
  unit = std::move(functions);
}

void LineFollower::after(bool mayHaveChanged, const Unit &added) {
  if (!mayHaveChanged)
    return;
  append_range(unit, added);
  std::vector<Sighting> now = lookAgain(sightings);
  if (std::optional<LineEvent::Kind> kind = classify(now)) {
    next.kind = *kind;
    next.before = sightings.size();
    next.after = now.size();
    events.push_back(next);
  }
  sightings = std::move(now);
}

} // namespace

Expected<std::vector<LineEvent>> traceLine(LiveModule &module, ArrayRef<Step> steps, StringRef file,
                                           unsigned line, const UserPasses *userPasses,
                                           function_ref<void(StringRef)> announce) {
  if (file.empty() && !module->debug_compile_units().empty())
    file =
        sys::path::remove_leading_dotslash((*module->debug_compile_units_begin())->getFilename());
  LineFollower follower(*module, file, line);
  for (const Step &step : steps) {
    announce(step);
    follower.beginStep();
    TRY(follower.watch(*module, step, userPasses));
    module.settle();
  }
  return std::move(follower.events);
}

} // namespace phasewalk
