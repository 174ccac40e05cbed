#include "core/codegen/emit.h"
#include "core/codegen/object_size.h"
#include "tests/core/support.h"

using namespace llvm;
using namespace phasewalk;
using doctest::Contains;

namespace {

const std::string x86 = "target triple = \"x86_64-unknown-linux-gnu\"\n";
const std::string wasm32 = "target triple = \"wasm32-unknown-wasip1\"\n";
const std::string newerWasm32 =
    wasm32 + "target datalayout = "
             "\"e-m:e-p:32:32-p10:8:8-p20:8:8-i64:64-i128:128-n32:64-S128-ni:1:10:20\"\n";
const std::string seven = "define i32 @seven() nounwind { ret i32 7 }\n";

Expected<std::string> emit(const std::string &ir, const EmitOptions &options = {}) {
  Program program = openIr(ir);
  return emitCode(*must(program.states().moduleOf(program.states().start())), options);
}

std::string assemblyOf(const std::string &ir) { return must(emit(ir, {CodeForm::Assembly})); }

} // namespace

TEST_CASE(
    "x86-64 sizes count code, unwind tables and data, and text only the data that is read-only") {
  // mov eax, 7 is 5 bytes and ret is 1.
  std::string data = "@table = constant [10 x i8] c\"0123456789\"\n@changing = global i32 1\n";
  ObjectSizes sizes = must(measureObject(must(emit(x86 + seven + data))));
  CHECK(sizes.code == 6);
  CHECK(sizes.data == 10 + 4);
  CHECK(sizes.text == 16);

  // A common entry of 24 bytes, and the function's own, padded to 24.
  Program unwinding = openIr(x86 + "define i32 @seven() uwtable { ret i32 7 }\n" + data);
  CHECK(numberOf(must(observe(unwinding, "CodeSizeBytes"))) == 16 + 48 + 4);
  CHECK(numberOf(must(observe(unwinding, "ObjectTextSizeBytes"))) == 16 + 48);
}

TEST_CASE("wasm32 sizes count the code section, and only CodeSize the data") {
  // Code: count, size, no locals, i32.const 7, end.
  std::string object = must(emit(wasm32 + seven + "@changing = global i32 1\n"));
  ObjectSizes sizes = must(measureObject(object));
  CHECK(sizes.text == 6);
  CHECK(sizes.shipped() == 6 + 4);
  CHECK(must(measureSymbols(object)).lookup("seven") == 5);
  CHECK(errorOf(measureObject("not an object")) != "");
}

TEST_CASE("code comes as assembly and as Machine IR") {
  CHECK(assemblyOf(x86 + seven).c_str() == Contains("\tmovl\t$7, %eax\n\tretq\n"));
  CHECK(assemblyOf(wasm32 + seven).c_str() == Contains("\ti32.const\t7\n"));
  CHECK(must(emit(x86 + seven, {CodeForm::MachineIr})).c_str() == Contains("$eax = MOV32ri 7"));
  CHECK(must(emit(wasm32 + seven, {CodeForm::MachineIr})).c_str() == Contains("CONST_I32 7"));
}

TEST_CASE("code is position independent when the module's flags say so") {
  std::string ir = x86 + "@g = dso_local global i32 0\ndefine ptr @f() { ret ptr @g }\n";
  CHECK(assemblyOf(ir).c_str() == Contains("movl\t$g, %eax"));
  std::string flags = "!llvm.module.flags = !{!0}\n!0 = !{i32 8, !\"PIC Level\", i32 2}\n";
  CHECK(assemblyOf(ir + flags).c_str() == Contains("(%rip), %rax"));
}

TEST_CASE("a program that has no machine code says why") {
  CHECK(errorOf(emit(seven)).c_str() == Contains("names no target"));
  CHECK(errorOf(emit("target triple = \"mips-linux-gnu\"\n" + seven)).c_str() ==
        Contains("no back end for mips-linux-gnu"));
  CHECK(errorOf(emit(x86 + "define void @f() { call void asm \"nonsense\", \"\"()\nret void }"))
            .c_str() == Contains("invalid instruction mnemonic 'nonsense'"));
}

TEST_CASE("wasm32 code is refused only where the alignment of i128 matters") {
  std::string field = "%s = type { i8, i128 }\ndefine ptr @f(ptr %p) {\n"
                      "%q = getelementptr %s, ptr %p, i32 0, i32 1\nret ptr %q }";
  CHECK(errorOf(emit(newerWasm32 + field)).c_str() == Contains("{ i8, i128 }"));
  CHECK(errorOf(emit(wasm32 + field)) == "");
  CHECK(errorOf(emit(newerWasm32 + "@g = global [2 x { i128, i8 }] zeroinitializer")) != "");
  CHECK(
      errorOf(emit(newerWasm32 + "declare void @v(...)\n"
                                 "define void @f() { call void(...) @v(i32 1, i128 2)\nret void }"))
          .c_str() == Contains("variadic"));

  CHECK(errorOf(emit(newerWasm32 + R"(
@pairs = global [2 x { i128, i128 }] zeroinitializer, align 16
define i1 @f(i128 %a) {
  %sum = call { i128, i1 } @llvm.uadd.with.overflow.i128(i128 %a, i128 %a)
  %overflows = extractvalue { i128, i1 } %sum, 1
  ret i1 %overflows
})")) == "");
}

TEST_CASE("a generator that is kept gives the same code as a new one") {
  std::string extend = "define i32 @f(i8 %a) #0 { %b = sext i8 %a to i32\nret i32 %b }\n";
  std::string retained = "@g = global i32 1, section \"mine\"\n@llvm.used = appending global "
                         "[1 x ptr] [ptr @g], section \"llvm.metadata\"\n";
  CodeGenerator generator;
  for (const std::string &ir :
       {wasm32 + extend + R"(attributes #0 = { "target-features"="+simd128" })", wasm32 + seven,
        x86 + retained, x86 + retained, x86 + seven})
    for (CodeForm form : {CodeForm::Assembly, CodeForm::Object}) {
      Program program = openIr(ir);
      LiveModule copy = must(program.states().copyOf(program.states().start()));
      CHECK(must(generator.consume(*copy, {form})) == must(emit(ir, {form})));
    }
}

TEST_CASE("one back end's choice of jump tables does not leak into the other's") {
  // WebAssembly makes a table of two cases or more, and X86 of four or more.
  std::string threeCases = R"(
define i32 @f(i32 %x) {
  switch i32 %x, label %d [ i32 0, label %a  i32 1, label %b  i32 2, label %c ]
a: ret i32 5
b: ret i32 9
c: ret i32 2
d: ret i32 0
})";
  Program kept = openIr(wasm32 + threeCases + "declare void @unused()");
  for (const Sequence &steps : {Sequence{}, Sequence{"globaldce"}}) {
    CHECK(textOf(must(observe(kept, "asm", steps))).c_str() == Contains("br_table"));
    CHECK(assemblyOf(x86 + threeCases).find(".LJTI") == std::string::npos);
  }
}
