#include "core/module/digest.h"
#include "core/state/evaluator_workbenches.h"
#include "core/support/random.h"
#include "tests/core/support.h"

#include <set>

using namespace phasewalk;

TEST_CASE("a body that is worked on alone comes out as it does in its module, the order of uses "
          "included") {
  Program program = openIr(sumIr);
  StateCache &states = program.states();
  Workbench &workbench = *must(program.workbenches().workbenchFor(states.start()));
  Sequence actions = {"reg2mem",     "mem2reg", "loop-rotate", "lcssa",
                      "simplifycfg", "gvn",     "reassociate", "loop-reduce"};
  Random random(3);
  for (int round = 0; round < 60; ++round) {
    if (round % 10 == 9) {
      size_t before = workbench.memory();
      workbench.shrinkTo(0);
      CHECK(workbench.memory() < before);
    }
    State *state = &states.start();
    Workbench::Body *body = workbench.original(0);
    for (size_t left = 1 + random.below(6); left > 0; --left) {
      const Step &step = random.pick(actions);
      state = must(states.advance(*state, step));
      body = workbench.advance(*body, step).to;
      REQUIRE(body);
      CHECK(body->key.hex() == state->bodies[0].key.hex());
      CHECK(digestBody(workbench.functionOf(*body)).key.hex() == body->key.hex());
    }
  }
}

TEST_CASE("a body whose uses came out in another order, as after newgvn, thaws in that order") {
  Program program = openIr(sumIr);
  Workbench &workbench = *must(program.workbenches().workbenchFor(program.states().start()));
  Workbench::Body &original = *workbench.original(0);
  Workbench::Body &body = *workbench.advance(original, "mem2reg").to;
  auto &function = const_cast<llvm::Function &>(workbench.functionOf(body));
  for (llvm::BasicBlock &block : function)
    block.reverseUseList();
  Hash reordered = digestBody(function).key;
  REQUIRE(reordered.hex() != body.key.hex());

  workbench.expectReturn(body);
  workbench.functionOf(original);
  CHECK(digestBody(workbench.functionOf(body)).key.hex() == reordered.hex());
}

TEST_CASE("a step that reaches outside the body is refused, and leaves no trace") {
  Program program = openIr(R"(
@line = constant [4 x i8] c"hi\0A\00"
declare i32 @printf(ptr, ...)
define i32 @greet(i32 %a, i32 %b) {
  %dead = add i32 %a, 1
  call i32 (ptr, ...) @printf(ptr @line)
  %more = icmp sgt i32 %a, %b
  %result = select i1 %more, i32 %a, i32 %b
  ret i32 %result
})");
  Workbench &workbench = *must(program.workbenches().workbenchFor(program.states().start()));
  Workbench::Body &original = *workbench.original(0);
  // Besides declaring llvm.smax, it adds `puts` and a string.
  CHECK(workbench.advance(original, "instcombine").to == nullptr);
  CHECK(workbench.advance(original, "globalopt").to == nullptr);
  CHECK(digestModule(*workbench.functionOf(original).getParent()).key.hex() ==
        program.states().start().key.hex());
  CHECK(workbench.advance(original, "dce").to->instructions == 4);
}

TEST_CASE("bodies that declare intrinsics add up to the state that the whole module reaches") {
  // Each function needs intrinsics that another needs too, and asks for them in another order.
  Program program = openIr(R"(
define i32 @clamp(i32 %a, i32 %b, i32 %c) {
  %slot = alloca i32
  store i32 %a, ptr %slot
  br label %next
next:
  %value = load i32, ptr %slot
  %more = icmp sgt i32 %value, %b
  %low = select i1 %more, i32 %a, i32 %b
  %less = icmp slt i32 %b, %c
  %high = select i1 %less, i32 %b, i32 %c
  %result = xor i32 %low, %high
  ret i32 %result
}
define i32 @largest(i32 %a, i32 %b, i32 %c) {
  %more = icmp sgt i32 %a, %b
  %first = select i1 %more, i32 %a, i32 %b
  %still = icmp sgt i32 %first, %c
  %second = select i1 %still, i32 %first, i32 %c
  %less = icmp slt i32 %a, %c
  %least = select i1 %less, i32 %a, i32 %c
  %result = sub i32 %second, %least
  ret i32 %result
}
define i32 @magnitude(i32 %a) {
  %negative = icmp slt i32 %a, 0
  br i1 %negative, label %flip, label %done
flip:
  %flipped = sub i32 0, %a
  br label %done
done:
  %result = phi i32 [ %flipped, %flip ], [ %a, %0 ]
  ret i32 %result
})");
  StateCache &states = program.states();
  Workbench &workbench = *must(program.workbenches().workbenchFor(states.start()));
  Sequence actions = {"instcombine", "simplifycfg", "mem2reg", "reg2mem", "gvn"};
  Random random(5);
  std::set<Hash> shells;
  for (int round = 0; round < 40; ++round) {
    State *state = &states.start();
    ShellOutline shell = outlineShell(*must(states.moduleOf(*state)));
    std::array bodies = {workbench.original(0), workbench.original(1), workbench.original(2)};
    for (size_t left = 1 + random.below(5); left > 0; --left) {
      const Step &step = random.pick(actions);
      state = must(states.advance(*state, step));
      for (auto [body, expected] : llvm::zip(bodies, state->bodies)) {
        const Workbench::Move &move = workbench.advance(*body, step);
        REQUIRE(move.to);
        body = move.to;
        for (const ShellPart &declaration : move.declared)
          shell.declare(declaration);
        CHECK(body->key.hex() == expected.key.hex());
      }
      CHECK(shell.hash().hex() == state->shell.hex());
      shells.insert(state->shell);
    }
    if (round % 4 == 0)
      workbench.shrinkTo(0);
    for (Workbench::Body *body : bodies)
      CHECK(digestBody(workbench.functionOf(*body)).key.hex() == body->key.hex());
  }
  CHECK(shells.size() > 3);
}
