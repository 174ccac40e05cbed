// The core on native LLVM, for tests and benchmarks: a JSON line in, a JSON line out.
//
//   in:  {"method", "program", "request": text, "blobs": [Base64, ...]}
//   out: {"json": text, "blobs": [Base64, ...], "seconds"}
#include "core/service/service.h"
#include "tests/native/checker_trials.h"
#include "tests/native/plain.h"

#include "llvm/Support/Base64.h"
#include "llvm/Support/FormatVariadic.h"

#include <chrono>
#include <iostream>

using namespace llvm;
using namespace phasewalk;

namespace {

const ExitOnError orExit("phasewalk-native: ");

Expected<json::Value> runPlainly(StringRef method, const json::Value &request,
                                 const Snapshot &start) {
  Fields in(request);
  auto actions = in.get("actions", Sequence());
  auto paths = in.get("paths", std::vector<Sequence>());
  auto depth = in.get<uint64_t>("depth", 0);
  auto episodes = in.get<uint64_t>("episodes", 0);
  auto count = in.get<uint64_t>("count", 0);
  auto seed = in.get<uint64_t>("seed", 0);
  TRY(in.check());
  if (method == "interpretPlainly")
    return interpretMain(start);
  if (method == "seedFaultsPlainly")
    return seedFaults(start, count, seed);
  if (method == "explorePlainly")
    return explorePlainly(start, actions, depth);
  if (method == "hashPlainly")
    return hashPlainly(start, paths);
  return method == "learnPlainly" ? learnPlainly(start, actions, episodes)
                                  : replayPlainly(start, actions);
}

Reply callPlainly(StringRef method, StringRef request, const Blobs &blobs) {
  json::Value result =
      orExit(runPlainly(method, orExit(json::parse(request)), {blobs.front(), {}}));
  return {formatv("{0}", json::Value(json::Object{{"result", std::move(result)}})), {}};
}

} // namespace

int main() {
  Service service;
  for (std::string line; std::getline(std::cin, line);) {
    json::Value call = orExit(json::parse(line));
    Fields in(call);
    auto method = in.get<std::string>("method");
    auto program = in.get<std::string>("program", "");
    auto request = in.get<std::string>("request");
    auto blobs = in.get("blobs", Blobs());
    orExit(in.check());
    for (std::string &blob : blobs) {
      std::vector<char> bytes;
      orExit(decodeBase64(blob, bytes));
      blob.assign(bytes.begin(), bytes.end());
    }

    auto began = std::chrono::steady_clock::now();
    Reply reply = StringRef(method).ends_with("Plainly")
                      ? callPlainly(method, request, blobs)
                      : service.call(method, program, request, std::move(blobs));
    std::chrono::duration<double> taken = std::chrono::steady_clock::now() - began;

    outs() << json::Value(json::Object{
                  {"json", reply.json},
                  {"blobs", json::Array(map_range(reply.blobs, encodeBase64<std::string>))},
                  {"seconds", taken.count()}})
           << '\n';
    outs().flush();
  }
}
