#include "core/state/evaluator_workbenches.h"
#include "core/support/random.h"
#include "tests/core/support.h"

using namespace phasewalk;

TEST_CASE("a body that is worked on alone comes out as it does in its module, the order of uses "
          "included") {
  Program program = openIr(sumIr);
  StateCache &states = program.states();
  Workbench &workbench = *must(program.workbenches().workbenchFor(states.start(), ""));
  Sequence actions = {"reg2mem",     "mem2reg", "loop-rotate", "lcssa",
                      "simplifycfg", "gvn",     "reassociate", "loop-reduce"};
  Random random(3);
  for (int round = 0; round < 60; ++round) {
    State *state = &states.start();
    Workbench::Body *body = workbench.original(0);
    for (size_t left = 1 + random.below(6); left > 0; --left) {
      const Step &step = random.pick(actions);
      state = must(states.advance(*state, step));
      body = workbench.advance(*body, step);
      REQUIRE(body);
      CHECK(body->key.hex() == state->bodies[0].key.hex());
      CHECK(digestBody(workbench.functionOf(*body)).key.hex() == body->key.hex());
    }
  }
}

TEST_CASE("a step that reaches outside the body is refused, and leaves no trace") {
  Program program = openIr(R"(
define i32 @larger(i32 %a, i32 %b) {
  %dead = add i32 %a, 1
  %more = icmp sgt i32 %a, %b
  %result = select i1 %more, i32 %a, i32 %b
  ret i32 %result
})");
  Workbench &workbench = *must(program.workbenches().workbenchFor(program.states().start(), ""));
  Workbench::Body &original = *workbench.original(0);
  // It declares llvm.smax.
  CHECK(workbench.advance(original, "instcombine") == nullptr);
  CHECK(workbench.advance(original, "globalopt") == nullptr);
  CHECK(workbench.functionOf(original).getParent()->size() == 1);
  CHECK(workbench.advance(original, "dce")->instructions == 3);
}
