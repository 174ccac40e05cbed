#include "core/mlgo/inlining_trial.h"

#include "core/codegen/object_size.h"
#include "core/module/extract.h"
#include "core/module/live_module.h"
#include "core/module/options_in_force.h"
#include "core/support/error.h"
#include "core/support/hash.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Cloning.h"

#include <cmath>
#include <numeric>
#include <unordered_map>

using namespace llvm;

namespace phasewalk::mlgo {
namespace {

/// The part of -Oz that most changes a function after inlining.
constexpr StringLiteral simplification =
    "sroa,early-cse<memssa>,jump-threading,correlated-propagation,simplifycfg,"
    "instcombine<no-verify-fixpoint>,gvn,dse,adce,"
    "simplifycfg<hoist-common-insts;sink-common-insts>";

/// The most instructions in a trial's callers, once the calls are inlined. So each decision takes a
/// bounded time, whatever the size of the program.
constexpr size_t largestTrial = 1500;
/// No trial is made where LLVM's cost estimate is above these: for one call, and for the copies
/// that inlining all calls would add. The estimate counts 5 for an instruction.
constexpr int64_t hopelessForOneCall = 40;
constexpr int64_t hopelessForCopies = 300;
constexpr size_t mostRemembered = 50'000;

bool canBeDeleted(const Function &callee) {
  return callee.isDiscardableIfUnused() && all_of(callee.uses(), [&](const Use &use) {
           const auto *call = dyn_cast<CallBase>(use.getUser());
           return call && call->isCallee(&use) && call->getCalledFunction() == &callee &&
                  call->getCaller() != &callee;
         });
}

size_t sizeOnceInlined(ArrayRef<const CallBase *> calls) {
  return calls.front()->getCaller()->getInstructionCount() +
         (calls.size() * calls.front()->getCalledFunction()->getInstructionCount());
}

} // namespace

InliningTrials::InliningTrials(const Module &module) : optimizer(module.getTargetTriple()) {}

Expected<double> InliningTrials::compile(std::string bitcode) {
  TRY_SET(LiveModule module, LiveModule::restore({std::move(bitcode), {}}, LocalNames::Discard));
  // They are in force already, and giving them to LLVM again would end that.
  removeSettings(*module);
  for (Function &function : *module)
    if (!function.isDeclaration())
      TRY(optimizer.run(function, simplification).takeError());
  TRY_SET(std::string object, generator.consume(*module));
  TRY_SET(ObjectSizes sizes, measureObject(object));
  return sizes.code + sizes.data +
         std::reduce(sizes.unwindRecords.begin(), sizes.unwindRecords.end());
}

std::optional<double> InliningTrials::bytesOf(const Function &function,
                                              ArrayRef<const CallBase *> inlined) {
  if (function.hasAvailableExternallyLinkage())
    return 0;
  SmallVector<const Function *> functions = {&function};
  if (!inlined.empty())
    functions.push_back(inlined.front()->getCalledFunction());
  if (!all_of(make_pointee_range(functions), canBeExtracted))
    return std::nullopt;

  ValueToValueMapTy copies;
  std::unique_ptr<Module> module = extractFunctions(functions, Variables::Declared, copies);
  for (const CallBase *call : inlined)
    if (InlineFunctionInfo info; !InlineFunction(*cast<CallBase>(copies[call]), info).isSuccess())
      return std::nullopt;
  if (!inlined.empty()) {
    auto *callee = cast<Function>(copies[functions.back()]);
    callee->deleteBody();
    callee->setComdat(nullptr);
  }

  // Training compiles each program many times over, and meets the same functions each time.
  static std::unordered_map<Hash, std::optional<double>> known;
  if (known.size() > mostRemembered)
    known.clear();
  std::string bitcode = writeBitcode(*module);
  auto [entry, isNew] = known.try_emplace(Hash::of(bitcode));
  if (isNew)
    entry->second = expectedToStdOptional(compile(std::move(bitcode)));
  return entry->second;
}

InliningTrials::Growth InliningTrials::growthOfCaller(ArrayRef<const CallBase *> calls) {
  const Function &caller = *calls.front()->getCaller();
  std::optional<double> before = bytesOf(caller);
  std::optional<double> after = bytesOf(caller, calls);
  return before && after ? Growth(*after - *before) : std::nullopt;
}

InliningTrials::Growth InliningTrials::growthWithoutCallee(const Function &callee) {
  MapVector<const Function *, SmallVector<const CallBase *>> callsByCaller;
  for (const User *user : callee.users())
    callsByCaller[cast<CallBase>(user)->getCaller()].push_back(cast<CallBase>(user));
  size_t size = 0;
  for (const auto &[caller, calls] : callsByCaller)
    size += sizeOnceInlined(calls);
  std::optional<double> deleted = size <= largestTrial ? bytesOf(callee) : std::nullopt;
  if (!deleted)
    return std::nullopt;

  double sum = -*deleted;
  for (const auto &[caller, calls] : callsByCaller) {
    Growth growth = growthOfCaller(calls);
    if (!growth)
      return std::nullopt;
    sum += *growth;
  }
  return sum;
}

std::array<double, trialWidth> InliningTrials::inputsFor(const CallBase &call,
                                                         int64_t costEstimate) {
  const Function &callee = *call.getCalledFunction();
  if (&callee == call.getCaller())
    return {};
  auto [ofCallee, isFirstCall] = growthByCallee.try_emplace(callee.getName());
  if (isFirstCall && callee.hasName() && canBeDeleted(callee) &&
      (static_cast<int64_t>(callee.getNumUses()) - 1) * costEstimate <= hopelessForCopies)
    ofCallee->second = growthWithoutCallee(callee);

  Growth ofAllCalls = ofCallee->second;
  // If inlining every call pays, what this one alone would do does not matter.
  bool triesThisCall = ofAllCalls.value_or(1) > 0 && costEstimate <= hopelessForOneCall &&
                       sizeOnceInlined(&call) <= largestTrial;
  Growth ofThisCall = triesThisCall ? growthOfCaller(&call) : std::nullopt;
  if (!ofAllCalls && !ofThisCall)
    return {};
  double least = std::min(ofAllCalls.value_or(INFINITY), ofThisCall.value_or(INFINITY));
  return {2, std::clamp(least, -2.0, 2.0), std::asinh(least / 4),
          std::asinh(ofAllCalls.value_or(0) / 4)};
}

} // namespace phasewalk::mlgo
