// Taking a state out of the engine: as a file, or as the commands that make it natively.
#include "core/execution/executable.h"
#include "core/program/export.h"
#include "core/rewards/code_size.h"
#include "core/service/methods.h"

#include "llvm/IR/Module.h"

using namespace llvm;

namespace phasewalk::methods {
namespace {

Expected<std::string> fileOf(const Subject &subject, ArrayRef<Step> steps, StringRef form) {
  if (form == "ll")
    return subject.program.namedIr(steps);
  if (form == "bc") {
    TRY_SET(LiveModule copy, subject.program.namedCopy(steps));
    return writeBitcode(*copy);
  }
  if (form == "wasm")
    return emitForLinking(subject);
  return emitCode(subject, {.form = form == "s" ? CodeForm::Assembly : CodeForm::Object});
}

/// Leaves the name of an option bare: -DNAME='"a b"'.
std::string quoteWord(StringRef word) {
  auto [option, value] = word.split('=');
  if (!word.starts_with("-") || value.empty())
    return quoteForShell(word);
  return quoteForShell(option) + "=" + quoteForShell(value);
}

} // namespace

/// For "wasm" it gives the object that the engine then links.
Expected<json::Value> emitFile(Service::Call &call) {
  Fields in(call.request);
  auto steps = in.get<Sequence>("steps");
  auto form = in.get<std::string>("form");
  TRY(in.check());
  TRY_SET(Program * program, call.program());
  TRY_SET(State * state, program->states().advance(program->states().start(), steps));

  if (call.service.listener)
    call.service.listener("code generation");
  TRY_SET(std::string file, fileOf({*program, *state, call.service.assets}, steps, form));
  return encodeDatum(Datum::bytes(std::move(file)), call.output);
}

/// Quotes each list of words as a line for a shell.
Expected<json::Value> quoteCommands(Service::Call &call) {
  Fields in(call.request);
  auto commands = in.get<std::vector<std::vector<std::string>>>("commands");
  TRY(in.check());
  json::Array lines;
  for (const std::vector<std::string> &words : commands)
    lines.push_back(join(map_range(words, quoteWord), " "));
  return lines;
}

} // namespace phasewalk::methods
