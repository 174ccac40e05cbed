// Autophase and InstCount, against counts made by hand.
#include "core/observations/autophase.h"
#include "core/observations/inst_count.h"
#include "tests/core/support.h"

#include "llvm/IR/Instruction.h"

#include <map>

using namespace llvm;
using namespace phasewalk;

namespace {

using Counts = std::map<std::string, double>;

Counts countsOf(StringRef ir, StringRef observation) {
  Program program = openIr(ir);
  Datum value = must(observe(program, observation));
  Counts counts;
  for (const auto &[key, count] : *value.as<Dictionary>())
    counts[key] = numberOf(count);
  return counts;
}

void checkAutophase(StringRef ir, const Counts &expected) {
  Counts counts = countsOf(ir, "AutophaseDict");
  for (const auto &entry : expected) {
    CAPTURE(entry.first);
    CHECK(counts.at(entry.first) == entry.second);
  }
}

// block   preds  succs  phis  inputs  instructions  critical edges out
// entry     0      4     0      0          1        to twice (2), to join
// one       1      2     0      0          1        to join, to loop
// twice     2      1     1      2          2
// loop      2      2     1      2          2        to loop, to join
// join      5      1     4     20          5
// jump      1      1     0      0          1
// exit      1      0     0      0          1
// dead      0      1     0      0          1
constexpr StringLiteral shapesIr = R"(
define void @f(i8 %x, i1 %c) {
entry:
  switch i8 %x, label %join [ i8 2, label %one
                              i8 3, label %twice
                              i8 4, label %twice ]
one:
  br i1 %c, label %join, label %loop
twice:
  %t = phi i8 [ %x, %entry ], [ %x, %entry ]
  br label %join
loop:
  %l = phi i8 [ %x, %one ], [ %l, %loop ]
  br i1 %c, label %loop, label %join
join:
  %p = phi i8 [ %x, %entry ], [ %x, %one ], [ %t, %twice ], [ %l, %loop ], [ %x, %dead ]
  %q = phi i8 [ %x, %entry ], [ %x, %one ], [ %t, %twice ], [ %l, %loop ], [ %x, %dead ]
  %r = phi i8 [ %x, %entry ], [ %x, %one ], [ %t, %twice ], [ %l, %loop ], [ %x, %dead ]
  %s = phi i8 [ %x, %entry ], [ %x, %one ], [ %t, %twice ], [ %l, %loop ], [ %x, %dead ]
  br label %jump
jump:
  br label %exit
exit:
  ret void
dead:
  br label %join
}
)";

// On the right: the integer constants among the operands, by width.
constexpr StringLiteral operandsIr = R"(
@g = global [4 x i32] zeroinitializer
declare i8 @byte()
declare void @nothing(ptr, <2 x i32>)
declare i32 @llvm.ctlz.i32(i32, i1)
declare i32 @personality(...)
define i64 @f(i32 %a, ptr %p, double %d, { i8 } %s) personality ptr @personality {
  %slot = alloca i32                                        ; 32: 1
  %at = getelementptr [4 x i32], ptr @g, i64 0, i64 2       ; 64: 0, 2
  store i32 0, ptr getelementptr (i8, ptr @g, i64 4)        ; 32: 0
  %load = load i32, ptr %at
  %both = add i32 1, 5                                      ; 32: 1, 5
  %none = add i32 %a, %a
  %undefined = mul i32 %a, undef
  %real = fadd double %d, 1.0
  %less = icmp slt i32 %a, 0                                ; 32: 0
  %pick = select i1 true, i8 -1, i8 1                       ; 1: 1; 8: -1, 1
  %negated = fneg double %d
  %member = extractvalue { i8 } %s, 0
  %next = va_arg ptr %p, i32
  %frozen = freeze i32 %a
  %wide = zext i32 %a to i64
  %direct = call i8 @byte()
  %zeros = call i32 @llvm.ctlz.i32(i32 %a, i1 false)        ; 1: 0
  %indirect = call i32 %p()
  call void @nothing(ptr null, <2 x i32> <i32 0, i32 1>)
  %invoked = invoke i8 @byte() to label %done unwind label %pad
done:
  ret i64 7                                                 ; 64: 7
pad:
  %caught = landingpad i8 cleanup
  unreachable
}
)";

std::string blockOf(unsigned instructions) {
  std::string ir = "define void @f(ptr %p) {\n";
  for (unsigned i = 1; i < instructions; ++i)
    ir += "store ptr %p, ptr %p\n";
  return ir + "ret void }";
}

} // namespace

TEST_CASE("Autophase counts blocks by their edges and phis") {
  checkAutophase(shapesIr, {{"BBNumArgsHi", 1},   {"BBNumArgsLo", 2},    {"onePred", 3},
                            {"onePredOneSuc", 1}, {"onePredTwoSuc", 1},  {"oneSuccessor", 4},
                            {"twoPred", 2},       {"twoPredOneSuc", 1},  {"twoEach", 1},
                            {"twoSuccessor", 2},  {"morePreds", 1},      {"BB03Phi", 2},
                            {"BBHiPhi", 1},       {"BBNoPhi", 5},        {"BeginPhi", 3},
                            {"BranchCount", 6},   {"NumBrInst", 6},      {"CriticalCount", 7},
                            {"NumEdges", 12},     {"UncondBranches", 4}, {"NumPHIInst", 6},
                            {"ArgsPhi", 24},      {"NumRetInst", 1},     {"TotalBlocks", 8},
                            {"TotalInsts", 14},   {"BlockLow", 8},       {"BlockMid", 0}});
}

TEST_CASE("Autophase's thresholds fall where the paper's do") {
  for (auto [size, low, middle] : {std::tuple{14, 1, 0}, {15, 0, 1}, {500, 0, 1}, {501, 0, 0}})
    checkAutophase(blockOf(size), {{"BlockLow", low}, {"BlockMid", middle}});

  // Phis of one input each.
  for (auto [phis, few, lowInputs] : {std::tuple{3, 1, 1}, {4, 0, 1}, {5, 0, 1}, {6, 0, 0}}) {
    std::string ir = "define void @f() {\na: br label %b\nb:\n";
    for (int i = 0; i < phis; ++i)
      ir += "phi i8 [ 2, %a ]\n";
    checkAutophase(ir + "ret void }", {{"BB03Phi", few},
                                       {"BBHiPhi", 1 - few},
                                       {"BBNumArgsLo", lowInputs},
                                       {"BBNumArgsHi", 1 - lowInputs}});
  }
}

TEST_CASE("Autophase counts direct constant operands, calls and unary instructions") {
  checkAutophase(operandsIr, {{"const32Bit", 5},
                              {"const64Bit", 3},
                              {"numConstZeroes", 4},
                              {"numConstOnes", 4},
                              {"binaryConstArg", 3},
                              {"returnInt", 2},
                              {"NumCallInst", 4},
                              {"TotalMemInst", 9},
                              {"TotalFuncs", 5},
                              {"testUnary", 6}});
}

TEST_CASE("Autophase counts each opcode at its own index") {
  struct Row {
    size_t index;
    std::string name, instruction;
  };
  const Row rows[] = {{25, "NumAShrInst", "ashr i32 %a, %a"},
                      {26, "NumAddInst", "add i32 %a, %a"},
                      {27, "NumAllocaInst", "alloca i8"},
                      {28, "NumAndInst", "and i32 %a, %a"},
                      {31, "NumBitCastInst", "bitcast i32 %a to float"},
                      {33, "NumCallInst", "call void %p()"},
                      {34, "NumGetElementPtrInst", "getelementptr i8, ptr %p, i32 %a"},
                      {35, "NumICmpInst", "icmp eq i32 %a, %a"},
                      {36, "NumLShrInst", "lshr i32 %a, %a"},
                      {37, "NumLoadInst", "load i8, ptr %p"},
                      {38, "NumMulInst", "mul i32 %a, %a"},
                      {39, "NumOrInst", "or i32 %a, %a"},
                      {42, "NumSExtInst", "sext i32 %a to i64"},
                      {43, "NumSelectInst", "select i1 true, i32 %a, i32 %a"},
                      {44, "NumShlInst", "shl i32 %a, %a"},
                      {45, "NumStoreInst", "store i32 %a, ptr %p"},
                      {46, "NumSubInst", "sub i32 %a, %a"},
                      {47, "NumTruncInst", "trunc i32 %a to i8"},
                      {48, "NumXorInst", "xor i32 %a, %a"},
                      {49, "NumZExtInst", "zext i32 %a to i64"}};
  // Each occurs as many times as its index, so no two can be mistaken.
  std::string ir = "define void @f(i32 %a, ptr %p) {\n";
  for (const Row &row : rows)
    for (size_t i = 0; i < row.index; ++i)
      ir += row.instruction + "\n";
  Program program = openIr(ir + "ret void }");
  std::vector<double> counts = elementsOf(must(observe(program, "Autophase")));
  for (const Row &row : rows) {
    CHECK(autophaseFeatures()[row.index].name.str() == row.name);
    CHECK(counts[row.index] == row.index);
  }
}

TEST_CASE("Autophase's features are in the paper's order") {
  std::string names;
  for (const Feature &feature : autophaseFeatures())
    names += feature.name.str() + " ";
  CHECK(
      names ==
      "BBNumArgsHi BBNumArgsLo onePred onePredOneSuc onePredTwoSuc oneSuccessor twoPred "
      "twoPredOneSuc twoEach twoSuccessor morePreds BB03Phi BBHiPhi BBNoPhi BeginPhi BranchCount "
      "returnInt CriticalCount NumEdges const32Bit const64Bit numConstZeroes numConstOnes "
      "UncondBranches binaryConstArg NumAShrInst NumAddInst NumAllocaInst NumAndInst BlockMid "
      "BlockLow NumBitCastInst NumBrInst NumCallInst NumGetElementPtrInst NumICmpInst NumLShrInst "
      "NumLoadInst NumMulInst NumOrInst NumPHIInst NumRetInst NumSExtInst NumSelectInst "
      "NumShlInst NumStoreInst NumSubInst NumTruncInst NumXorInst NumZExtInst TotalBlocks "
      "TotalInsts TotalMemInst TotalFuncs ArgsPhi testUnary ");
}

TEST_CASE("InstCount names each opcode as LLVM does") {
  CHECK(instCountFeatures().size() == 70);
#define HANDLE_INST(number, opcode, type) CHECK(instCountFeatures()[(number) + 2].name == #opcode);
#include "llvm/IR/Instruction.def"
}

TEST_CASE("InstCount counts opcodes, and nothing else") {
  Counts counts = countsOf(operandsIr, "InstCountDict");
  CHECK(counts.size() == 70);
  std::erase_if(counts, [](const auto &entry) { return entry.second == 0; });
  CHECK(counts == Counts{{"TotalInstsCount", 23}, {"TotalBlocksCount", 3},   {"TotalFuncsCount", 5},
                         {"AllocaCount", 1},      {"GetElementPtrCount", 1}, {"StoreCount", 1},
                         {"LoadCount", 1},        {"AddCount", 2},           {"MulCount", 1},
                         {"FAddCount", 1},        {"ICmpCount", 1},          {"SelectCount", 1},
                         {"FNegCount", 1},        {"ExtractValueCount", 1},  {"VAArgCount", 1},
                         {"FreezeCount", 1},      {"ZExtCount", 1},          {"CallCount", 4},
                         {"InvokeCount", 1},      {"RetCount", 1},           {"LandingPadCount", 1},
                         {"UnreachableCount", 1}});
}

TEST_CASE("InstCountNorm divides by the instructions, or by 1 if there are none") {
  Counts densities = countsOf(shapesIr, "InstCountNormDict");
  CHECK(densities.size() == 69);
  CHECK(densities.at("TotalBlocksDensity") == 8.0F / 14);
  CHECK(densities.at("PHIDensity") == 6.0F / 14);

  Program declarations = openIr("declare void @a()\ndeclare void @b()");
  std::vector<double> expected(69);
  expected[1] = 2;
  CHECK(elementsOf(must(observe(declarations, "InstCountNorm"))) == expected);
}
