// IR as it really arrives: from other releases of LLVM, other front ends and other targets.
#include "core/ir/newer_ir.h"
#include "core/support/limits.h"
#include "core/support/random.h"
#include "tests/core/support.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace phasewalk;
using doctest::Contains;
using doctest::String;

namespace {

std::string loadedIr(StringRef ir, const Sequence &steps = {}) {
  Program program = openIr(ir);
  return textOf(must(observe(program, "NamedIr", steps)));
}

String refusalOf(StringRef ir) { return errorOf(prepareProgram("a.ll", ir)).c_str(); }

std::string rewrittenIr(StringRef text) {
  std::set<std::string> changed;
  return rewriteNewerIr(text, changed);
}

bool holds(StringRef text, StringRef part) { return text.contains(part); }

constexpr StringLiteral llvm22Ir = R"(
target triple = "x86_64-unknown-linux-gnu"
/* A comment
   of two lines. */
define i64 @f(ptr dead_on_return captures(address, read_provenance) %p, i32 noext %n, float %x) #0 !dbg !3 {
  %slot = alloca [3 x i32]
    #dbg_declare(ptr %slot, !4, !DIExpression(), !5)
  call void @llvm.lifetime.start.p0(ptr %slot), !dbg !5
  %less = icmp samesign ult i32 %n, 4
  %wide = fpext nnan ninf float %x to double
  %angle = call double @llvm.atan2.f64(double %wide, double %wide)
  %both = call { double, double } @llvm.sincos.f64(double %angle)
  %lanes = call <2 x i32> @llvm.masked.load.v2i32.p0(ptr align 8 %p, <2 x i1> zeroinitializer, <2 x i32> poison)
  %address = ptrtoaddr ptr %p to i64
  ret i64 %address
}
declare void @llvm.lifetime.start.p0(ptr captures(none))
declare double @llvm.atan2.f64(double, double) nocreateundeforpoison
declare { double, double } @llvm.sincos.f64(double)
declare <2 x i32> @llvm.masked.load.v2i32.p0(ptr captures(none), <2 x i1>, <2 x i32>)
attributes #0 = { sanitize_type memory(errnomem: write) "target-cpu"="diamondrapids" "frame-pointer"="non-leaf-no-reserve" }
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(sourceLanguageName: DW_LNAME_C, file: !1)
!1 = !DIFile(filename: "a).c", directory: "/")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", unit: !0, keyInstructions: true)
!4 = !DILocalVariable(name: "slot", scope: !3)
!5 = !DILocation(line: 1, column: 2, scope: !3, atomGroup: 1, atomRank: 1)
)";

} // namespace

TEST_CASE("IR of LLVM 22 loads, and the user is told what changed") {
  std::string ir = loadedIr(llvm22Ir);
  for (StringRef part : {"@llvm.lifetime.start.p0(i64 12, ptr %slot)", "icmp ult", "fpext float",
                         "call double @atan2(", "@llvm.sin.f64", "@llvm.cos.f64", "ptr %p, i32 8,",
                         "ptrtoint", "memory(write, argmem: none, inaccessiblemem: none)"})
    CHECK_MESSAGE(holds(ir, part), part.str());
  for (StringRef part : {"capture %p", "!dbg", "diamondrapids"})
    CHECK_MESSAGE(!holds(ir, part), part.str());

  PreparedProgram prepared = must(prepareProgram("a.ll", llvm22Ir));
  CHECK(prepared.differsFromInput);
  for (StringRef part : {"samesign", "captures", "llvm.atan2", "memory", "diamondrapids"})
    CHECK_MESSAGE(holds(join(prepared.notes, " "), part), part.str());
}

TEST_CASE("fast-math flags are dropped from structs, and only from those") {
  std::string ir = loadedIr(R"(
declare arm_aapcs_vfpcc { float, float } @g({ float, float })
declare float @h({ float, float })
define float @f(i1 %c, { float, float } %a, float %x) {
  %b = call fast arm_aapcs_vfpcc nofpclass(nan) { float, float } @g({ float, float } %a)
  %either = select nnan nsz i1 %c, { float, float } %a, { float, float } %b
  %y = call fast float @h({ float, float } %either)
  %z = select fast i1 %c, float %x, float %y
  ret float %z
})");
  for (StringRef part :
       {"%b = call arm_aapcs_vfpcc {", "%either = select i1", "%y = call fast", "%z = select fast"})
    CHECK_MESSAGE(holds(ir, part), part.str());
}

TEST_CASE("a pattern fills as many elements as it is told to, which may be none") {
  auto lastOfThree = [](StringRef count) {
    return loadedIr((R"(
declare void @llvm.experimental.memset.pattern.p0.i32.i64(ptr, i32, i64, i1)
define i32 @f() {
  %all = alloca [3 x i32]
  %last = getelementptr i32, ptr %all, i64 2
  store i32 7, ptr %last
  call void @llvm.experimental.memset.pattern.p0.i32.i64(ptr align 4 %all, i32 258, i64 )" +
                     count + R"(, i1 false)
  %value = load i32, ptr %last
  ret i32 %value
})")
                        .str(),
                    {"default<O2>"});
  };
  CHECK(holds(lastOfThree("0"), "ret i32 7"));
  CHECK(holds(lastOfThree("2"), "ret i32 7"));
  CHECK(holds(lastOfThree("3"), "ret i32 258"));
}

TEST_CASE("an assumption of a variable size is dropped, and one of a constant size is kept") {
  std::string ir = loadedIr(R"(
declare void @llvm.assume(i1)
define void @f(ptr %p, i64 %n) {
  call void @llvm.assume(i1 true) [ "dereferenceable"(ptr %p, i64 %n) ]
  call void @llvm.assume(i1 true) [ "dereferenceable"(ptr %p, i64 8) ]
  ret void
})");
  CHECK(!holds(ir, "\"(ptr %p, i64 %n)"));
  CHECK(holds(ir, "\"(ptr %p, i64 8)"));
}

TEST_CASE("a write to errno is not optimised away") {
  std::string ir = loadedIr(R"(
declare double @sets(double) nounwind willreturn memory(errnomem: write)
define i32 @f(ptr %errno) {
  store i32 0, ptr %errno
  call double @sets(double 1.0)
  %after = load i32, ptr %errno
  ret i32 %after
})",
                            {"gvn", "instcombine"});
  CHECK(holds(ir, "ret i32 %after"));
}

TEST_CASE("IR of LLVM 10 loads, with its typed pointers and bare attributes") {
  std::string ir = loadedIr(R"(
%struct.S = type { i32, [4 x i8] }
define void @copy(%struct.S* noalias sret %to, %struct.S* byval align 4 %from) {
  %a = bitcast %struct.S* %to to i8*
  %b = bitcast %struct.S* %from to i8*
  call void @llvm.memcpy.p0i8.p0i8.i64(i8* %a, i8* %b, i64 8, i1 false)
  ret void
}
declare void @llvm.memcpy.p0i8.p0i8.i64(i8*, i8*, i64, i1) argmemonly nounwind)");
  CHECK(holds(ir, "ptr noalias sret(%struct.S) %to, ptr byval(%struct.S)"));
}

TEST_CASE("IR in rustc's manner loads") {
  std::string ir = loadedIr(R"(
target triple = "x86_64-unknown-linux-gnu"
%"core::option::Option<captures(none)>" = type { i64, [1 x i64] }
define noundef range(i32 0, 2) i32 @"_ZN4main28_$u7b$$u7b$closure$u7d$$u7d$17h0E"(ptr noalias readonly captures(address, read_provenance) %self) unnamed_addr #0 personality ptr @rust_eh_personality {
start:
  %0 = getelementptr inbounds nuw %"core::option::Option<captures(none)>", ptr %self, i64 1
  %1 = load i8, ptr %0, !noundef !0
  %_2 = trunc nuw i8 %1 to i1
  %_0 = zext i1 %_2 to i32
  ret i32 %_0
}
declare i32 @rust_eh_personality(...)
attributes #0 = { nonlazybind uwtable "probe-stack"="inline-asm" "target-cpu"="x86-64" }
!0 = !{})",
                            {"default<O2>"});
  CHECK(holds(ir, "zext"));
}

TEST_CASE("passes run for a triple without a back end, or with none, and sizes say why not") {
  StringRef body = sumIr.substr(sumIr.find("define"));
  for (StringRef triple : {"target triple = \"s390x-linux-gnu\"\n", ""}) {
    Program program = openIr((triple + body).str());
    CHECK(numberOf(must(observe(program, "IrInstructionCount", {"mem2reg"}))) == 10);
    CHECK(holds(errorOf(observe(program, "CodeSizeBytes")),
                triple.empty() ? "names no target" : "no back end for s390x"));
  }
}

TEST_CASE("what cannot be weakened is refused by name") {
  CHECK(refusalOf("declare i32 @llvm.clmul.i32(i32, i32)\ndefine i32 @f(i32 %x) {\n"
                  "%y = call i32 @llvm.clmul.i32(i32 %x, i32 %x)\nret i32 %y }") ==
        Contains("llvm.clmul.i32, an intrinsic that LLVM 19 does not have"));
  CHECK(refusalOf("/* one\ntwo */\ndefine void @f(ptr captures(none) %p) {\n"
                  "  atomicrmw usub_sat ptr %p, i32 1 seq_cst\n  ret void\n}") ==
        Contains("a.ll:4:"));
}

TEST_CASE("IR that parses but is invalid is refused with its line") {
  CHECK(
      refusalOf("define i32 @f() {\n  %a = add i32 %b, 1\n  %b = add i32 2, 1\n  ret i32 %a\n}") ==
      Contains("a.ll:3:3: "));
}

TEST_CASE("deep nesting is refused, and nesting at the limit is not") {
  auto nested = [](size_t depth) {
    std::string type;
    for (size_t level = 0; level < depth; ++level)
      type += "[1 x ";
    return "@g = external global " + type + "i8" + std::string(depth, ']');
  };
  CHECK(refusalOf(nested(limits::irNesting)) == "");
  CHECK(refusalOf(nested(100'000)) == Contains("limit of 256 levels"));
}

TEST_CASE("files are linked into one module, or the clash is named") {
  IrFile caller{"a.ll", "declare i32 @g()\ndefine i32 @f() { %r = call i32 @g()\nret i32 %r }"};
  IrFile callee{"b.ll", "define i32 @g() { ret i32 7 }"};
  CHECK(must(prepareProgram({caller, callee}, {})).instructions == 3);
  CHECK(holds(errorOf(prepareProgram({callee, caller, callee}, {})), "multiply defined"));
  IrFile wasm{"c.ll", "target triple = \"wasm32-wasi\""};
  CHECK(holds(errorOf(prepareProgram({IrFile{"sum.ll", sumIr}, wasm}, {})), "one target"));
}

TEST_CASE("fuzzed: the rewriter keeps every line, and leaves strings and names alone") {
  static constexpr StringLiteral pieces[] = {
      "captures", "(",    ")",  "none", "memory", "errnomem: ", "write",       ",",
      "samesign", " ",    "\n", "\r\n", ";",      "/*",         "*/",          "fpext",
      "nnan",     "call", "{",  "}",    "sret",   "i8*",        "!DILocation", "#dbg_value",
      "\"",       "\xFF", "%",  "@",    "=",      "nofpclass",  "<",           "]"};
  const char *asked = std::getenv("PHASEWALK_FUZZ_RUNS");
  Random random(1);
  for (long run = asked ? std::strtol(asked, nullptr, 10) : 2000; run > 0; --run) {
    std::string text;
    for (uint64_t count = random.below(24); count > 0; --count)
      text += pieces[random.below(std::size(pieces))];
    CAPTURE(text);
    REQUIRE(count(rewrittenIr(text), '\n') == count(text, '\n'));
    std::erase(text, '"');
    std::string quoted = llvm::formatv(R"(@"{0}" = constant c"{0}")", text);
    REQUIRE(rewrittenIr(quoted) == quoted);
  }
}

TEST_CASE("fuzzed: damaged IR loads or is refused with the file's name") {
  const char *asked = std::getenv("PHASEWALK_FUZZ_RUNS");
  Random random(2);
  for (long run = asked ? std::strtol(asked, nullptr, 10) : 300; run > 0; --run) {
    std::string text = llvm22Ir.str();
    std::string moved = text.substr(random.below(text.size()), random.below(24));
    text.replace(random.below(text.size()), random.below(24), moved);
    CAPTURE(text);
    std::string refusal = errorOf(prepareProgram("a.ll", text));
    REQUIRE((refusal.empty() || StringRef(refusal).starts_with("a.ll")));
  }
}
