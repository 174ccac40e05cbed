// The core as JavaScript sees it.
//
//   web/engine/worker.ts --Instance.call(method, program, json, blobs)--> Service::call
//                        <---------------[json, ...blobs]-----------------
#include "core/service/service.h"

#include "llvm/Support/ErrorHandling.h"

#include <emscripten/bind.h>
#include <emscripten/heap.h>
#include <emscripten/val.h>

using emscripten::val;

namespace {

class Instance {
public:
  /// `onWork` is called with the name of each pass or observation, before it runs.
  explicit Instance(const val &onWork)
      : service([onWork](llvm::StringRef name) { onWork(name.str()); }) {}

  /// Embind takes a string or a Uint8Array for each std::string.
  val call(const std::string &method, const std::string &program, const std::string &request,
           const val &blobs) {
    last = service.call(method, program, request, emscripten::vecFromJSArray<std::string>(blobs));
    val reply = val::array();
    reply.call<void>("push", viewOf(last.json));
    for (const std::string &blob : last.blobs)
      reply.call<void>("push", viewOf(blob));
    return reply;
  }

private:
  /// Valid until the next call.
  static val viewOf(const std::string &bytes) {
    return val(emscripten::typed_memory_view(bytes.size(),
                                             reinterpret_cast<const uint8_t *>(bytes.data())));
  }

  phasewalk::Service service;
  phasewalk::Reply last;
};

} // namespace

EMSCRIPTEN_BINDINGS(phasewalk) {
  // Otherwise `new` aborts without a word.
  llvm::install_out_of_memory_new_handler();
  emscripten::class_<Instance>("Instance").constructor<val>().function("call", &Instance::call);
  emscripten::function(
      "memorySize", +[] { return static_cast<double>(emscripten_get_heap_size()); });
}
