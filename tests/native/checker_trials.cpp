#include "tests/native/checker_trials.h"

#include "core/check/test_suite.h"
#include "core/passes/optimizer.h"
#include "core/support/error.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace phasewalk::check;

namespace phasewalk {
namespace {

struct Fault {
  StringLiteral kind;
  Instruction *place;
  /// Both makes the fault and takes it back.
  std::function<void()> toggle;
};

bool isPlainCall(const Instruction &instruction) {
  return isa<CallInst>(instruction) && !isa<IntrinsicInst>(instruction) &&
         !cast<CallInst>(instruction).doesNotReturn();
}

std::vector<Fault> possibleFaults(BasicBlock &block) {
  std::vector<Fault> faults;
  Instruction *lastCall = nullptr;
  for (Instruction &instruction : block) {
    Instruction *place = &instruction;
    if (isa<StoreInst>(place))
      faults.push_back({"dropped store", place, [place, next = place->getNextNode()] {
                          place->getParent() ? place->removeFromParent()
                                             : place->insertBefore(next);
                        }});
    if (auto *comparison = dyn_cast<CmpInst>(place))
      faults.push_back({"flipped predicate", place, [comparison] {
                          comparison->setPredicate(comparison->getInversePredicate());
                        }});
    if (isa<BinaryOperator, ICmpInst, StoreInst, SelectInst, ReturnInst>(place) ||
        isPlainCall(*place))
      for (Use &operand : place->operands())
        if (auto *number = dyn_cast<ConstantInt>(operand))
          faults.push_back({"changed constant", place, [&operand, number] {
                              operand = operand == number ? ConstantInt::get(number->getType(),
                                                                             number->getValue() + 1)
                                                          : number;
                            }});
    if (!isPlainCall(*place))
      continue;
    // The earlier call moves to just after the later, if nothing between them needs its result.
    if (lastCall && none_of(lastCall->users(), [&](User *user) {
          auto *use = cast<Instruction>(user);
          return use->getParent() == &block && !isa<PHINode>(use) && !place->comesBefore(use);
        }))
      faults.push_back({"swapped calls", place, [place, lastCall, next = lastCall->getNextNode()] {
                          lastCall->comesBefore(place) ? lastCall->moveAfter(place)
                                                       : lastCall->moveBefore(next);
                        }});
    lastCall = place;
  }
  return faults;
}

} // namespace

Expected<json::Value> interpretMain(const Snapshot &program) {
  constexpr int64_t fuel = 2'000'000'000;
  TRY_SET(LiveModule module, LiveModule::restore(program));
  AddressSpace addresses(module->getDataLayout().getPointerSizeInBits());
  Code code = lowerModule(*module, addresses);
  auto main = find_if(code.functions, [](const auto &function) { return function.name == "main"; });
  if (main == code.functions.end())
    return inputError("It has no main. " + code.obstacle);

  Input input;
  input.calls = {main->address};
  input.startsFromInitializers = true;
  input.write({Machine::keyOfArgument(*main, 0, 0), 32, Kind::Integer, 1});
  Machine machine(code, Role::Reference);
  json::Array unknownCalls;
  for (machine.reset(input, fuel); machine.canResume();) {
    machine.accesses.clear();
    if (machine.resume() != Stop::CallsUnknown)
      continue;
    const FunctionCode *callee = machine.functionAt(machine.callee);
    unknownCalls.push_back(callee ? callee->name : "");
    machine.answer(machine.decideAnswer());
  }
  const FunctionCode *last = machine.currentFunction();
  return json::Object{{"returned", machine.stop == Stop::Returned},
                      {"reason", machine.reason + (last ? " in " + last->name : "")},
                      {"output", json::fixUTF8(join(make_second_range(machine.printed), ""))},
                      {"exitCode", machine.results.empty() ? 0 : machine.results[0].bits & 0xFF},
                      {"unknownCalls", std::move(unknownCalls)},
                      {"operations", fuel - machine.fuel}};
}

Expected<json::Value> seedFaults(const Snapshot &program, uint64_t count, uint64_t seed) {
  TRY_SET(LiveModule module, LiveModule::restore(program));
  TestSuite suite(*module);
  // It keeps the blocks as they are, so they can be counted as the original's.
  TRY(Optimizer(module->getTargetTriple()).run(*module, "function(sroa<preserve-cfg>)"));
  AddressSpace addresses = suite.addresses;
  Code before = lowerModule(*module, addresses);
  Code unchanged = lowerModule(*module, addresses);
  Evidence evidence;
  for (Reach reach : {Reach::FromOutside, Reach::Direct})
    evidence.add(suite.run(before, unchanged, reach).evidence);

  std::vector<std::pair<BasicBlock *, bool>> blocks;
  unsigned number = 0;
  for (Function &function : *module)
    for (BasicBlock &block : function)
      if (bool ran = evidence.blocks.test(number++); !possibleFaults(block).empty())
        blocks.emplace_back(&block, ran);

  Random random(seed);
  json::Array faults;
  while (faults.size() < count && !blocks.empty()) {
    auto [block, ran] = random.pick(blocks);
    Fault fault = random.pick(possibleFaults(*block));
    std::string place = block->getParent()->getName().str();
    raw_string_ostream(place) << *fault.place;
    fault.toggle();
    Code after = lowerModule(*module, addresses);
    fault.toggle();
    bool caught = suite.run(before, after, Reach::FromOutside).failed ||
                  suite.run(before, after, Reach::Direct).failed;
    faults.push_back(
        json::Object{{"kind", fault.kind}, {"ran", ran}, {"caught", caught}, {"place", place}});
  }
  return json::Object{
      {"blocks", number}, {"blocksWithRoom", blocks.size()}, {"faults", std::move(faults)}};
}

} // namespace phasewalk
