// The estimate of CodeSizeBytes: what it generates again, and that it misses no change.
#include "core/rewards/code_size.h"
#include "core/rewards/costs.h"
#include "tests/core/support.h"

using namespace llvm;
using namespace phasewalk;

namespace {

constexpr StringLiteral estimatedTriples[] = {"x86_64-unknown-linux-gnu", "wasm32-unknown-wasip1"};

Program openFor(StringRef triple, StringRef ir) {
  return openIr(("target triple = \"" + triple + "\"\n" + ir).str(), {.minsize = true});
}

double estimateAfter(Program &program, const Sequence &steps, StringRef cost = "CodeSizeBytes") {
  StateCache &states = program.states();
  return must(estimateCost(cost, {program, *must(states.advance(states.start(), steps)), {}}));
}

double exactAfter(Program &program, const Sequence &steps) {
  return numberOf(must(observe(program, "CodeSizeBytes", steps)));
}

/// mem2reg changes only @slot, and instcombine then only @twice.
constexpr StringLiteral threeFunctionsIr = R"(
@greeting = constant [6 x i8] c"hello\00"
declare i32 @puts(ptr)
define i32 @slot(i32 %a) {
  %p = alloca i32
  store i32 %a, ptr %p
  %b = load i32, ptr %p
  ret i32 %b
}
define i32 @twice(i32 %a) {
  %b = add i32 %a, %a
  ret i32 %b
}
define i32 @main() {
  %a = call i32 @puts(ptr noundef nonnull dereferenceable(1) @greeting)
  %b = call i32 @twice(i32 %a)
  ret i32 %b
})";

} // namespace

TEST_CASE("the estimate generates code only for the functions that changed") {
  for (StringRef triple : estimatedTriples) {
    Program program = openFor(triple, threeFunctionsIr);
    using Row = std::pair<Sequence, uint64_t>;
    for (const auto &[steps, generated] :
         {Row{{}, 3}, Row{{"mem2reg"}, 4}, Row{{"mem2reg", "instcombine"}, 5}, Row{{"sroa"}, 5}}) {
      CHECK(estimateAfter(program, steps) == exactAfter(program, steps));
      CHECK(functionsEstimated(program) == generated);
    }
  }
}

TEST_CASE("the estimate notices a change to what an unchanged function refers to") {
  // Once @zeros is constant, the back end stores zeros in place of copying them.
  constexpr StringLiteral ir = R"(
@zeros = internal global [8 x i8] zeroinitializer, align 4
define void @fill(ptr %p) local_unnamed_addr {
  call void @llvm.memcpy.p0.p0.i32(ptr align 4 %p, ptr align 4 @zeros, i32 8, i1 false)
  ret void
})";
  for (StringRef triple : estimatedTriples) {
    Program program = openFor(triple, ir);
    Sequence steps = {"globalopt"};
    REQUIRE(exactAfter(program, {}) != exactAfter(program, steps));
    CHECK(estimateAfter(program, {}) == exactAfter(program, {}));
    CHECK(estimateAfter(program, steps) == exactAfter(program, steps));
  }
}

TEST_CASE("the estimate copes with aliases, comdats, private functions and no functions") {
  constexpr StringLiteral ir = R"(
$shared = comdat any
@other = alias i32 (), ptr @hidden
define private i32 @hidden() { ret i32 3 }
define linkonce_odr i32 @shared(i32 %a) comdat {
  %p = alloca i32
  store i32 %a, ptr %p
  ret i32 %a
})";
  for (StringRef triple : estimatedTriples)
    for (StringRef text : {StringRef(ir), StringRef("@g = constant i32 1"), StringRef()}) {
      Program program = openFor(triple, text);
      for (const Sequence &steps : {Sequence{}, Sequence{"mem2reg"}})
        CHECK(estimateAfter(program, steps) == exactAfter(program, steps));
    }
}

TEST_CASE("a cost that has no estimate is measured") {
  Program program = openIr(sumIr);
  CHECK(estimateAfter(program, {"mem2reg"}, "IrInstructionCount") == 10);
}
