#include "core/program/export.h"
#include "core/program/prepare.h"
#include "core/service/methods.h"

using namespace llvm;

namespace phasewalk::methods {
namespace {

Error expectBlobs(const Service::Call &call, size_t count) {
  return call.input.size() == count
             ? Error::success()
             : inputError("Bad request: expected " + Twine(count) + " blobs.");
}

} // namespace

Expected<json::Value> prepare(Service::Call &call) {
  Fields in(call.request);
  using Names = std::vector<std::string>;
  auto names = in.get("names", Names{in.get<std::string>("name", "program")});
  auto compiled = in.get("compiled", Names());
  ProgramOptions options{in.get("minsize", false), in.get("exports", Names()),
                         in.get<std::string>("cpu", ""), in.get("features", Names())};
  auto context = in.get<std::string>("context", "");
  TRY(in.check());
  TRY(expectBlobs(call, names.size()));

  std::vector<IrFile> files;
  for (auto [name, data] : zip(names, call.input))
    files.push_back({name, data, is_contained(compiled, name)});
  if (files.empty())
    return inputError("A program needs at least one file.");
  TRY_SET(PreparedProgram prepared, prepareProgram(files, options));
  return json::Object{
      {"id", Hash::of(Hash::of(prepared.bitcode).hex() + context)},
      {"triple", prepared.triple},
      {"instructions", prepared.instructions},
      {"notes", prepared.notes},
      {"differsFromInput", prepared.differsFromInput},
      {"isPositionIndependent", prepared.isPositionIndependent},
      {"whyNotRunnable", prepared.whyNotRunnable},
      {"bitcode", encodeDatum(Datum::bytes(std::move(prepared.bitcode)), call.output)}};
}

Expected<json::Value> open(Service::Call &call) {
  TRY(expectBlobs(call, 2));
  TRY_SET(Program program,
          Program::open(std::move(call.input[0]), std::move(call.input[1]), call.service.listener));
  call.service.programs.emplace_front(call.programId, std::move(program));
  return nullptr;
}

Expected<json::Value> addAsset(Service::Call &call) {
  Fields in(call.request);
  auto name = in.get<std::string>("name");
  TRY(in.check());
  TRY(expectBlobs(call, 1));
  call.service.assets[name] = std::move(call.input[0]);
  return nullptr;
}

Expected<json::Value> parse(Service::Call &call) {
  Fields in(call.request);
  auto text = in.get<std::string>("text");
  TRY(in.check());
  return parseSequence(text);
}

Expected<json::Value> parseWithNotes(Service::Call &call) {
  Fields in(call.request);
  auto text = in.get<std::string>("text");
  TRY(in.check());
  TRY_SET(ReadSequence read, readSequence(text));
  return json::Object{{"steps", read.steps}, {"unsplit", read.unsplit}, {"notes", read.notes}};
}

Expected<json::Value> exportLine(Service::Call &call) {
  Fields in(call.request);
  auto steps = in.get<Sequence>("steps");
  auto expected = in.get<Hash>("expected");
  bool tryShortForm = in.get("tryShortForm", true);
  auto input = in.get<std::string>("input", "input.bc");
  TRY(in.check());
  TRY_SET(Program * program, call.program());

  ExportedLine line = exportSequence(*program, steps, expected, tryShortForm);
  return json::Object{{"pipeline", line.pipeline},
                      {"verified", line.verified},
                      {"command", optCommand(line.pipeline, input)}};
}

} // namespace phasewalk::methods
