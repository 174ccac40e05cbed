// The core on native LLVM, for tests and benchmarks: a JSON line in, a JSON line out.
//
//   in:  {"method", "program", "request": text, "blobs": [Base64, ...]}
//   out: {"json": text, "blobs": [Base64, ...], "seconds"}
#include "core/service/service.h"
#include "tests/native/plain.h"

#include "llvm/Support/Base64.h"
#include "llvm/Support/FormatVariadic.h"

#include <chrono>
#include <iostream>

using namespace llvm;
using namespace phasewalk;

namespace {

const ExitOnError orExit("phasewalk-native: ");

Reply callPlainly(StringRef text, const Blobs &blobs) {
  json::Value request = orExit(json::parse(text));
  Fields in(request);
  auto actions = in.get<Sequence>("actions");
  auto depth = in.get<uint64_t>("depth");
  orExit(in.check());
  json::Value body =
      json::Object{{"result", orExit(explorePlainly({blobs.front(), {}}, actions, depth))}};
  return {formatv("{0}", body), {}};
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
    Reply reply = method == "explorePlainly"
                      ? callPlainly(request, blobs)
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
