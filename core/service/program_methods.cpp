#include "core/codegen/object_size.h"
#include "core/codegen/targets.h"
#include "core/execution/executable.h"
#include "core/ir/prepare.h"
#include "core/module/options_in_force.h"
#include "core/passes/clang_flags.h"
#include "core/rewards/code_size.h"
#include "core/service/methods.h"
#include "core/state/export.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace phasewalk::methods {
namespace {

Expected<std::string> fileOf(const Subject &subject, ArrayRef<Step> steps, FileForm form) {
  if (form == FileForm::Ir)
    return subject.program.namedIr(steps);
  if (form == FileForm::Bitcode) {
    TRY_SET(LiveModule copy, subject.program.namedCopy(steps));
    return writeBitcode(*copy);
  }
  if (form == FileForm::ForLinking)
    return emitForLinking(subject);
  return emitCode(subject,
                  {.form = form == FileForm::Assembly ? CodeForm::Assembly : CodeForm::Object});
}

/// Leaves the name of an option bare: -DNAME='"a b"'.
std::string quoteWord(StringRef word) {
  auto [option, value] = word.split('=');
  if (!word.starts_with("-") || value.empty())
    return quoteForShell(word);
  return quoteForShell(option) + "=" + quoteForShell(value);
}

} // namespace

Expected<Prepared> prepare(Call &, PrepareRequest &request) {
  if (request.files.empty())
    return inputError("A program needs at least one file.");
  std::vector<IrFile> files;
  files.reserve(request.files.size());
  for (const GivenFile &file : request.files)
    files.push_back(
        {file.name, file.data.data, file.isCompiled, request.keepsLines.value_or(false)});
  ProgramOptions options{request.minsize,
                         request.exports,
                         request.cpu.value_or(""),
                         request.features,
                         request.functionSections.value_or(false),
                         request.dataSections.value_or(false)};
  TRY_SET(PreparedProgram prepared, prepareProgram(files, options));
  const TargetRow *target = targetFor(prepared.triple);
  return Prepared{.id = Hash::of(Hash::of(prepared.bitcode).hex() + request.context),
                  .triple = prepared.triple,
                  .backEnd = (target ? *target : allTargets().front()).backEnd.str(),
                  .instructions = prepared.instructions,
                  .notes = prepared.notes,
                  .differsFromInput = prepared.differsFromInput,
                  .isPositionIndependent = prepared.isPositionIndependent,
                  .hasFunctionSections = prepared.hasFunctionSections,
                  .hasDataSections = prepared.hasDataSections,
                  .whyNotRunnable = prepared.whyNotRunnable,
                  .bitcode = {std::move(prepared.bitcode)}};
}

Expected<std::vector<ProgramPiece>> splitProgram(Call &, GivenFile &file) {
  TRY_SET(PreparedProgram prepared,
          prepareProgram(IrFile{file.name, file.data.data, file.isCompiled}, {}));
  TRY_SET(LiveModule module, LiveModule::restore({prepared.bitcode, {}}, LocalNames::Keep));
  return splitIntoPrograms(*module);
}

Expected<Nothing> open(Call &call, OpenRequest &request) {
  call.isSupply = true;
  auto userPasses = std::make_shared<UserPasses>(
      request.passFiles.value_or(std::vector<PassFile>()), call.service.passInterpreter);
  TRY_SET(Program program, Program::open(std::move(request.bitcode.data), std::move(request.source),
                                         call.service.listener, std::move(userPasses)));
  call.service.programs.emplace_front(call.programId, std::move(program));
  return Nothing{};
}

Expected<Nothing> addAsset(Call &call, AssetRequest &request) {
  call.isSupply = true;
  call.service.assets[request.name] = std::move(request.data.data);
  return Nothing{};
}

Expected<Nothing> addHostAnswer(Call &call, HostAnswerRequest &request) {
  call.isSupply = true;
  call.service.assets.hostAnswers[request.question] = std::move(request.answer);
  return Nothing{};
}

Expected<ReadSequence> readSteps(Call &, TextRequest &request) {
  return readSequence(request.text);
}

Expected<ExportedCommand> exportLine(Call &call, ExportLineRequest &request) {
  TRY_SET(Program * program, call.program());
  ExportedLine line =
      exportSequence(*program, request.steps, request.expected, request.tryShortForm);
  StateCache &states = program->states();
  TRY_SET(State * state, states.advance(states.start(), request.steps));
  TRY_SET(const Module *module, states.moduleOf(*state));
  std::vector<StringRef> settings = settingsOf(*module);
  return ExportedCommand{line.pipeline,
                         commandFor(request.steps, line, request.input),
                         line.verified,
                         static_cast<int>(codegenLevelOf(*module)),
                         {settings.begin(), settings.end()},
                         clangFlagsOf(request.steps)};
}

Expected<Bytes> emitFile(Call &call, EmitRequest &request) {
  TRY_SET(Program * program, call.program());
  TRY_SET(State * state, program->states().advance(program->states().start(), request.steps));
  call.announce("code generation");
  TRY_SET(std::string file,
          fileOf({*program, *state, call.service.assets}, request.steps, request.form));
  return Bytes{std::move(file)};
}

Expected<ObjectContents> weighObject(Call &, ObjectRequest &request) {
  TRY_SET(ObjectSizes sizes, measureObject(request.object.data));
  TRY_SET(std::vector<ShippedSymbol> symbols, listShippedSymbols(request.object.data));
  ObjectContents contents{sizes.shipped(), {}};
  for (const auto &[name, isFunction, bytes] : symbols)
    contents.symbols.push_back({name, demangle(name), isFunction, bytes});
  return contents;
}

Expected<std::vector<std::string>> quoteCommands(Call &, CommandsRequest &request) {
  std::vector<std::string> lines;
  lines.reserve(request.commands.size());
  for (const std::vector<std::string> &words : request.commands)
    lines.push_back(join(map_range(words, quoteWord), " "));
  return lines;
}

} // namespace phasewalk::methods
