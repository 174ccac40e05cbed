// The checker on pairs of small modules. right-answers.test.ts has it inside searches.
#include "core/check/link_rules.h"
#include "core/check/step_kinds.h"
#include "core/check/test_suite.h"
#include "tests/core/support.h"

#include "llvm/AsmParser/Parser.h"
#include "llvm/Support/SourceMgr.h"

using namespace llvm;
using namespace phasewalk::check;

namespace {

constexpr StringLiteral declarations = R"(
  @shared = global i32 0
  declare void @look(ptr)
  declare i32 @ask()
  declare i32 @printf(ptr, ...)
  declare i32 @putchar(i32)
  declare ptr @malloc(i64)
  declare ptr @calloc(i64, i64)
  declare i32 @llvm.x86.rdpid()
  @character = private constant [3 x i8] c"%c\00"
)";

std::unique_ptr<Module> parse(const Twine &text, LLVMContext &context) {
  SMDiagnostic problem;
  std::unique_ptr<Module> module = parseAssemblyString(
      ("target triple = \"x86_64-linux-gnu\"\n" + text).str(), problem, context);
  REQUIRE_MESSAGE(module, problem.getMessage().str());
  return module;
}

/// Compares two bodies of one function, and gives "same", "nothing ran" or the difference.
std::string compareBodies(StringRef before, StringRef after) {
  LLVMContext context;
  auto moduleWith = [&](StringRef body) {
    return parse(declarations + "define i32 @f(i32 %x, ptr %p) {\n" + body + "\n}", context);
  };
  TestSuite suite(*moduleWith(before));
  AddressSpace addresses = suite.addresses;
  SuiteResult result =
      suite.run(suite.original, lowerModule(*moduleWith(after), addresses), Reach::FromOutside);
  if (result.failed)
    return result.difference.before + ", not " + result.difference.after;
  return result.evidence.inputs > 0 ? "same" : "nothing ran";
}

bool differ(StringRef before, StringRef after) {
  return StringRef(compareBodies(before, after)).contains(", not ");
}

} // namespace

TEST_CASE("the checker solves for the one value that takes a branch") {
  auto returning = [](StringRef rare) {
    return ("%y = lshr i32 %x, 4 %z = add i32 %y, 77 %c = icmp eq i32 %z, 123456\n"
            "br i1 %c, label %a, label %b a: ret i32 " +
            rare + " b: ret i32 0")
        .str();
  };
  CHECK(compareBodies(returning("1"), returning("2")) == "returns 1, not returns 2");
  CHECK(compareBodies(returning("1"), returning("1")) == "same");
}

TEST_CASE("the checker compares memory that outlives the call, and no other") {
  CHECK(differ("%q = load ptr, ptr %p store i32 %x, ptr %q ret i32 0", "ret i32 0"));
  CHECK(differ("store i32 %x, ptr @shared ret i32 0", "ret i32 0"));
  CHECK(compareBodies("%a = alloca [2 x i32] store i32 %x, ptr %a ret i32 0", "ret i32 0") ==
        "same");
  CHECK(differ("%h = call ptr @malloc(i64 4) store i32 1, ptr %h store ptr %h, ptr %p ret i32 0",
               "%h = call ptr @malloc(i64 4) store i32 2, ptr %h store ptr %h, ptr %p ret i32 0"));
}

TEST_CASE("an unknown function sees what it is given, what has escaped, and the order of calls") {
  CHECK(differ("%a = alloca i32 store i32 1, ptr %a call void @look(ptr %a) ret i32 0",
               "%a = alloca i32 store i32 2, ptr %a call void @look(ptr %a) ret i32 0"));
  CHECK(differ("store i32 1, ptr @shared call i32 @ask() ret i32 0",
               "call i32 @ask() store i32 1, ptr @shared ret i32 0"));
  CHECK(differ("call i32 @ask() call void @look(ptr null) ret i32 0",
               "call void @look(ptr null) call i32 @ask() ret i32 0"));
  CHECK(compareBodies("%a = alloca i32 call void @look(ptr %a) %v = load i32, ptr %a ret i32 %v",
                      "%b = alloca [9 x i8] %a = alloca i32 call void @look(ptr %a)\n"
                      "%v = load i32, ptr %a ret i32 %v") == "same");
}

TEST_CASE("the C library may be rewritten, but not what it prints") {
  StringRef printing = "call i32 (ptr, ...) @printf(ptr @character, i32 %x) ret i32 0";
  CHECK(compareBodies(printing, "call i32 @putchar(i32 %x) ret i32 0") == "same");
  CHECK(differ(printing, "call i32 @putchar(i32 1) ret i32 0"));
  CHECK(compareBodies(
            "%h = call ptr @malloc(i64 4) store i32 0, ptr %h store ptr %h, ptr %p ret i32 0",
            "%h = call ptr @calloc(i64 1, i64 4) store ptr %h, ptr %p ret i32 0") == "same");
}

TEST_CASE("volatile and atomic accesses and fences must stay") {
  CHECK(differ("load volatile i32, ptr inttoptr (i64 1073741824 to ptr) ret i32 0", "ret i32 0"));
  CHECK(differ("store atomic i32 1, ptr %p release, align 4 ret i32 0",
               "store i32 1, ptr %p ret i32 0"));
  CHECK(differ("fence seq_cst ret i32 0", "ret i32 0"));
}

TEST_CASE("what is undefined in the original may become anything, but not the other way round") {
  StringRef overflowing = "%y = add nsw i32 %x, 2147483647 %c = icmp sgt i32 %y, %x\n"
                          "br i1 %c, label %a, label %b a: ret i32 1 b: ret i32 0";
  CHECK(compareBodies(overflowing, "ret i32 1") == "same");
  CHECK(compareBodies("%a = alloca i32 %v = load i32, ptr %a ret i32 %v", "ret i32 5") == "same");
  CHECK(differ("%y = add i32 %x, 2147483647 ret i32 %y",
               "%y = add nsw i32 %x, 2147483647 ret i32 %y"));
  CHECK(differ("ret i32 0", "unreachable"));
  CHECK(differ("ret i32 0", "br label %again again: br label %again"));
}

TEST_CASE("a run that is undefined, endless, unsupported or tied to addresses is no evidence") {
  for (StringRef body : {"%y = udiv i32 %x, 0 ret i32 %y", "br label %again again: br label %again",
                         "%y = call i32 @llvm.x86.rdpid() ret i32 %y",
                         "%a = alloca i8 %v = load i32, ptr %a, align 1 ret i32 %v",
                         "%a = alloca i32 %v = ptrtoint ptr %a to i32 ret i32 %v"})
    CHECK(compareBodies(body, "ret i32 7") == "nothing ran");
}

TEST_CASE("exported symbols keep their linkage and their own addresses") {
  LLVMContext context;
  std::string first = "define void @a() { ret void }\n";
  LinkRules rules(*parse(first + "define void @b() { ret void }", context));
  auto breach = [&](StringRef second) {
    return rules.findBreach(*parse(first + second, context)).value_or(Difference()).after;
  };
  CHECK(breach("define void @b() { call void @a() ret void }").empty());
  CHECK(breach("") == "is not defined");
  CHECK(breach("define internal void @b() { ret void }") == "is internal");
  CHECK(breach("@b = alias void (), ptr @a") == "has the address of a");
}

TEST_CASE("steps are told apart by the passes that they stand for") {
  for (StringRef step : {"sroa", "licm", "prune-eh", "default<Oz>", "function(gvn<no-pre>,dse)"})
    CHECK(isRunByClang(step));
  for (StringRef step : {"loop-fusion", "mergefunc", "iroutliner", "function(sroa,newgvn)"})
    CHECK_FALSE(isRunByClang(step));
  for (StringRef step : {"loop-unroll", "inline", "prune-eh", "iroutliner"})
    CHECK(keepsEachFunction(step));
  for (StringRef step : {"ipsccp", "globalopt", "attributor", "default<O1>", "strip"})
    CHECK_FALSE(keepsEachFunction(step));
}
