#include "core/user_passes/session.h"

#include "core/user_passes/operation.h"

#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace phasewalk {
namespace {

// docs/limits.md gives these limits to users. A unit of fuel takes about 30 nanoseconds.
constexpr int64_t basicFuel = 40'000'000;
constexpr int64_t fuelForEachInstruction = 20'000;
constexpr uint64_t fuelOfCall = 200;
constexpr uint64_t fuelOfVisit = 10;
constexpr int64_t basicBytes = 32 << 20;
constexpr int64_t bytesForEachInstruction = 2'000;
constexpr uint64_t bytesOfHandle = 100;
constexpr size_t longestRequest = 1 << 20;

PassClass classOf(const Value &value) {
  PassClass id = PassClass::Value;
#define VALUE(Name, Base, description) id = isa<llvm::Name>(value) ? PassClass::Name : id;
#include "core/user_passes/classes.def"
  return id;
}

Error carryOut(PassSession &session, StringRef request, json::OStream &out) {
  if (session.isOutOfFuel())
    return inputError(PassSession::outOfFuel);
  session.spend(fuelOfCall);
  TRY(session.allocate(0));
  if (request.size() > longestRequest)
    return inputError("The arguments are too long.");
  TRY_SET(json::Value parsed, json::parse(request));
  const json::Array *words = parsed.getAsArray();
  uint64_t index = words && !words->empty() ? words->front().getAsUINT64().value_or(-1) : -1;
  if (index >= allOperations().size())
    return inputError("There is no such operation.");
  const Operation &operation = allOperations()[index];
  ArgumentReader reader{session, ArrayRef(words->data(), words->size()).drop_front(),
                        operation.form() == OperationForm::Method};
  if (Error error = operation.invoke(operation.function, reader, out))
    return inputError(operation.name() + ": " + toString(std::move(error)));
  return Error::success();
}

} // namespace

StringRef nameOf(PassClass id) {
  static constexpr StringLiteral names[] = {
#define VALUE(Name, Base, description) #Name,
#define OTHER(Name, description) #Name,
#include "core/user_passes/classes.def"
  };
  static_assert(std::size(names) <= classesInHandle);
  return names[static_cast<size_t>(id)];
}

const Function *homeOf(const Value &value) {
  if (const auto *instruction = dyn_cast<Instruction>(&value))
    return instruction->getFunction();
  if (const auto *block = dyn_cast<BasicBlock>(&value))
    return block->getParent();
  const auto *argument = dyn_cast<Argument>(&value);
  return argument ? argument->getParent() : nullptr;
}

PassSession::PassSession(Module &module)
    : module(module), fuel(basicFuel + (fuelForEachInstruction * module.getInstructionCount())),
      bytesLeft(basicBytes + (bytesForEachInstruction * module.getInstructionCount())),
      knownLibrary(Triple(module.getTargetTriple())) {
  handleOf(Referent());
}

std::string PassSession::answer(StringRef request) {
  std::string text;
  {
    raw_string_ostream stream(text);
    json::OStream out(stream);
    // An operation writes nothing unless it succeeds.
    if (Error error = carryOut(*this, request, out))
      out.value("e" + json::fixUTF8(toString(std::move(error))));
  }
  spend(request.size() + text.size());
  return text;
}

Referent *PassSession::find(uint64_t handle) {
  uint64_t place = handle / classesInHandle;
  return place < referents.size() ? &referents[place] : nullptr;
}

uint64_t PassSession::handleOf(const Referent &referent) {
  auto id = static_cast<unsigned>(referent.id);
  const void *address =
      referent.type ? static_cast<void *>(referent.type) : static_cast<Value *>(referent.value);
  auto [entry, isNew] = places.try_emplace({id, address});
  // A new value may have the address of one that was erased.
  if (isNew || referent.id == PassClass::IRBuilder ||
      referents[entry->second].value != referent.value) {
    entry->second = referents.size();
    referents.push_back(referent);
    bytesLeft -= bytesOfHandle;
  }
  return (entry->second * classesInHandle) + id;
}

uint64_t PassSession::handleOf(Value &value) { return handleOf({classOf(value), &value}); }

void PassSession::spendOn(const Function &function) {
  spend(fuelOfVisit * (function.getInstructionCount() + function.size()));
}

Error PassSession::allocate(uint64_t bytes) {
  bytesLeft -= static_cast<int64_t>(bytes);
  if (bytesLeft < 0)
    return inputError("The pass has made more code, objects and notes than its memory allows.");
  return Error::success();
}

void PassSession::noteEditOfFlow() {
  noteEdit();
  analyses.clear();
}

Expected<FlowAnalyses *> PassSession::analysesOf(Function &function) {
  if (auto known = analyses.find(&function); known != analyses.end())
    return known->second.get();
  if (function.isDeclaration())
    return inputError("The function " + function.getName() +
                      " is only declared. Skip those for which isDeclaration() is true.");
  spendOn(function);
  for (const BasicBlock &block : function)
    if (!block.getTerminator() ||
        count_if(block, [](const Instruction &each) { return each.isTerminator(); }) != 1)
      return inputError(
          "Each block must end in its only terminator before control flow is analysed.");
  return (analyses[&function] = std::make_unique<FlowAnalyses>(function)).get();
}

const TargetLibraryInfo &PassSession::libraryOf(const Function &function) {
  if (!library || library->first != &function)
    library.emplace(&function, TargetLibraryInfo(knownLibrary, &function));
  return library->second;
}

ModuleSlotTracker &PassSession::slotsFor(const Value &value) {
  if (!slots) {
    slots.emplace(&module, /*ShouldInitializeAllMetadata=*/false);
    spend(fuelOfVisit * (module.size() + module.global_size()));
  }
  if (const Function *home = homeOf(value); home && home != slots->getCurrentFunction()) {
    spendOn(*home);
    slots->incorporateFunction(*home);
  }
  return *slots;
}

} // namespace phasewalk
