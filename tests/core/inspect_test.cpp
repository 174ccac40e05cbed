#include "core/inspect/control_flow.h"
#include "core/inspect/pass_trace.h"
#include "core/inspect/remarks.h"
#include "tests/core/support.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace phasewalk;

namespace {

ControlFlow flowOf(StringRef ir, const Sequence &before, const Sequence &after,
                   const std::optional<std::string> &function = {}) {
  Program program = openIr(ir);
  return compareControlFlow(*must(program.namedCopy(before)), *must(program.namedCopy(after)),
                            function);
}

ControlFlow flowBetween(StringRef before, StringRef after) {
  return compareControlFlow(*must(openIr(before).namedCopy({})), *must(openIr(after).namedCopy({})),
                            std::nullopt);
}

/// Each block's name, its mark, and how many of its lines are marked.
std::string marksOf(const std::vector<FlowBlock> &blocks) {
  SmallVector<std::string> marks;
  for (const FlowBlock &block : blocks)
    marks.push_back(block.name + "=~+-"[static_cast<size_t>(block.change)] +
                    utostr(count_if(block.lines, [](auto &line) { return line.changed; })));
  return join(marks, " ");
}

std::string edgesOf(const std::vector<FlowBlock> &blocks) {
  SmallVector<std::string> edges;
  for (const FlowBlock &block : blocks)
    for (const FlowEdge &edge : block.edges)
      edges.push_back(block.name + (edge.back ? "^" : ">") + blocks[edge.target].name + ":" +
                      edge.label);
  return join(edges, " ");
}

/// The code before and after a run that changed it.
std::pair<std::string, std::string> codeOf(const PassTrace &trace, const PassRun &run) {
  std::string before;
  std::string after;
  for (auto [head, start, end, tail] :
       llvm::ArrayRef(trace.revisions).take_front(run.revision.value_or(0) + 1)) {
    before = after;
    after.replace(head, after.size() - head - tail, trace.code, start, end - start);
  }
  return {before, after};
}

constexpr StringLiteral callsIr = R"(
declare i32 @unknown(i32)
define internal i32 @_Z5twicei(i32 %n) {
  %r = add i32 %n, %n
  ret i32 %r
}
define internal i32 @read(ptr %p) noinline {
  %r = load i32, ptr %p
  ret i32 %r
}
define i32 @main(i32 %n) {
entry:
  %slot = alloca i32
  %a = call i32 @_Z5twicei(i32 %n)
  store i32 %a, ptr %slot
  %b = call i32 @read(ptr %slot)
  %c = call i32 @read(ptr %slot)
  %d = call i32 @unknown(i32 %b)
  %e = add i32 %c, %d
  ret i32 %e
}
)";

} // namespace

TEST_CASE("a control-flow graph has the blocks and edges, and marks what a step changed") {
  ControlFlow flow = flowOf(sumIr, {"mem2reg"}, {"mem2reg", "instsimplify"});
  CHECK(edgesOf(flow.after) == "entry>test: test>body:true test>done:false body^test:");
  CHECK(marksOf(flow.before) == "entry=0 test=0 body=0 done~2");
  CHECK(marksOf(flow.after) == "entry=0 test=0 body=0 done~1");
  CHECK(flow.before[3].lines[0].text == "%same = add i32 %total.0, 0");
  // The entry only loses lines.
  CHECK(StringRef(marksOf(flowOf(sumIr, {}, {"mem2reg"}).after)).starts_with("entry~0 "));
}

TEST_CASE("renumbering changes no block, but another nameless operand or order does") {
  constexpr StringLiteral ir = R"(
define i32 @f(i32 %0, i1 %1) {
  %3 = mul i32 %0, 7
  %4 = add i32 %0, 1
  %5 = add i32 %0, 2
  br i1 %1, label %6, label %8
6:
  %7 = sub i32 %4, %5
  ret i32 %7
8:
  ret i32 %4
})";
  CHECK(marksOf(flowOf(ir, {}, {"dce"}).before) == "2~1 6=0 8=0");
  CHECK(marksOf(flowOf(ir, {}, {"dce"}).after) == "2~0 5=0 7=0");

  auto edited = [&](StringRef from, StringRef to) {
    return ir.str().replace(ir.find(from), from.size(), to);
  };
  CHECK(marksOf(flowBetween(ir, edited("%4, %5", "%5, %4")).after) == "2=0 6~1 8=0");
  CHECK(marksOf(flowBetween(ir, edited("%6, label %8", "%8, label %6")).after) == "2~1 6=0 8=0");
  CHECK(marksOf(flowBetween(ir, edited("%4 = add i32 %0, 1\n  %5 = add i32 %0, 2",
                                       "%4 = add i32 %0, 2\n  %5 = add i32 %0, 1"))
                    .after) == "2~1 6~1 8~1");
}

TEST_CASE("a switch is one line, with one edge for each target") {
  constexpr StringLiteral ir = R"(
define void @f(i8 %n) {
entry:
  switch i8 %n, label %other [i8 -1, label %low  i8 0, label %low  i8 5, label %other]
low:
  ret void
other:
  ret void
dead:
  unreachable
})";
  std::string without = ir.take_front(ir.find("dead:")).str() + "}";
  ControlFlow flow = flowBetween(ir, without);
  CHECK(edgesOf(flow.before) == "entry>other:default, 5 entry>low:-1, 0");
  CHECK(!StringRef(flow.before[0].lines[0].text).contains('\n'));
  CHECK(marksOf(flow.before) == "entry=0 low=0 other=0 dead-1");
  CHECK(marksOf(flowBetween(without, ir).after) == "entry=0 low=0 other=0 dead+1");
}

TEST_CASE("the function drawn is the one asked for, or else the first that changed") {
  ControlFlow flow = flowOf(callsIr, {}, {"inline"}, "absent");
  CHECK(flow.function == "main");
  CHECK(flow.functions[0].label == "twice(int)");
  CHECK(flow.functions[0].change == FlowChange::Removed);
  CHECK(flow.functions[1].change == FlowChange::Same);
  ControlFlow gone = flowOf(callsIr, {}, {"inline"}, "_Z5twicei");
  CHECK(marksOf(gone.before) == "0-2");
  CHECK(gone.after.empty());
  CHECK(!flowOf("declare void @f()", {}, {}).function);
}

TEST_CASE("remarks say what was done and what was declined, and count repeats") {
  Program program = openIr(callsIr);
  auto remarks = must(collectRemarks(*must(program.namedCopy({})), "inline"));
  auto named = [&](StringRef name) {
    auto found = find_if(remarks, [&](const Remark &remark) { return remark.name == name; });
    REQUIRE(found != remarks.end());
    return *found;
  };
  CHECK(named("Inlined").kind == Remark::Passed);
  CHECK(StringRef(named("Inlined").message).starts_with("'_Z5twicei' inlined into 'main'"));
  CHECK(named("NeverInline").kind == Remark::Missed);
  CHECK(named("NeverInline").count == 2);
  CHECK(named("NeverInline").function == "main");
  CHECK(named("NeverInline").block == "entry");
}

TEST_CASE("asking for remarks leaves the program's states as they were") {
  // This pass changes the code only when remarks are on.
  constexpr StringLiteral ir = R"(
@text = private constant [2 x i8] c"a\00", section "llvm.metadata"
@llvm.global.annotations = appending global [1 x {ptr, ptr, ptr, i32}]
  [{ptr, ptr, ptr, i32} {ptr @f, ptr @text, ptr @text, i32 1}], section "llvm.metadata"
define void @f() {
  ret void
})";
  Program program = openIr(ir);
  LiveModule copy = must(program.namedCopy({}));
  must(collectRemarks(*copy, "annotation2metadata"));
  CHECK(StringRef(printModule(*copy)).contains("!annotation"));
  CHECK(!StringRef(must(program.namedIr({"annotation2metadata"}))).contains("!annotation"));
}

TEST_CASE("a trace lists each pass with its unit, and keeps the code of those that changed it") {
  Program program = openIr(sumIr);
  PassTrace trace = must(tracePasses(
      *must(program.namedCopy({})),
      "module(function(mem2reg,mem2reg,require<domtree>,loop(no-op-loop)),cgscc(no-op-cgscc),"
      "globaldce)"));
  SmallVector<std::string> runs;
  for (const PassRun &run : trace.runs)
    runs.push_back(run.pass + "@" + run.functions + run.loop + (run.revision ? "*" : "") + ":" +
                   itostr(run.change) + "=" + itostr(run.instructions));
  CHECK(join(runs, " ") == "mem2reg@sum*:-9=10 mem2reg@sum:0=10 loop-simplify@sum:0=10 "
                           "lcssa@sum*:1=11 no-op-loop@sumtest:0=11 no-op-cgscc@sum:0=11 "
                           "globaldce@:0=11");
  auto [before, after] = codeOf(trace, trace.runs[0]);
  CHECK(StringRef(before).contains("%total = alloca i32"));
  CHECK(StringRef(must(program.namedIr({"mem2reg"}))).contains(after));
}

TEST_CASE("a trace gives back each text, however it overlaps the one before") {
  std::vector<std::string> texts = {"", "a", "aa", "aaa", "ab", "aba", "abab", "b", "bab"};
  PassTrace trace;
  for (const std::string &before : texts)
    for (const std::string &after : texts) {
      trace.runs.emplace_back();
      trace.keepChange(before, after);
      CHECK(codeOf(trace, trace.runs.back()) == std::pair(before, after));
    }
}

TEST_CASE("a trace keeps only the changed part of a long text") {
  std::string margin(100, '.');
  PassTrace trace{.runs = {{}}};
  trace.keepChange(margin + "old" + margin, margin + "newer" + margin);
  CHECK(trace.code == margin + "old" + margin + "newer");
}

TEST_CASE("a traced step reaches the state that the step reaches") {
  for (StringRef ir : {sumIr, callsIr})
    for (const char *step :
         {"default<Oz>", "default<O3>", "argpromotion", "module(cgscc(inline),function(dce))"}) {
      CAPTURE(step);
      Program program = openIr(ir);
      PassTrace trace = must(tracePasses(*must(program.namedCopy({})), step));
      State &state = *must(program.states().advance(program.states().start(), Step(step)));
      CHECK(trace.fingerprint == state.fingerprint);
      CHECK(trace.runs.back().instructions == state.instructions);
    }
}

TEST_CASE("a trace counts the callee that the inliner empties") {
  PassTrace trace = must(tracePasses(*must(openIr(R"(
    define internal i32 @next(i32 %x) {
      %y = add i32 %x, 1
      ret i32 %y
    }
    define i32 @f(i32 %x) {
      %y = call i32 @next(i32 %x)
      ret i32 %y
    })")
                                               .namedCopy({})),
                                     "module(cgscc(function-attrs,inline))"));
  SmallVector<std::string> counts;
  for (const PassRun &run : trace.runs)
    counts.push_back(itostr(run.instructions));
  // Until the walk ends, the dead callee is one `unreachable`.
  CHECK(join(counts, " ") == "4 4 4 3");
}

TEST_CASE("a trace follows a function that a pass replaces") {
  PassTrace trace = must(tracePasses(*must(openIr(callsIr).namedCopy({})), "argpromotion"));
  auto run = find_if(trace.runs, [](const PassRun &each) { return each.revision.has_value(); });
  REQUIRE(run != trace.runs.end());
  auto [before, after] = codeOf(trace, *run);
  CHECK(StringRef(before).contains("@read(ptr %p)"));
  CHECK(StringRef(after).contains("@read(i32 %p.0.val)"));
}

TEST_CASE("a trace that is over its limit is refused") {
  LiveModule module = must(openIr(sumIr).namedCopy({}));
  CHECK(StringRef(errorOf(tracePasses(*module, "default<Oz>", nullptr, 1000)))
            .contains("over the limit"));
}

TEST_CASE("names survive the inlining of a function with a noalias argument") {
  Program program = openIr(R"(
define internal void @set(ptr noalias %to, ptr %from) {
  %value = load i32, ptr %from
  store i32 %value, ptr %to
  ret void
}
define void @main(ptr %a, ptr %b) {
  call void @set(ptr %a, ptr %b)
  ret void
})");
  CHECK(StringRef(must(program.namedIr({"inline"}))).contains("!\"set: %to\""));
}
