// Inst2vec's preprocessing, rule by rule, and its file.
#include "core/observations/inst2vec.h"
#include "core/observations/inst2vec/inst2vec_statements.h"
#include "tests/core/support.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace phasewalk;
using namespace phasewalk::inst2vec;
using doctest::Contains;

namespace {

using Texts = std::vector<std::string>;

Texts preprocess(StringRef printed) {
  Statements statements(printed);
  Texts texts;
  for (const auto &statement : statements.all())
    texts.push_back(statements.text(statement.form));
  return texts;
}

std::string preprocessLine(StringRef line) { return join(preprocess(("  " + line).str()), "\n"); }

Texts statementsOf(Program &program, const Sequence &steps = {}) {
  Datum list = must(observe(program, "Inst2vecPreprocessedText", steps));
  auto texts = map_range(*list.as<List>(), textOf);
  return {texts.begin(), texts.end()};
}

Embedding filledWith(float value) {
  Embedding embedding;
  embedding.fill(value);
  return embedding;
}

std::string smallModel() {
  return Model::write({{"!UNK", filledWith(127)}, {"ret void", filledWith(-254)}});
}

} // namespace

TEST_CASE("Inst2vec replaces names and values with placeholders") {
  using Row = std::pair<StringRef, std::string>;
  for (const auto &[line, expected] : {
           Row{"%sum.1 = add nsw i32 %0, -7", "<%ID> = add nsw i32 <%ID>, <INT>"},
           Row{R"(store ptr @"a b", ptr %"c d", align 8)", "store ptr <@ID>, ptr <%ID>, align 8"},
           Row{"%1 = fadd double -1.500000e+00, 0x3FF1000000000001",
               "<%ID> = fadd double <FLOAT>, <FLOAT>"},
           Row{"%1 = alloca [4 x i8], i32 2", "<%ID> = alloca [4 x i8], i32 <INT>"},
           Row{"%1 = phi i8 [ 0, %2 ], [ %3, %4 ]",
               "<%ID> = phi i8 [ 0, <%ID> ], [ <%ID>, <%ID> ]"},
           Row{R"(@s = constant [3 x i8] c"!#\22", align 1)",
               "<@ID> = constant [3 x i8] <STRING>, align 1"},
           Row{"%1 = extractvalue { i8, i1 } %0, 1", "<%ID> = extractvalue { i8, i1 } <%ID>, 1"},
           Row{"%1 = insertelement <2 x i8> %0, i8 5, i64 1",
               "<%ID> = insertelement <2 x i8> <%ID>, <TYP> 5, <TYP> 1"},
           Row{"%1 = load i8, ptr %0, align 1, !tbaa !4", "<%ID> = load i8, ptr <%ID>, align 1"},
           Row{"call void @f(i8 1) #3", "call void <@ID>(i8 <INT>)"},
           Row{"call void @f(metadata !{i8 1, i8 2}, i8 1, metadata !3)",
               "call void <@ID>(i8 <INT>)"},
       })
    CHECK(preprocessLine(line) == expected);
  CHECK(preprocess("12:           ; preds = %3, %7") ==
        Texts{"<LABEL>: ; preds = <LABEL>, <LABEL>"});
}

TEST_CASE("Inst2vec drops the lines that are not statements") {
  CHECK(preprocess(R"(; ModuleID = '-'
source_filename = "-"
target datalayout = "e"
target triple = "x86_64"
module asm "nop"
%pair = type { i8, i8 }
$shared = comdat any
@other = alias i8, ptr @g
declare void @f()
  call void asm "nop", ""()
  call void @undeclared()
  ]
}
attributes #0 = { nounwind }
!0 = !{}
)")
            .empty());
}

TEST_CASE("Inst2vec writes struct types out, named or not, and takes a switch line by line") {
  Program program = openIr(R"(
%outer = type { %inner, ptr }
%inner = type <{ i8, [2 x i16] }>
define void @f(i8 %x) {
  %slot = alloca %outer, align 8
  switch i8 %x, label %done [ i8 3, label %done ]
done:
  ret void
})");
  Texts expected = {
      "define void <@ID>(i8 <%ID>) {",       "<%ID> = alloca { <{ i8, [2 x i16] }>, ptr }, align 8",
      "switch i8 <%ID>, label <%ID> [",      "i8 <INT>, label <%ID>",
      "<LABEL>: ; preds = <LABEL>, <LABEL>", "ret void"};
  CHECK(statementsOf(program) == expected);
  CHECK(statementsOf(program, {"strip"}) == expected);
}

TEST_CASE("Inst2vec gives an index to a statement whose text doubles with each struct") {
  std::string ir = "%t0 = type { i8 }\n";
  for (int depth = 1; depth <= 80; ++depth)
    ir += "%t" + std::to_string(depth) + " = type { [0 x %t" + std::to_string(depth - 1) +
          "], [0 x %t" + std::to_string(depth - 1) + "] }\n";
  Statements statements(ir += "@g = external global %t80\n");
  CHECK(statements.length(0) == UINT64_MAX);
  std::string file = smallModel();
  CHECK(encode(ir, must(Model::read(file))) == std::vector<uint32_t>{unknownIndex});
}

TEST_CASE("Inst2vec looks each statement up, and takes !UNK for the rest") {
  Program program = openIr("define void @f() { ret void }");
  Assets assets = {{assetName, smallModel()}};
  CHECK(elementsOf(must(observe(program, "Inst2vecEmbeddingIndices", {}, assets))) ==
        std::vector<double>{0, 1});

  Datum matrix = must(observe(program, "Inst2vec", {}, assets));
  std::vector<double> expected(200, 127);
  expected.resize(400, -254);
  CHECK(matrix.as<Tensor>()->shape == std::vector<size_t>{2, 200});
  CHECK(elementsOf(matrix) == expected);
}

TEST_CASE("an Inst2vec file that is cut short or of another version is refused") {
  std::string file = smallModel();
  for (size_t length = 0; length < file.size(); ++length)
    CHECK(errorOf(Model::read(StringRef(file).take_front(length))).c_str() == Contains("damaged"));
  file[8] = 2;
  CHECK(errorOf(Model::read(file)).c_str() == Contains("has version 2"));
}
