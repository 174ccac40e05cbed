// The core as JavaScript sees it: the class Core, which has a method for each row of
// core/service/methods.def.
//
//   core.readSteps({ text: "sroa" }, programId)   gives   { result: { steps: ["sroa"], ... } }
//                                                 or      { refusal: { kind, message } }
//                                                 or      { need: { kind: "program" } }
#include "core/search/algorithms/table.h"
#include "core/service/methods.h"
#include "core/user_passes/session.h"
#include "wasm/value_objects.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/SaveAndRestore.h"

#include <emscripten/heap.h>

namespace phasewalk {
namespace {

/// The user's pass that is running, for `askLlvm`.
PassSession *runningPass = nullptr;

/// `host` is a CoreHost, which web/engine/protocol/instance.ts describes.
Service *newService(const val &host) {
  auto *service =
      new Service([host](llvm::StringRef name) { host.call<void>("onWork", name.str()); });
  service->takePrinted = [host] { return host.call<std::string>("takePrinted"); };
  service->passInterpreter = [host](const PassFile &file, PassSession &session) {
    llvm::SaveAndRestore running(runningPass, &session);
    return host.call<std::string>("runPass", file.name, file.source);
  };
  return service;
}

template <typename Request, typename Result, llvm::Expected<Result> (*Method)(Call &, Request &)>
// NOLINTNEXTLINE(performance-unnecessary-value-param): Embind passes values.
Typed<Outcome<Result>> callMethod(Service &service, Typed<Request> js,
                                  const std::string &programId) {
  Request request;
  bool isWhole = fromJs(js, request);
  Outcome<Result> outcome;
  if (std::string field = std::exchange(mistypedField, ""); !field.empty())
    outcome.refusal = {Failure::Input, "Bad request: '" + field + "' has the wrong type."};
  else if (!isWhole)
    outcome.refusal = {Failure::Input, "Bad request: a field is missing."};
  else
    outcome = service.call(Method, programId, std::move(request));

  val reply = val::object();
  if (outcome.result)
    reply.set("result", toJs(*outcome.result));
  else if (outcome.refusal)
    reply.set("refusal", toJs(*outcome.refusal));
  else
    reply.set("need", toJs(outcome.need));
  return Typed<Outcome<Result>>(reply);
}

template <typename Request, typename Result, llvm::Expected<Result> (*Method)(Call &, Request &)>
void bindMethod(const emscripten::class_<Service> &core, const char *signature) {
  if (isFirstTime<Outcome<Result>>()) {
    std::string type = "{ result: " + typeScriptOf<Result, Use::InResult>() +
                       " } | { refusal: " + typeScriptOf<Refusal, Use::InResult>() +
                       " } | { need: " + typeScriptOf<Need, Use::InResult>() + " }";
    emscripten::register_type<Typed<Outcome<Result>>>(type.c_str());
  }
  core.function(signature, &callMethod<Request, Result, Method>);
}

/// The TypeScript type of all the options that one command takes, from its algorithms' rows.
std::string optionsTypeOf(Command command) {
  static constexpr const char *types[] = {"number", "number", "boolean", "string"};
  llvm::StringSet<> listed;
  std::string type = "{\n";
  for (const AlgorithmSpec &algorithm : allAlgorithms())
    for (const OptionSpec &option : algorithm.allOptions())
      if (algorithm.command == command && listed.insert(option.name).second)
        type += ("    /** " + option.description + " */\n    " + option.name + "?: " +
                 types[option.kind] + (option.takesList ? " | string[]" : "") + " | undefined;\n")
                    .str();
  return type + "  }";
}

/// It exists only for its TypeScript type, which has a field for each command.
struct OptionsByCommand {};

template <Command Which> void bindOptions(emscripten::value_object<OptionsByCommand> &object) {
  using Options = Typed<std::integral_constant<Command, Which>>;
  emscripten::register_type<Options>(optionsTypeOf(Which).c_str());
  object.field(
      spellingOf(Which).str().c_str(), +[](const OptionsByCommand &) { return Options(val()); },
      +[](OptionsByCommand &, Options) {}); // NOLINT(performance-unnecessary-value-param)
}

EMSCRIPTEN_BINDINGS(phasewalk) {
  // Otherwise `new` aborts without a word.
  llvm::install_out_of_memory_new_handler();

  emscripten::class_<Service> core("Core");
  core.constructor(&newService, emscripten::return_value_policy::take_ownership());
#define METHOD(name, Request, Result) registerTyped<Request, Use::InRequest>();
#include "core/service/methods.def"
#undef METHOD
#define METHOD(name, Request, Result)                                                              \
  bindMethod<Request, Result, methods::name>(core, #name "(request, programId)");
#include "core/service/methods.def"
#undef METHOD

  emscripten::value_object<OptionsByCommand> options("OptionsByCommand");
  bindOptions<Command::Search>(options);
  bindOptions<Command::Explore>(options);
  bindOptions<Command::Minimise>(options);

  emscripten::function(
      "askLlvm", +[](const std::string &request) { return runningPass->answer(request); });
  emscripten::function(
      "memorySize", +[] { return static_cast<double>(emscripten_get_heap_size()); });
}

} // namespace
} // namespace phasewalk
