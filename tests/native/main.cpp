// The core on native LLVM, for tests and benchmarks: a JSON line in, a JSON line out.
//
//   in:  {"method", "program", "request"}
//   out: {"result" or "refusal" or "need", "seconds"}
//
// The methods are those of core/service/methods.def, and the plain ones below. Bytes are in Base64.
// A field that a request leaves out has its default.
#include "core/service/methods.h"
#include "core/support/invariant.h"
#include "core/support/message_json.h"
#include "tests/native/checker_trials.h"
#include "tests/native/plain.h"

#include <chrono>
#include <iostream>

using namespace llvm;

namespace phasewalk {

// JSON has no typed arrays, so a tensor is {"$tensor": dtype, "shape", "bytes"}.
// tests/support/native.ts reads that.
template <> json::Value asJson(const Tensor &tensor) {
  if (tensor.dtype == DType::Str)
    return tensor.bytes;
  if (tensor.dtype == DType::Int64)
    return asJson(Tensor::of(DType::Int32, tensor.elements(), tensor.shape));
  return json::Object{{"$tensor", nameOf(tensor.dtype)},
                      {"shape", tensor.shape},
                      {"bytes", toBase64(tensor.bytes)}};
}

template <> json::Value asJson(const Datum &datum) {
  if (const auto *number = datum.as<Number>())
    return number->dtype == DType::Bool ? json::Value(number->value != 0)
                                        : json::Value(number->value);
  if (const auto *dictionary = datum.as<Dictionary>())
    return asJson(std::map<std::string, Datum>(dictionary->begin(), dictionary->end()));
  const auto *list = datum.as<List>();
  return list ? asJson(*list) : asJson(*datum.as<Tensor>());
}

template <> bool readJson(const json::Value &, Datum &, json::Path path) {
  path.report("the native core takes no observations");
  return false;
}

namespace {

const ExitOnError orExit("phasewalk-native: ");

struct Line {
  std::string method;
  std::string program;
  Document<"object"> request;
  MESSAGE_FIELDS(Line, method, program, request)
};

struct PlainRequest {
  FileData bitcode;
  Sequence actions;
  std::vector<Sequence> paths;
  uint64_t depth = 0;
  uint64_t episodes = 0;
  uint64_t count = 0;
  uint64_t seed = 0;
  MESSAGE_FIELDS(PlainRequest, bitcode, actions, paths, depth, episodes, count, seed)
};

template <typename Request> Request readRequest(const Line &line) {
  json::Value whole = asJson(Request());
  for (const auto &[name, value] : *line.request.json.getAsObject())
    (*whole.getAsObject())[name] = value;
  return orExit(decode<Request>(whole));
}

Expected<json::Value> runPlainly(StringRef method, const PlainRequest &request) {
  Snapshot start{request.bitcode.data, {}};
  if (method == "interpretPlainly")
    return interpretMain(start);
  if (method == "seedFaultsPlainly")
    return seedFaults(start, request.count, request.seed);
  if (method == "explorePlainly")
    return explorePlainly(start, request.actions, request.depth);
  if (method == "hashPlainly")
    return hashPlainly(start, request.paths);
  return method == "learnPlainly" ? learnPlainly(start, request.actions, request.episodes)
                                  : replayPlainly(start, request.actions);
}

template <typename Result> json::Object describeOutcome(const Outcome<Result> &outcome) {
  if (outcome.result)
    return json::Object{{"result", asJson(*outcome.result)}};
  return outcome.refusal ? json::Object{{"refusal", asJson(outcome.refusal)}}
                         : json::Object{{"need", asJson(outcome.need)}};
}

json::Object answer(Service &service, const Line &line) {
#define METHOD(name, Request, Result)                                                              \
  if (line.method == #name)                                                                        \
    return describeOutcome(service.call(methods::name, line.program, readRequest<Request>(line)));
#include "core/service/methods.def"
#undef METHOD
  if (!line.method.ends_with("Plainly"))
    orExit(inputError("There is no method " + line.method + "."));
  return json::Object{{"result", orExit(runPlainly(line.method, readRequest<PlainRequest>(line)))}};
}

} // namespace
} // namespace phasewalk

int main() {
  using namespace phasewalk;
#ifdef PHASEWALK_ASSERTIONS
  assertsInvariants = std::getenv("PHASEWALK_TIMED") == nullptr;
#endif
  Service service;
  for (std::string text; std::getline(std::cin, text);) {
    Line line = orExit(decodeText<Line>(text));
    auto began = std::chrono::steady_clock::now();
    json::Object reply = answer(service, line);
    reply["seconds"] =
        std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
    outs() << json::Value(std::move(reply)) << '\n';
    outs().flush();
  }
}
