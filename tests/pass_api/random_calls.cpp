// Seeded random calls of the table that users' passes call, with stale handles and wrong types
// among the arguments. It is built with AddressSanitizer. Each call must give a result or an error,
// and whatever the calls leave must be safe to verify, print and delete.
//
//   pass-api-calls [CALLS [SEED]]
#include "core/module/listing.h"
#include "core/module/live_module.h"
#include "core/support/message_json.h"
#include "core/user_passes/api.h"
#include "core/user_passes/session.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/AsmParser/Parser.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/SourceMgr.h"

#include <random>

using namespace llvm;
using namespace phasewalk;

/// LLVM's allocators poison memory in its headers, and would unpoison it in its library, which is
/// not instrumented.
// NOLINTNEXTLINE(bugprone-reserved-identifier): the sanitizer looks for this name.
extern "C" const char *__asan_default_options() { return "allow_user_poisoning=0"; }

namespace {

constexpr StringLiteral programText = R"(
target triple = "x86_64-unknown-linux-gnu"
%pair = type { i32, ptr }
@table = global [4 x i32] [i32 1, i32 2, i32 3, i32 4]
@label = global ptr blockaddress(@jumps, %far)
declare i32 @personality(...)
declare i32 @may_throw(i32)
declare i32 @printf(ptr, ...)
declare void @llvm.lifetime.start.p0(i64, ptr)
declare i32 @llvm.abs.i32(i32, i1)
define i32 @loops(i32 %n, ptr %p, double %x, <2 x i32> %v, i128 %wide) {
entry:
  %slot = alloca i32
  call void @llvm.lifetime.start.p0(i64 4, ptr %slot)
  store i32 %n, ptr %slot
  br label %outer
outer:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  br label %inner
inner:
  %j = phi i32 [ %i, %outer ], [ %less, %inner ]
  %field = getelementptr inbounds %pair, ptr %p, i32 %j, i32 0
  %seen = load i32, ptr %field
  %less = sub nsw i32 %j, %seen
  %again = icmp sgt i32 %less, 0
  br i1 %again, label %inner, label %latch
latch:
  %next = add nuw i32 %i, 1
  %half = sdiv exact i32 %next, %n
  %size = call i32 @llvm.abs.i32(i32 %half, i1 false)
  %real = fmul double %x, 2.0
  %both = add <2 x i32> %v, <i32 1, i32 2>
  %long = zext i32 %size to i128
  %pick = select i1 %again, i32 %size, i32 ptrtoint (ptr @table to i32)
  switch i32 %pick, label %outer [ i32 1, label %done  i32 2, label %done ]
dead:
  %self = add i32 %self, 1
  br label %done
done:
  %result = phi i32 [ %i, %latch ], [ %i, %latch ], [ %self, %dead ]
  ret i32 %result
}
define void @jumps(i32 %0) personality ptr @personality {
  %2 = invoke i32 @may_throw(i32 %0) to label %near unwind label %pad
near:
  %3 = call i32 (ptr, ...) @printf(ptr @table, i32 %2)
  call void asm sideeffect "nop", ""()
  indirectbr ptr blockaddress(@jumps, %far), [label %far, label %end]
pad:
  %caught = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %caught
far:
  ret void
end:
  unreachable
})";

class Caller {
public:
  Caller(const PassApi &api, std::mt19937 &random) : api(api), random(random) {
    remember(json::Value("h0"));
  }

  std::string requestFor(size_t index) {
    const ApiOperation &operation = api.operations[index];
    json::Array request{static_cast<int64_t>(index)};
    if (operation.form == OperationForm::Method)
      request.push_back(argumentOf(operation.owner));
    for (const ApiParameter &parameter : operation.parameters)
      request.push_back(parameter.isOptional && below(2) == 0 ? nullptr
                                                              : argumentOf(parameter.type));
    if (below(50) == 0)
      request.pop_back();
    return printJson(std::move(request));
  }

  /// Handles are never forgotten, so those of erased values come again.
  void remember(const json::Value &answer) {
    if (const json::Array *list = answer.getAsArray())
      for (const json::Value &element : *list)
        remember(element);
    StringRef text = answer.getAsString().value_or("");
    if (uint64_t handle = 0; text.starts_with("h") && to_integer(text.drop_front(), handle) &&
                             known.insert(handle).second)
      for (StringRef name = api.classes[handle % api.classesInHandle].name; !name.empty();) {
        handles[name].push_back(text.str());
        name = find_if(api.classes, [&](const ApiClass &each) { return each.name == name; })->base;
      }
  }

private:
  size_t below(size_t bound) { return random() % bound; }
  json::Value oneOf(std::initializer_list<json::Value> values) {
    return values.begin()[below(values.size())];
  }

  json::Value argumentOf(StringRef type) {
    if (below(20) == 0)
      return oneOf({nullptr, true, -1, 0.5, 1e300, "s", "n", "n1x", "h", "h-1", "h99999999999", "x",
                    json::Array{json::Array{}}, json::Object{},
                    argumentOf(api.classes[below(api.classes.size())].name)});
    if (type.consume_back("[]")) {
      json::Array list;
      for (size_t count = below(3); count > 0; --count)
        list.push_back(argumentOf(type));
      return list;
    }
    if (type == "number")
      return below(2) == 0 ? below(3) : below(45);
    if (type == "boolean")
      return below(2) == 0;
    if (type == "string")
      return oneOf({"s", "sloops", "sjumps", "smay_throw", "stable", "sfresh", "sllvm.abs.i32",
                    "sa b\"\n", std::string("s\0", 2), "s" + std::string(5000, 'x')});
    if (type.starts_with("bigint"))
      return oneOf(
          {0, 1, -1, "n-2147483648", "n" + std::string(60, '9'), "n" + std::string(5000, '9')});
    // A value of any class is most often of the wrong type, so integers get more than their share.
    if (type == "Value" && below(2) == 0)
      type = std::array{"BinaryOperator", "ConstantInt", "PHINode", "ICmpInst",
                        "AllocaInst"}[below(5)];
    const std::vector<std::string> &fitting = handles[type];
    return fitting.empty() ? "h0" : fitting[below(fitting.size())];
  }

  const PassApi &api;
  std::mt19937 &random;
  DenseSet<uint64_t> known;
  StringMap<std::vector<std::string>> handles;
};

struct Tally {
  size_t results = 0;
  size_t errors = 0;
  size_t stale = 0;
};

/// The first operations of a run only list things, so that the others have handles to take.
void runOnce(const PassApi &api, std::mt19937 &random, size_t calls, std::vector<Tally> &tallies) {
  LLVMContext context;
  SMDiagnostic problem;
  std::unique_ptr<Module> module = parseAssemblyString(programText, problem, context);
  if (!module)
    report_fatal_error(problem.getMessage());
  cantFail(verify(*module));
  context.setDiscardValueNames(random() % 2 == 0);
  {
    PassSession session(*module);
    Caller caller(api, random);
    auto call = [&](size_t index) {
      json::Value answer = cantFail(json::parse(session.answer(caller.requestFor(index))));
      StringRef text = answer.getAsString().value_or("");
      ++(text.starts_with("e") ? tallies[index].errors : tallies[index].results);
      tallies[index].stale += text.contains("has been erased") ? 1 : 0;
      caller.remember(answer);
    };
    for (StringRef name :
         {"functions", "begin", "instructions", "args", "getType", "operands", "IRBuilder",
          "DominatorTree", "DominanceFrontier", "LoopInfo", "getLoopsInPreorder", "getNode"})
      for (auto [index, operation] : enumerate(api.operations))
        for (int repeat = operation.name == name ? 10 : 0; repeat > 0; --repeat)
          call(index);
    for (; calls > 0; --calls)
      call(random() % api.operations.size());
  }
  consumeError(verify(*module));
  Listing printed(*module);
}

} // namespace

int main(int count, char **arguments) {
  size_t calls = count > 1 ? std::stoul(arguments[1]) : 100'000;
  std::mt19937 random(count > 2 ? std::stoul(arguments[2]) : 1);
  PassApi api = describePassApi();
  std::vector<Tally> tallies(api.operations.size());
  for (size_t made = 0; made < calls;) {
    size_t length = 50 + (random() % 600);
    runOnce(api, random, length, tallies);
    made += length;
  }

  // The calls prove little unless every operation was carried out, and stale handles did come.
  Tally total;
  bool isThorough = true;
  for (auto [operation, tally] : zip(api.operations, tallies)) {
    total = {total.results + tally.results, total.errors + tally.errors, total.stale + tally.stale};
    if (tally.results == 0)
      errs() << operation.owner << "." << operation.name << " never gave a result.\n";
    isThorough &= tally.results > 0;
  }
  outs() << "The table of operations gave " << total.results << " results and " << total.errors
         << " errors, of which " << total.stale << " were for erased values.\n";
  return isThorough && total.stale > 0 ? 0 : 1;
}
