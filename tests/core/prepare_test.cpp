#include "core/ir/newer_ir.h"
#include "tests/core/support.h"

using namespace phasewalk;
using llvm::StringRef;

namespace {

std::string preparedIr(StringRef ir, const ProgramOptions &options = {}) {
  Program program = openIr(ir, options);
  return textOf(must(observe(program, "Ir")));
}

std::string rewritten(StringRef text) {
  std::set<std::string> changed;
  return rewriteNewerIr(text, changed);
}

} // namespace

TEST_CASE("loading keeps the module's flags, and drops its name and other named metadata") {
  std::string ir = preparedIr(R"(source_filename = "secret.c"
    !llvm.module.flags = !{!0}
    !llvm.ident = !{!1}
    !0 = !{i32 8, !"PIC Level", i32 2}
    !1 = !{!"clang"})");
  CHECK(ir == "; ModuleID = '-'\nsource_filename = \"-\"\n\n!llvm.module.flags = !{!0}\n\n!0 = "
              "!{i32 8, !\"PIC Level\", i32 2}\n");
}

TEST_CASE("loading removes optnone and says so, but keeps a noinline that stands alone") {
  StringRef ir =
      "define void @f() noinline optnone { ret void }\ndefine void @g() noinline { ret void }";
  PreparedProgram prepared = must(prepareProgram("a.ll", ir));
  CHECK(prepared.notes ==
        std::vector<std::string>{
            "Removed optnone and noinline from 1 function, or no pass would have done anything."});
  CHECK(prepared.differsFromInput);
  CHECK(StringRef(preparedIr(ir)).contains("define void @f() {"));
  CHECK(StringRef(preparedIr(ir)).contains("attributes #0 = { noinline }"));
  CHECK_FALSE(must(prepareProgram("a.ll", sumIr)).differsFromInput);
}

TEST_CASE("bitcode, and text with a BOM and CRLF, load as the same program") {
  std::string windows = "\xEF\xBB\xBF";
  for (char c : sumIr)
    windows += c == '\n' ? "\r\n" : std::string(1, c);
  std::string bitcode = must(prepareProgram("a.ll", sumIr)).bitcode;
  CHECK(must(prepareProgram("b.LL", windows)).bitcode == bitcode);
  CHECK(preparedIr(bitcode) == preparedIr(sumIr));
}

TEST_CASE("the options mark functions and hide symbols") {
  StringRef ir = "define void @f() { ret void }\ndefine void @g() { ret void }";
  CHECK(
      StringRef(preparedIr(ir, {.minsize = true})).contains("attributes #0 = { minsize optsize }"));
  std::string exported = preparedIr(ir, {.exports = {"g"}});
  CHECK(StringRef(exported).contains("define internal void @f()"));
  CHECK(StringRef(exported).contains("define void @g()"));
  CHECK(StringRef(errorOf(prepareProgram("a.ll", ir, {.exports = {"nothing"}})))
            .starts_with("Unknown symbol to export 'nothing'."));
}

TEST_CASE("bad input is refused with its place") {
  CHECK(errorOf(prepareProgram("a.ll", "define i32 @f() {\n  ret i32 %x\n}")) ==
        "a.ll:2:11: use of undefined value '%x'\n  ret i32 %x");
  CHECK(StringRef(errorOf(prepareProgram("a.ll",
                                         "define i32 @f() {\n %a = add i32 %a, 1\n ret i32 %a\n}")))
            .starts_with("a.ll:2:2: invalid IR: Only PHI nodes may reference their own value!"));
  CHECK(errorOf(prepareProgram("a.o", StringRef("\177ELF\0\0", 6))) ==
        "a.o is neither LLVM bitcode nor UTF-8 text.");
  std::string cutOff = must(prepareProgram("a.ll", sumIr)).bitcode.substr(0, 200);
  CHECK(StringRef(errorOf(prepareProgram("a.bc", cutOff)))
            .starts_with("a.bc: cannot read this bitcode"));
}

TEST_CASE("newer spellings are rewritten to weaker claims") {
  CHECK(rewritten("ptr captures(none) %p") == "ptr nocapture %p");
  CHECK(rewritten("ptr captures(address, ret: provenance) %p") == "ptr  %p");
  CHECK(rewritten("ptr dead_on_return %p, icmp samesign ult") == "ptr  %p, icmp  ult");
  CHECK(rewritten("memory(errnomem: write)") ==
        "memory(write, argmem: none, inaccessiblemem: none)");
  CHECK(rewritten("memory(read, argmem: none, errnomem: write)") ==
        "memory(readwrite, argmem: none, inaccessiblemem: read)");
  CHECK(rewritten("memory(argmem: read)") == "memory(argmem: read)");
}

TEST_CASE("names, labels, strings and comments are never rewritten") {
  StringRef text = "call @captures(none) %samesign !dead_on_return $samesign "
                   "c\"captures(none)\"\nsamesign: ; captures(none)";
  CHECK(rewritten(text) == text.str());
}

TEST_CASE("features that LLVM 19 lacks are dropped, and the user is told") {
  StringRef ir = R"(target triple = "wasm32-unknown-wasip1"
    define void @f(ptr captures(none) %p) "target-features"="+bulk-memory,+bulk-memory-opt,+sign-ext" { ret void })";
  CHECK(StringRef(preparedIr(ir)).contains(R"("target-features"="+bulk-memory,+sign-ext")"));
  CHECK(must(prepareProgram("a.ll", ir)).notes.at(0) ==
        "Rewrote IR that is newer than LLVM 19: +bulk-memory-opt, captures.");
}
