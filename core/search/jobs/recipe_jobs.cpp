#include "core/search/jobs/recipe_jobs.h"

#include "core/codegen/object_size.h"
#include "core/rewards/code_size.h"
#include "core/rewards/costs.h"
#include "core/support/message_json.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/InlineCost.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

#include <set>

using namespace llvm;

namespace phasewalk {
namespace {

/// Whether the name can stand in a step without being taken for its punctuation.
bool canBeNamed(const Function &function) {
  return function.hasName() && all_of(function.getName(), [](char letter) {
           return isAlnum(letter) || StringRef("_.$").contains(letter);
         });
}

Expected<Weight> weighObject(const Subject &subject, Weight weight) {
  TRY_SET(StringRef object, objectOf(subject));
  TRY_SET(ObjectSizes sizes, measureObject(object));
  TRY_SET(StringMap<uint64_t> symbols, measureSymbols(object));
  TRY_SET(const Module *module, subject.module());
  weight.cost = static_cast<double>(sizes.shipped());
  for (const Function &function : *module)
    if (!function.isDeclarationForLinker() && canBeNamed(function))
      weight.functions[function.getName().str()] = symbols.lookup(function.getName());
  return weight;
}

SmallVector<const CallBase *> callsOf(const Function *function) {
  SmallVector<const CallBase *> calls;
  if (function)
    for (const User *user : function->users())
      if (const auto *call = dyn_cast<CallBase>(user);
          call && call->getCalledFunction() == function)
        calls.push_back(call);
  return calls;
}

/// Forced inlining skips LLVM's own test of whether the two functions were compiled alike.
bool mayDecideOn(Function &callee) {
  auto isAlike = [&](const CallBase *call) {
    const Function &caller = *call->getCaller();
    return &caller != &callee && canBeNamed(caller) &&
           AttributeFuncs::areInlineCompatible(caller, callee) &&
           caller.getFnAttribute("target-features") == callee.getFnAttribute("target-features") &&
           caller.getSection() == callee.getSection();
  };
  return !callee.isDeclaration() && !callee.isInterposable() && canBeNamed(callee) &&
         !callee.hasFnAttribute(Attribute::NoInline) &&
         !callee.hasFnAttribute(Attribute::AlwaysInline) && all_of(callsOf(&callee), isAlike) &&
         isInlineViable(callee).isSuccess();
}

} // namespace

Expected<Weight> weigh(Program &program, const Assets &assets, const WeighRequest &request) {
  StateCache &states = program.states();
  TRY_SET(State * state, states.advance(states.start(), request.steps));
  std::vector<uint64_t> bodies;
  bodies.reserve(state->bodies.size());
  for (const Digest &body : state->bodies)
    bodies.push_back(body.fingerprint.low);
  Weight weight{state->fingerprint, Hash::of(bodies)};
  if (weight.bodies == request.unlessBodies)
    return weight;

  Subject subject{program, *state, assets, request.steps};
  if (request.cost != "CodeSizeBytes") {
    TRY_SET(const Cost *cost, findCost(request.cost));
    TRY_SET(weight.cost, measureCost(*cost, subject));
    return weight;
  }
  auto compute = [&]() -> Expected<Datum> {
    TRY_SET(Weight whole, weighObject(subject, weight));
    return Datum::text(encode(whole));
  };
  TRY_SET(Datum text, states.remember(*state, "the sizes of functions", compute));
  return decodeText<Weight>(text.as<Tensor>()->bytes);
}

Expected<std::vector<Callee>> listCallees(Program &program, const CalleesRequest &request) {
  StateCache &states = program.states();
  TRY_SET(LiveModule start, states.copyOf(states.start()));
  TRY_SET(State * state, states.advance(states.start(), request.steps));
  TRY_SET(const Module *after, states.moduleOf(*state));

  std::vector<Callee> callees;
  for (Function &function : *start) {
    SmallVector<const CallBase *> calls = callsOf(&function);
    if (calls.empty() || !mayDecideOn(function))
      continue;
    std::set<std::string> callers;
    for (const CallBase *call : calls)
      callers.insert(call->getCaller()->getName().str());
    callees.push_back({function.getName().str(),
                       function.getInstructionCount(),
                       {callers.begin(), callers.end()},
                       calls.size(),
                       callsOf(after->getFunction(function.getName())).size()});
  }
  return callees;
}

} // namespace phasewalk
