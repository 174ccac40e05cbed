#include "tests/core/support.h"

#include <set>

using namespace phasewalk;
using llvm::StringRef;

namespace {

Digest digestOf(StringRef ir) { return openIr(ir).states().start(); }

std::string replaced(StringRef text, StringRef from, StringRef to) {
  auto [before, after] = text.split(from);
  CHECK(before.size() < text.size());
  return (before + to + after).str();
}

constexpr llvm::StringLiteral everything = R"(
%pair = type { i32, float }
$group = comdat any
@table = internal constant [2 x i32] [i32 1, i32 2], align 4
@cursor = global ptr getelementptr inbounds (i8, ptr @table, i32 4), section "one", comdat($group)
@other = alias i32, ptr @table
declare i32 @callee(i32) nounwind
define i32 @f(i32 %x, ptr %p, <2 x i32> %v) {
entry:
  %slot = alloca %pair, align 8
  %sum = add nsw i32 %x, 7
  %real = fadd fast float 1.0, 2.0
  %loaded = load volatile i32, ptr %p, align 2, !range !0
  store atomic i32 %sum, ptr %p release, align 16
  %field = getelementptr i16, ptr %p, i32 1
  %less = icmp slt i32 %sum, %loaded
  %mixed = shufflevector <2 x i32> %v, <2 x i32> %v, <2 x i32> <i32 0, i32 3>
  %part = extractvalue { i8, i8 } undef, 0
  %old = atomicrmw xchg ptr %p, i32 1 monotonic
  %both = cmpxchg weak ptr %p, i32 0, i32 1 seq_cst seq_cst
  fence acquire
  call void asm sideeffect "nop", ""()
  %got = tail call fastcc noundef i32 @callee(i32 %x) [ "deopt"(i32 5) ]
  br i1 %less, label %left, label %right, !llvm.loop !1
left:
  br label %right, !llvm.loop !2
right:
  %joined = phi i32 [ 1, %entry ], [ 2, %left ]
  ret i32 %joined
}
!0 = !{i32 0, i32 9}
!1 = distinct !{!1}
!2 = distinct !{!2}
)";

} // namespace

TEST_CASE("any change that prints changes the fingerprint") {
  constexpr std::pair<const char *, const char *> edits[] = {
      {"{ i32, float }", "<{ i32, float }>"},
      {"comdat any", "comdat largest"},
      {"internal constant", "private constant"},
      {"internal constant", "internal global"},
      {"i32 2], align 4", "i32 3], align 4"},
      {"i32 2], align 4", "i32 2], align 8"},
      {"inbounds (i8", "(i8"},
      {"@table, i32 4", "@table, i32 2"},
      {"\"one\"", "\"two\""},
      {"@other", "@another"},
      {"i32, ptr @table\n", "i32, ptr @cursor\n"},
      {"nounwind", "cold"},
      {"i32 %x, ptr", "i32 signext %x, ptr"},
      {"%pair, align 8", "%pair, align 4"},
      {"add nsw", "add nuw"},
      {"add nsw", "sub nsw"},
      {"%x, 7", "%x, 8"},
      {"i32 %x, 7", "i32 7, %x"},
      {"fadd fast", "fadd nnan"},
      {"1.0, 2.0", "1.0, -2.0"},
      {"load volatile", "load"},
      {"align 2,", "align 1,"},
      {"release", "seq_cst"},
      {"getelementptr i16", "getelementptr i8"},
      {"slt", "ult"},
      {"i32 0, i32 3>", "i32 0, i32 2>"},
      {"undef, 0", "undef, 1"},
      {"undef, 0", "poison, 0"},
      {"xchg ptr", "add ptr"},
      {"cmpxchg weak", "cmpxchg"},
      {"seq_cst seq_cst", "seq_cst acquire"},
      {"fence acquire", "fence release"},
      {"\"nop\"", "\"hlt\""},
      {"tail call", "call"},
      {"fastcc", "coldcc"},
      {"noundef", "signext"},
      {"\"deopt\"", "\"mine\""},
      {"label %left, label %right", "label %right, label %left"},
      {"[ 1, %entry ], [ 2, %left ]", "[ 1, %left ], [ 2, %entry ]"},
      {"i32 0, i32 9", "i32 0, i32 8"},
      {"!llvm.loop !2", "!llvm.loop !1"},
      {"distinct !{!2}", "distinct !{!2, !0}"},
  };
  std::set<Hash> seen = {digestOf(everything).fingerprint};
  for (auto [from, to] : edits) {
    std::string edit = std::string(from) + " -> " + to;
    CAPTURE(edit);
    CHECK(seen.insert(digestOf(replaced(everything, from, to)).fingerprint).second);
  }
}

TEST_CASE("sharing a distinct node between functions is part of the fingerprint") {
  StringRef apart = "define void @f() { ret void, !a !0 }\ndefine void @g() { ret void, !a !1 "
                    "}\n!0 = distinct !{}\n!1 = distinct !{}";
  CHECK(digestOf(apart).fingerprint != digestOf(replaced(apart, "!a !1", "!a !0")).fingerprint);
}

TEST_CASE("local names are not part of a state") {
  CHECK(digestOf(everything).key == digestOf(replaced(everything, "%slot", "%renamed")).key);
}

TEST_CASE("the order of uses is part of the key alone") {
  StringRef ir = "@g = global i32 0\ndefine i32 @f(i32 %x) {\n store i32 %x, ptr @g\n store i32 1, "
                 "ptr @g\n ret i32 %x\n}";
  for (const std::string &reordered : {replaced(ir, "\n}", "\n uselistorder i32 %x, { 1, 0 }\n}"),
                                       (ir + "\nuselistorder ptr @g, { 1, 0 }").str()}) {
    CHECK(digestOf(ir).fingerprint == digestOf(reordered).fingerprint);
    CHECK(digestOf(ir).key != digestOf(reordered).key);
  }
}

TEST_CASE("a fingerprint is the same in every build and release") {
  CHECK(digestOf(everything).fingerprint.hex() == "7f553d15f8cebc5a4e7682b3f6dc1ce0");
  CHECK(Hash{}.hex() == std::string(32, '0'));
}
