// The ProGraML graph, against graphs drawn by hand.
#include "tests/core/support.h"

#include "llvm/Support/FormatVariadic.h"

#include <set>

using namespace llvm;
using namespace phasewalk;

namespace {

using Lines = std::vector<std::string>;
using Links = std::multiset<std::string>;

struct Graph {
  explicit Graph(StringRef ir, const Sequence &steps = {}) {
    Program program = openIr(ir);
    text = textOf(must(observe(program, "Programl", steps)));
    json::Value parsed = must(json::parse(text));
    for (const json::Value &value : *parsed.getAsObject()->getArray("nodes")) {
      const json::Object &node = *value.getAsObject();
      const json::Object *features = node.getObject("features");
      CHECK(*node.get("id") == json::Value(nodes.size()));
      nodes.push_back(
          formatv("{0} f{1} b{2} {3} | {4}", *node.get("type"), *node.get("function"),
                  *node.get("block"), node.getString("text").value_or("?"),
                  features ? features->getArray("full_text")->front().getAsString().value_or("?")
                           : "none"));
    }
    for (const json::Value &value : *parsed.getAsObject()->getArray("links")) {
      const json::Object &link = *value.getAsObject();
      byFlow[link.getInteger("flow").value_or(0)].insert(
          formatv("{0}>{1}:{2}", *link.get("source"), *link.get("target"), *link.get("position")));
    }
  }

  std::string text;
  /// "type function block text | full text"
  Lines nodes;
  /// "source>target:position", for control, data and calls.
  Links byFlow[3];
};

} // namespace

TEST_CASE("ProGraML has a node for each instruction, use, argument and constant") {
  Graph graph(R"(
@g = global i32 7
declare i32 @ext(i32, i32)
define i32 @f(i32 %a, i32 %unused, i1 %c) {
entry:
  %sum = add i32 %a, 1
  br i1 %c, label %yes, label %no
yes:
  %got = call i32 @ext(i32 %sum, i32 %sum)
  ret i32 1
no:
  store i32 %a, ptr @g
  unreachable
dead:
  br label %yes
}
define void @caller() {
  call i32 @f(i32 1, i32 1, i1 true)
  ret void
dead:
  ret void
})");
  CHECK(graph.nodes == Lines{/* 0 */ "0 f0 b0 [external] | none",
                             /* 1 */ "0 f0 b0 ; undefined function | ",
                             /* 2 */ "0 f1 b0 add | %4 = add i32 %0, 1",
                             /* 3 */ "0 f1 b0 br | br i1 %2, label %5, label %7",
                             /* 4 */ "0 f1 b1 call | %6 = call i32 @ext(i32 %4, i32 %4)",
                             /* 5 */ "1 f1 b1 i32 | i32 %4",
                             /* 6 */ "1 f1 b1 i32 | i32 %4",
                             /* 7 */ "0 f1 b1 ret | ret i32 1",
                             /* 8 */ "0 f1 b2 store | store i32 %0, ptr @g, align 4",
                             /* 9 */ "0 f1 b2 unreachable | unreachable",
                             /* 10 */ "0 f1 b3 br | br label %5",
                             /* 11 */ "1 f1 b4 i32 | i32 %0",
                             /* 12 */ "1 f1 b4 i1 | i1 %2",
                             /* 13 */ "0 f2 b4 call | %1 = call i32 @f(i32 1, i32 1, i1 true)",
                             /* 14 */ "0 f2 b4 ret | ret void",
                             /* 15 */ "0 f2 b5 ret | ret void",
                             /* 16 */ "2 f0 b6 i32 | i32 1",
                             /* 17 */ "2 f0 b6 ptr | @g = global i32 7",
                             /* 18 */ "2 f0 b6 i1 | i1 true"});
  CHECK(graph.byFlow[0] == Links{"2>3:0", "3>4:0", "3>8:1", "4>7:0", "8>9:0", "13>14:0"});
  CHECK(graph.byFlow[1] == Links{"2>5:0", "5>4:0", "2>6:0", "6>4:1", "11>2:0", "11>8:0", "12>3:0",
                                 "16>2:1", "16>7:0", "16>13:0", "16>13:1", "17>8:1", "18>13:2"});
  CHECK(graph.byFlow[2] == Links{"0>1:0", "1>0:0", "0>2:0", "7>0:0", "9>0:0", "0>13:0", "14>0:0",
                                 "4>1:0", "1>4:0", "13>2:0", "7>13:0", "9>13:0"});
}

TEST_CASE("ProGraML links a value that is used before it is defined") {
  Graph graph("define void @f() {\na: br label %b\nb: %i = phi i8 [ 0, %a ], [ %j, %b ]\n"
              "%j = add i8 %i, 0\nbr label %b }");
  // 1 br, 2 phi, 3 its %j, 4 add, 5 its %i, 6 br, 7 the constant. The loop has no exit.
  CHECK(graph.byFlow[0] == Links{"1>2:0", "2>4:0", "4>6:0", "6>2:0"});
  CHECK(graph.byFlow[1] == Links{"4>3:0", "3>2:1", "2>5:0", "5>4:0", "7>2:0", "7>4:1"});
  CHECK(graph.byFlow[2] == Links{"0>1:0"});
}

TEST_CASE("ProGraML has no call edge for an invoke, an indirect call or inline assembly") {
  Graph graph(R"(
declare void @ext(ptr, i8)
define void @f(ptr %p) personality ptr @ext {
  call void %p()
  call void asm "nop", ""()
  invoke void @ext(ptr @ext, i8 3) to label %done unwind label %pad
done:
  ret void
pad:
  %caught = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %caught
})");
  // 1 @ext, 2 and 3 the calls, 4 invoke, 5 ret, 6 landingpad, 7 resume, 8 %caught, 9 %p, 10 i8 3.
  CHECK(graph.nodes.size() == 11);
  CHECK(graph.nodes[8] == "1 f1 b2 struct | struct %4");
  CHECK(graph.byFlow[0] == Links{"2>3:0", "3>4:0", "4>5:0", "4>6:1", "6>7:0"});
  CHECK(graph.byFlow[1] == Links{"6>8:0", "8>7:0", "9>2:0", "10>4:1"});
  CHECK(graph.byFlow[2] == Links{"0>1:0", "1>0:0", "0>2:0", "5>0:0", "7>0:0"});
}

TEST_CASE("ProGraML prints no address for a struct whose name was stripped") {
  Graph graph("%s = type { i8 }\ndefine void @f(ptr %p) {\n"
              "store [1 x %s] [%s { i8 2 }], ptr %p\nret void }",
              {"strip"});
  CHECK(graph.nodes.back() == "2 f0 b1 [1 x struct] | [1 x struct] [struct { i8 2 }]");
}

TEST_CASE("ProGraML's JSON is in NetworkX's node-link form") {
  Graph graph("target datalayout = \"e\"\ntarget triple = \"sparcv9\"\ndeclare void @\"q\\22\"()");
  CHECK(must(json::parse(graph.text)) == must(json::parse(R"({
    "directed": true, "multigraph": true,
    "graph": {"function": [{"name": "q\"", "module": 0}],
              "module": [{"name": "-", "features": {"llvm_target_triple": ["sparcv9"],
                                                    "llvm_data_layout": ["e"]}}]},
    "nodes": [{"id": 0, "type": 0, "text": "[external]", "function": 0, "block": 0},
              {"id": 1, "type": 0, "text": "; undefined function", "function": 0, "block": 0,
               "features": {"full_text": [""]}}],
    "links": [{"flow": 2, "position": 0, "source": 0, "target": 1, "key": 0},
              {"flow": 2, "position": 0, "source": 1, "target": 0, "key": 0}]})")));
}
