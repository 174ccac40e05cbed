#include "core/module/live_module.h"

#include "core/llvm_compat/name_counter.h"
#include "core/support/error.h"

#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/AttributeMask.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Intrinsics.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ValueSymbolTable.h"
#include "llvm/IR/Verifier.h"

using namespace llvm;

namespace phasewalk {

namespace {

/// A function has no table where local names are discarded.
std::vector<ValueSymbolTable *> symbolTables(Module &module) {
  std::vector<ValueSymbolTable *> tables = {&module.getValueSymbolTable()};
  for (Function &function : module)
    if (ValueSymbolTable *table = function.getValueSymbolTable())
      tables.push_back(table);
  return tables;
}

// LLVM 19's bitcode reader takes an alignment attribute as 32 bits, and so drops `align
// 4294967296`, which the attributor gives to null. In a snapshot a stand-in takes its place.
Attribute largestAlignment(LLVMContext &context) {
  return Attribute::getWithAlignment(context, Align(Value::MaximumAlignment));
}

Attribute alignmentStandIn(LLVMContext &context) {
  return Attribute::get(context, "phasewalk-largest-alignment");
}

/// Replaces a parameter or result attribute in every function and call. Returns whether it was
/// found.
bool replaceAttribute(Module &module, Attribute old, Attribute replacement) {
  LLVMContext &context = module.getContext();
  bool found = false;
  auto replaceIn = [&](auto &owner) {
    const AttributeList list = owner.getAttributes();
    for (unsigned index : list.indexes()) {
      if (index == AttributeList::FunctionIndex || !is_contained(list.getAttributes(index), old))
        continue;
      owner.setAttributes(
          owner.getAttributes()
              .removeAttributesAtIndex(context, index, AttributeMask().addAttribute(old))
              .addAttributeAtIndex(context, index, replacement));
      found = true;
    }
  };
  for (Function &function : module) {
    replaceIn(function);
    for (Instruction &instruction : instructions(function))
      if (auto *call = dyn_cast<CallBase>(&instruction))
        replaceIn(*call);
  }
  return found;
}

} // namespace

LiveModule::LiveModule() : context(std::make_unique<LLVMContext>()) {}
LiveModule::LiveModule(LiveModule &&) noexcept = default;
LiveModule::~LiveModule() = default;

LiveModule &LiveModule::operator=(LiveModule &&other) noexcept {
  // The old module must go before its context does.
  module = std::move(other.module);
  context = std::move(other.context);
  return *this;
}

Expected<LiveModule> LiveModule::restore(const Snapshot &snapshot, LocalNames names) {
  LiveModule live;
  live.context->setDiscardValueNames(names == LocalNames::Discard);
  TRY_SET(live.module, parseBitcodeFile(MemoryBufferRef(snapshot.bitcode, "-"), *live.context));
  replaceAttribute(*live, alignmentStandIn(*live.context), largestAlignment(*live.context));
  std::vector<ValueSymbolTable *> tables = symbolTables(*live.module);
  for (auto [table, counter] : zip(tables, snapshot.nameCounters))
    compat::setNameCounter(*table, counter);
  return live;
}

Snapshot LiveModule::save() const {
  bool standsIn = replaceAttribute(*module, largestAlignment(*context), alignmentStandIn(*context));
  Snapshot snapshot{writeBitcode(*module), {}};
  if (standsIn)
    replaceAttribute(*module, alignmentStandIn(*context), largestAlignment(*context));
  for (const ValueSymbolTable *table : symbolTables(*module))
    snapshot.nameCounters.push_back(compat::nameCounterOf(*table));
  return snapshot;
}

void LiveModule::settle() {
  for (GlobalValue &global : module->global_values())
    global.removeDeadConstantUsers();
  // The bitcode reader does this too.
  for (Function &function : *module)
    if (Intrinsic::ID intrinsic = function.getIntrinsicID())
      function.setAttributes(Intrinsic::getAttributes(*context, intrinsic));
}

std::string writeBitcode(const Module &module) {
  // Unlike WriteBitcodeToFile, this leaves out the symbol table, which only linkers read.
  SmallVector<char, 0> bytes;
  {
    BitcodeWriter writer(bytes);
    writer.writeModule(module, /*ShouldPreserveUseListOrder=*/true);
    writer.writeStrtab();
  }
  return {bytes.data(), bytes.size()};
}

std::string printModule(const Module &module) {
  std::string text;
  raw_string_ostream out(text);
  out.SetBuffered();
  module.print(out, nullptr);
  out.flush();
  return text;
}

Error verify(const Module &module) {
  constexpr size_t longestMessage = 600;
  std::string problems;
  raw_string_ostream out(problems);
  if (!verifyModule(module, &out))
    return Error::success();
  return stepError("invalid IR: " + StringRef(problems).take_front(longestMessage).trim());
}

uint32_t globalNameCounter(const Module &module) {
  return compat::nameCounterOf(module.getValueSymbolTable());
}

} // namespace phasewalk
