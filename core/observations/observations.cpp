#include "core/observations/observations.h"

#include "core/execution/measures.h"
#include "core/observations/autophase.h"
#include "core/observations/bitcode.h"
#include "core/observations/cpu_info.h"
#include "core/observations/inst2vec.h"
#include "core/observations/inst_count.h"
#include "core/observations/lexed_ir.h"
#include "core/observations/mnemonics.h"
#include "core/observations/programl/programl.h"
#include "core/passes/actions.h"
#include "core/rewards/code_size.h"
#include "core/rewards/costs.h"
#include "core/state/export.h"
#include "core/support/names.h"

#include "llvm/Support/MD5.h"

#include <limits>

using namespace llvm;

namespace phasewalk {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();
const Space textSpace = {SequenceSpace{DType::Str}};
const Space jsonSpace = {SequenceSpace{.dtype = DType::Str, .format = "json://"}};
const Space bytesSpace = {SequenceSpace{DType::Bytes}};
const Space secondsSpace = {ScalarSpace{{0, std::nullopt}, DType::Float64}};
const Space countSpace = {ScalarSpace{{0, std::nullopt}, DType::Int64}};

/// An observation that needs nothing but the module.
template <typename Compute> auto ofModule(Compute compute) {
  return [compute = std::move(compute)](const Subject &subject) -> Expected<Datum> {
    TRY_SET(const Module *module, subject.module());
    return compute(*module);
  };
}

/// An observation that is computed from the tensor, text or bytes of the observation `base`.
template <typename Derive> auto from(StringLiteral base, Derive derive) {
  return [base, derive = std::move(derive)](const Subject &subject) -> Expected<Datum> {
    TRY_SET(Datum value, subject.observe(base));
    return derive(std::get<Tensor>(std::move(value.content)));
  };
}

auto ofCode(CodeForm form) {
  return [form](const Subject &subject) -> Expected<Datum> {
    TRY_SET(std::string code, emitCode(subject, {form}));
    return form == CodeForm::Object ? Datum::bytes(std::move(code)) : Datum::text(std::move(code));
  };
}

Expected<Datum> namedIr(const Subject &subject) {
  TRY_SET(ArrayRef<Step> steps, subject.steps());
  TRY_SET(std::string text, subject.program.namedIr(steps));
  return Datum::text(std::move(text));
}

Expected<Datum> irSha1(const Tensor &ir) {
  TRY_SET(std::string hash, moduleHash(ir.bytes));
  return Datum::text(std::move(hash));
}

Expected<Datum> bitcode(const Module &module) {
  TRY_SET(std::string bytes, portableBitcode(module));
  return Datum::bytes(std::move(bytes));
}

/// The core has no files. Whoever reads the reply writes these bytes, and gives the path instead.
Datum fileOf(Tensor bytes) { return {Dictionary{{"$file", Datum{std::move(bytes)}}}}; }

Expected<Datum> choices(const Subject &subject) {
  TRY_SET(ArrayRef<Step> steps, subject.steps());
  std::vector<double> indices;
  for (const Step &step : steps) {
    const Action *action = step.action();
    indices.push_back(action ? static_cast<double>(action - allActions().data()) : -1);
  }
  return Datum{Tensor::of(DType::Int64, indices)};
}

Expected<Datum> commandLine(const Subject &subject) {
  TRY_SET(ArrayRef<Step> steps, subject.steps());
  ExportedLine line = exportSequence(subject.program, steps, subject.state.fingerprint);
  return Datum::text(commandFor(steps, line, "input.bc"));
}

Expected<Datum> source(const Subject &subject) {
  if (!subject.program.source().empty())
    return Datum::text(subject.program.source());
  TRY_SET(std::string ir, subject.program.namedIr({}));
  return Datum::text(std::move(ir));
}

/// Adds a row for a vector of features, and one for the same as a dictionary.
void addFeatures(std::vector<Observation> &table, StringLiteral name, StringRef description,
                 ArrayRef<Feature> features, StringLiteral keySuffix, DType dtype,
                 const std::function<std::vector<double>(const Module &)> &count) {
  table.push_back(
      {name.str(),
       description.str(),
       {BoxSpace::vector(dtype, features.size(), 0, infinity)},
       ofModule([=](const Module &module) { return Datum{Tensor::of(dtype, count(module))}; })});

  DictSpace members;
  for (const Feature &feature : features)
    members.members.emplace_back((feature.name + keySuffix).str(),
                                 Space{ScalarSpace{{0, std::nullopt}, dtype}});
  auto byName = [=](const Tensor &vector) {
    Dictionary entries;
    for (auto [feature, value] : zip_equal(features, vector.elements()))
      entries.emplace_back((feature.name + keySuffix).str(), Datum{Number{dtype, value}});
    return Datum{std::move(entries)};
  };
  table.push_back({(name + "Dict").str(),
                   (name + ", by the names of its features.").str(),
                   {members},
                   from(name, byName),
                   Observation::Uncached});
}

/// Adds a row for a file of optimised machine code, one for its length and one for its hash.
void addCodeFile(std::vector<Observation> &table, StringLiteral name, StringRef description,
                 CodeForm form) {
  auto length = [](const Tensor &file) {
    return Datum::integer(static_cast<int64_t>(file.bytes.size()));
  };
  auto hash = [](const Tensor &file) {
    return Datum::text(std::string(MD5::hash(arrayRefFromStringRef(file.bytes)).digest()));
  };
  constexpr uint8_t traits = Observation::PlatformDependent;
  table.push_back({name.str(), description.str(), form == CodeForm::Object ? bytesSpace : textSpace,
                   ofCode(form), traits});
  table.push_back({(name + "_size").str(),
                   ("The length of " + name + " in bytes.").str(),
                   {ScalarSpace{{-1, std::nullopt}, DType::Int64}},
                   from(name, length),
                   traits});
  table.push_back({(name + "_hash").str(), ("The MD5 of " + name + ", in hex.").str(), textSpace,
                   from(name, hash), traits});
}

void addMachineCode(std::vector<Observation> &table) {
  addCodeFile(table, "asm", "The assembly text, from optimised code generation.",
              CodeForm::Assembly);
  addCodeFile(table, "obj", "The object file, from optimised code generation.", CodeForm::Object);
  table.push_back(
      {"instruction_counts", "How often each mnemonic and directive occurs in asm, as JSON.",
       jsonSpace,
       from("asm",
            [](const Tensor &assembly) { return Datum::text(countMnemonics(assembly.bytes)); }),
       Observation::PlatformDependent});
  table.push_back({"rtl", "The Machine IR, as the back end leaves it for the assembler.", textSpace,
                   ofCode(CodeForm::MachineIr), Observation::PlatformDependent});
}

void addExecution(std::vector<Observation> &table) {
  const Space truthSpace = {ScalarSpace{{}, DType::Bool}};
  const Space timesSpace = {SequenceSpace{
      .dtype = DType::Float64, .elements = ScalarSpace{{0, std::nullopt}, DType::Float64}}};
  constexpr uint8_t measured = Observation::Nondeterministic | Observation::PlatformDependent;
  table.push_back({"IsBuildable", "Whether the unoptimised program links, as a WASI command.",
                   truthSpace, isBuildable, Observation::PlatformDependent});
  table.push_back({"IsRunnable", "Whether it links, and imports nothing but WASI.", truthSpace,
                   isRunnable, Observation::PlatformDependent});
  table.push_back({"Buildtime", "The seconds taken to generate code and link. Empty if it cannot.",
                   timesSpace, measureBuildtime, measured});
  table.push_back({"Runtime", "The seconds of each of runtimeRuns runs. Empty if it cannot run.",
                   timesSpace, measureRuntime, measured});
  table.push_back({"RuntimeNoise", "Half the range, in seconds, of the runs behind RuntimeMedian.",
                   secondsSpace, runtimeNoise, measured});
}

/// Adds a row for each cost, and one for its value at each baseline.
void addCosts(std::vector<Observation> &table) {
  for (const Cost &cost : allCosts()) {
    uint8_t traits = cost.isPlatformDependent ? Observation::PlatformDependent : 0;
    traits |= cost.noise.empty() ? 0 : Observation::Nondeterministic;
    const Space &space = cost.noise.empty() ? countSpace : secondsSpace;
    table.push_back({cost.name.str(), cost.description.str(), space, cost.measure,
                     static_cast<uint8_t>(traits | (cost.isFree ? Observation::Uncached : 0))});
    for (Baseline baseline : allBaselines) {
      auto measure = [&cost, baseline](const Subject &subject) {
        return measureBaseline(cost, baseline, subject);
      };
      table.push_back({(cost.stem + nameOf(baseline)).str(),
                       (cost.name + " of the program at -" + nameOf(baseline) + ".").str(), space,
                       measure, static_cast<uint8_t>(traits | Observation::Uncached)});
    }
  }
}

std::vector<Observation> buildTable() {
  std::vector<Observation> table = {
      {"Ir", "The printed module, with numbered values.", textSpace,
       ofModule([](const Module &module) { return Datum::text(printModule(module)); })},
      {"NamedIr",
       "The printed module, with the names that the front end and the passes gave its values.",
       textSpace, namedIr, Observation::Uncached},
      {"Fingerprint", "A 128-bit hash in hex that is equal for states whose code is the same.",
       textSpace,
       [](const Subject &subject) { return Datum::text(subject.state.fingerprint.hex()); },
       Observation::Uncached},
      {"IrSha1",
       "The bitcode writer's hash of the module, in hex.",
       {SequenceSpace{DType::Str, {40, 40}}},
       from("Ir", irSha1)},
      {"Bitcode", "The module as bitcode.", bytesSpace, ofModule(bitcode)},
      {"BitcodeFile",
       "The path of a new temporary file that holds Bitcode, which is yours to delete. Node only.",
       {SequenceSpace{DType::Str, {0, 4096}}},
       from("Bitcode", fileOf),
       Observation::Nondeterministic},
      {"LexedIr", "The number, kind, category and text of each token of Ir.", lexedIrSpace(),
       from("Ir", [](const Tensor &ir) { return lexIr(ir.bytes); })},
      {"Programl",
       "The ProGraML graph of control, data and calls, as JSON in NetworkX's node-link form.",
       jsonSpace, ofModule([](const Module &module) { return Datum::text(programlJson(module)); })},
      {"ProgramlJson", "The same as Programl.", jsonSpace,
       [](const Subject &subject) { return subject.observe("Programl"); }, Observation::Uncached},
      {"CpuInfo", "The processor's name, cores and caches, with -1 for what the platform hides.",
       cpuInfoSpace(), cpuInfo, Observation::PlatformDependent | Observation::Uncached},
      {"CpuInfoDict", "The same as CpuInfo.", cpuInfoSpace(), cpuInfo,
       Observation::PlatformDependent | Observation::Uncached},
      {"choices",
       "The index of each action taken, or -1 for a step that is not an action.",
       {SequenceSpace{.dtype = DType::Int64,
                      .elements = ScalarSpace{{-1, std::nullopt}, DType::Int64}}},
       choices,
       Observation::Uncached},
      {"command_line", "The `opt` command that takes the same steps.", textSpace, commandLine,
       Observation::Uncached},
      {"source", "The program's source, or its unoptimised IR if it has none.", textSpace, source,
       Observation::Uncached},
  };
  addFeatures(table, "Autophase", "The 56 counts of the Autophase paper.", autophaseFeatures(), "",
              DType::Int64, countAutophase);
  addFeatures(table, "InstCount",
              "The numbers of instructions, blocks and functions, and of each of 67 opcodes.",
              instCountFeatures(), "Count", DType::Int64, countInstructions);
  addFeatures(table, "InstCountNorm",
              "InstCount's other 69 entries, each divided by the number of instructions.",
              instCountFeatures().drop_front(), "Density", DType::Float32,
              [](const Module &module) { return densitiesOf(countInstructions(module)); });
  inst2vec::addObservations(table);
  addMachineCode(table);
  addCosts(table);
  addExecution(table);
  for (Observation &observation : table)
    observation.space.name = observation.name;
  return table;
}

} // namespace

ArrayRef<Observation> allObservations() {
  static const std::vector<Observation> table = buildTable();
  return table;
}

Expected<const Observation *> findObservation(StringRef name) {
  return findRow(allObservations(), "observation", name);
}

Expected<Datum> Subject::observe(StringRef name) const {
  TRY_SET(const Observation *observation, findObservation(name));
  auto compute = [&] { return observation->compute(*this); };
  if (observation->traits & (Observation::Nondeterministic | Observation::Uncached))
    return compute();
  return program.states().remember(state, observation->name, compute);
}

} // namespace phasewalk
