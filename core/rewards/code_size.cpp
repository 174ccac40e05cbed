// The estimate is a sum of parts, each remembered under a hash of all that decides its size:
//
//   a function   its body, and the declarations of the globals that it names
//   the rest     the data, and the functions that the back end adds, such as a wrapper for main
//
// The sum is not exact, because x86 shortens a tail call to a nearby function and puts padding
// between data.
#include "core/rewards/code_size.h"

#include "core/codegen/object_size.h"
#include "core/codegen/targets.h"
#include "core/module/options_in_force.h"
#include "core/rewards/code_keys.h"
#include "core/support/error.h"

#include "llvm/CodeGen/MachineConstantPool.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/MachineJumpTableInfo.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/MCSymbol.h"
#include "llvm/Support/LEB128.h"
#include "llvm/Target/TargetMachine.h"

#include <numeric>

using namespace llvm;

namespace phasewalk {

struct CodeMemo {
  struct Part {
    uint64_t code = 0;
    /// For a function, the bytes of its constants, its jump tables and its exception table.
    uint64_t data = 0;
    Align alignment = {};
    /// How many functions it holds.
    unsigned functions = 0;
    /// Its own bytes of .eh_frame, and those that it has in common with the other functions.
    uint64_t unwind = 0;
    uint64_t sharedUnwind = 0;
  };

  CodeGenerator generator;
  std::unordered_map<Hash, Part> parts;
  uint64_t functionsEstimated = 0;
  /// The latest object, and the key of its state.
  std::string object;
  std::optional<Hash> objectKey;
};

namespace {

using Part = CodeMemo::Part;

/// This many parts take about 4 MB.
constexpr size_t mostParts = 50'000;
constexpr uint64_t unwindAlignment = 8;

CodeMemo &memoOf(Program &program) {
  if (!program.codeMemo)
    program.codeMemo = std::make_shared<CodeMemo>();
  return *program.codeMemo;
}

uint64_t dataOf(const MachineFunction &function) {
  const DataLayout &layout = function.getDataLayout();
  uint64_t bytes = 0;
  for (const MachineConstantPoolEntry &constant : function.getConstantPool()->getConstants())
    bytes += constant.getSizeInBytes(layout);
  if (const MachineJumpTableInfo *tables = function.getJumpTableInfo())
    for (const MachineJumpTableEntry &table : tables->getJumpTables())
      bytes += table.MBBs.size() * tables->getEntrySize(layout);
  return bytes;
}

/// Leaves a declaration, or an empty body where one is needed: an alias must have a definition, and
/// WebAssembly wraps only a `main` that has one.
void removeBodies(Module &module, ArrayRef<Function *> functions) {
  SmallPtrSet<const GlobalObject *, 4> needed = {module.getFunction("main")};
  for (const GlobalAlias &alias : module.aliases())
    needed.insert(alias.getAliaseeObject());
  for (const GlobalIFunc &ifunc : module.ifuncs())
    needed.insert(ifunc.getResolverFunction());

  for (Function *function : functions) {
    function->deleteBody();
    function->setComdat(nullptr);
    if (needed.contains(function))
      new UnreachableInst(module.getContext(),
                          BasicBlock::Create(module.getContext(), "", function));
  }
}

struct Generated {
  DenseMap<const Function *, Part> functions;
  uint64_t data;
};

/// Each function goes in a section of its own, so its size does not depend on its neighbours.
Expected<Generated> generateApart(Module &module, CodeGenerator &generator) {
  DenseMap<const Function *, Part> parts;
  std::vector<std::pair<const Function *, std::string>> symbols;
  auto inspect = [&](const MachineFunction &machine) {
    const Function &function = machine.getFunction();
    const TargetMachine &target = machine.getTarget();
    Align alignment = std::max(machine.getAlignment(), function.getAlign().valueOrOne());
    bool isPadded = !target.getTargetTriple().isWasm() && !function.hasComdat();
    parts[&function] = {0, dataOf(machine), isPadded ? alignment : Align(), 1};
    symbols.emplace_back(&function, target.getSymbol(&function)->getName());
  };
  // A private function has no symbol to measure.
  for (Function &function : module)
    if (function.hasPrivateLinkage())
      function.setLinkage(GlobalValue::InternalLinkage);

  TRY_SET(std::string object,
          generator.consume(module, {.functionSections = true, .inspect = inspect}));
  TRY_SET(StringMap<uint64_t> symbolSizes, measureSymbols(object));
  TRY_SET(ObjectSizes sizes, measureObject(object));
  ArrayRef<uint64_t> records = sizes.unwindRecords;
  uint64_t sharedUnwind =
      alignDown(sizes.unwind - std::reduce(records.begin(), records.end()), unwindAlignment);
  for (const auto &[function, symbol] : symbols) {
    Part &part = parts[function];
    part.code = symbolSizes.lookup(symbol);
    part.data += sizes.exceptionTables.lookup(symbol);
    if (function->needsUnwindTableEntry() && !records.empty()) {
      part.unwind = records.front();
      part.sharedUnwind = sharedUnwind;
      records = records.drop_front();
    }
  }
  return Generated{std::move(parts), sizes.data};
}

std::vector<Function *> definitionsOf(Module &module) {
  std::vector<Function *> definitions;
  for (Function &function : module)
    if (!function.isDeclaration())
      definitions.push_back(&function);
  return definitions;
}

Error learnFunctions(const Subject &subject, ArrayRef<Hash> keys, CodeMemo &memo) {
  TRY_SET(LiveModule copy, subject.program.states().copyOf(subject.state));
  std::vector<Function *> known;
  std::vector<std::pair<const Function *, Hash>> unknown;
  for (auto [function, key] : zip_equal(definitionsOf(*copy), keys)) {
    if (memo.parts.contains(key))
      known.push_back(function);
    else
      unknown.emplace_back(function, key);
  }
  removeBodies(*copy, known);
  TRY_SET(Generated generated, generateApart(*copy, memo.generator));
  for (auto [function, key] : unknown)
    memo.parts[key] = generated.functions.lookup(function);
  memo.functionsEstimated += unknown.size();
  return Error::success();
}

Error learnRest(const Subject &subject, Hash key, CodeMemo &memo) {
  TRY_SET(LiveModule copy, subject.program.states().copyOf(subject.state));
  std::vector<Function *> definitions = definitionsOf(*copy);
  removeBodies(*copy, definitions);
  TRY_SET(Generated generated, generateApart(*copy, memo.generator));
  for (const Function *function : definitions)
    generated.functions.erase(function);

  Part &rest = memo.parts[key] = {.data = generated.data};
  for (const auto &[function, added] : generated.functions) {
    rest.code += added.code;
    ++rest.functions;
  }
  return Error::success();
}

Expected<uint64_t> sumParts(const Subject &subject) {
  TRY_SET(const Module *module, subject.module());
  Triple triple(module->getTargetTriple());
  const TargetRow *target = targetFor(triple.str());
  bool recordsSymbolSizes = triple.isOSBinFormatELF() || triple.isOSBinFormatWasm();
  // An option may make one function's code depend on the others, as the outliner does.
  if (!target || !target->has(TargetRow::SizesAddUp) || !recordsSymbolSizes ||
      !settingsOf(*module).empty())
    return measureCodeSize(subject);

  CodeMemo &memo = memoOf(subject.program);
  if (memo.parts.size() > mostParts)
    memo.parts.clear();
  CodeKeys keys = codeKeysOf(*module, subject.state);
  if (!all_of(keys.functions, [&](Hash key) { return memo.parts.contains(key); }))
    TRY(learnFunctions(subject, keys.functions, memo));
  if (!memo.parts.contains(keys.rest))
    TRY(learnRest(subject, keys.rest, memo));

  Part whole;
  for (Hash key : concat<Hash>(keys.functions, MutableArrayRef(keys.rest))) {
    const Part &part = memo.parts[key];
    whole.code = alignTo(whole.code, part.alignment) + part.code;
    whole.data += part.data;
    whole.functions += part.functions;
    whole.unwind += part.unwind;
    whole.sharedUnwind = std::max(whole.sharedUnwind, part.sharedUnwind);
  }
  // WebAssembly's code section begins with a count.
  bool hasCount = triple.isWasm() && whole.functions > 0;
  return whole.code + whole.data + alignTo(whole.unwind + whole.sharedUnwind, unwindAlignment) +
         (hasCount ? getULEB128Size(whole.functions) : 0);
}

} // namespace

Expected<std::string> emitCode(const Subject &subject, const EmitOptions &options) {
  TRY_SET(LiveModule copy, subject.program.states().copyOf(subject.state));
  return memoOf(subject.program).generator.consume(*copy, options);
}

Expected<StringRef> objectOf(const Subject &subject) {
  CodeMemo &memo = memoOf(subject.program);
  if (memo.objectKey != subject.state.key) {
    TRY_SET(memo.object, emitCode(subject));
    memo.objectKey = subject.state.key;
  }
  return memo.object;
}

Expected<uint64_t> measureCodeSize(const Subject &subject) {
  TRY_SET(StringRef object, objectOf(subject));
  TRY_SET(ObjectSizes sizes, measureObject(object));
  return sizes.shipped();
}

Expected<double> estimateCodeSize(const Subject &subject) {
  auto compute = [&]() -> Expected<Datum> {
    TRY_SET(uint64_t bytes, sumParts(subject));
    return Datum::integer(static_cast<int64_t>(bytes));
  };
  TRY_SET(Datum estimate,
          subject.program.states().remember(subject.state, "code generation", compute));
  return estimate.as<Number>()->value;
}

uint64_t functionsEstimated(Program &program) { return memoOf(program).functionsEstimated; }

} // namespace phasewalk
