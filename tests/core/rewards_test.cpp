// Rewards, against values worked out by hand.
#include "core/env/episode.h"
#include "core/rewards/rewards.h"
#include "tests/core/support.h"

using namespace llvm;
using namespace phasewalk;
using doctest::Contains;

namespace {

using Earned = std::vector<double>;

/// What each step earns in one reward space.
Earned rewardsOf(StringRef ir, StringRef reward, const Sequence &steps) {
  Program program = openIr(ir);
  Assets assets;
  Episode episode;
  episode.selectReward(reward.str());
  Earned earned;
  for (const Step &step : steps) {
    Transition transition = must(Environment(program, assets).step(episode, {{step.text()}}));
    episode = transition.episode;
    earned.push_back(transition.rewards.front());
  }
  return earned;
}

std::string caveatOf(StringRef ir, StringRef reward) {
  Program program = openIr(ir);
  return must(Environment(program, {}).caveat(reward)).value_or("");
}

/// 6 instructions: 3 after mem2reg, 2 after instcombine too, and 2 at each baseline.
constexpr StringLiteral shrinkingIr = R"(
define i32 @f(i32 %a) {
  %p = alloca i32
  store i32 %a, ptr %p
  %b = load i32, ptr %p
  %c = add i32 %b, 1
  %d = add i32 %c, 1
  ret i32 %d
})";

/// 8 instructions, and 7 after dce. -O3 unrolls the loop into 16 calls and a return.
constexpr StringLiteral growingIr = R"(
declare void @use(i32)
define void @f() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %unused = mul i32 %i, %i
  call void @use(i32 %i)
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 16
  br i1 %more, label %loop, label %done
done:
  ret void
})";

} // namespace

TEST_CASE("a reward is the decrease in its cost, over its denominator") {
  Sequence steps = {"mem2reg", "dce", "instcombine"};
  CHECK(rewardsOf(shrinkingIr, "IrInstructionCount", steps) == Earned{3, 0, 1});
  CHECK(rewardsOf(shrinkingIr, "IrInstructionCountNorm", steps) == Earned{3.0 / 6, 0, 1.0 / 6});
  CHECK(rewardsOf(shrinkingIr, "IrInstructionCountO3", steps) == Earned{0.75, 0, 0.25});
  CHECK(rewardsOf(shrinkingIr, "IrInstructionCountOz", steps) == Earned{0.75, 0, 0.25});
  CHECK(caveatOf(shrinkingIr, "IrInstructionCountOz") == "");
}

TEST_CASE("a step that grows the program earns less than nothing") {
  CHECK(rewardsOf(growingIr, "IrInstructionCountNorm", {"default<O3>"}) == Earned{-9.0 / 8});
}

TEST_CASE("a baseline that grows the program leaves the plain decrease, and says so") {
  Program program = openIr(growingIr);
  CHECK(numberOf(must(observe(program, "IrInstructionCountO3"))) == 17);
  CHECK(rewardsOf(growingIr, "IrInstructionCountO3", {"dce", "default<O3>"}) == Earned{1, -10});
  CHECK(caveatOf(growingIr, "IrInstructionCountO3").c_str() == Contains("-O3 does not shrink"));
  CHECK(caveatOf(growingIr, "IrInstructionCountNorm") == "");
}

TEST_CASE("every reward of an empty module is 0, but it has no speed") {
  for (StringRef triple : {"x86_64-unknown-linux-gnu", "wasm32-unknown-wasip1"})
    for (const Reward &reward : allRewards()) {
      CAPTURE(reward.name);
      std::string ir = ("target triple = \"" + triple + "\"").str();
      Program program = openIr(ir);
      if (reward.cost->name == "ExecutedInstructionCount" || reward.cost->name == "RuntimeMedian")
        CHECK(errorOf(observe(program, reward.cost->name)).c_str() ==
              Contains("Speed cannot be measured"));
      else
        CHECK(rewardsOf(ir, reward.name, {"sroa"}) == Earned{0});
    }
}

TEST_CASE("the rewards in bytes count what the back end writes") {
  // Each function is `mov eax, 7` and `ret`, 6 bytes. The second is padded to start at 16, but not
  // under minsize. The table is 10 bytes. Only @kept outlives globaldce, or either baseline.
  auto irWith = [](const std::string &attributes) {
    return "target triple = \"x86_64-unknown-linux-gnu\"\n"
           "@table = internal constant [10 x i8] c\"0123456789\"\n"
           "define i32 @kept() nounwind " +
           attributes +
           " { ret i32 7 }\n"
           "define internal i32 @unused() nounwind " +
           attributes + " { ret i32 7 }\n";
  };
  auto check = [](const std::string &ir, const std::string &stem, double before, double after) {
    // clang<O3> takes minsize away.
    constexpr double afterO3 = 6;
    CAPTURE(stem);
    Sequence steps = {"globaldce"};
    CHECK(rewardsOf(ir, stem + "Bytes", steps) == Earned{before - after});
    CHECK(rewardsOf(ir, stem + "Norm", steps) == Earned{(before - after) / before});
    CHECK(rewardsOf(ir, stem + "O3", steps) == Earned{(before - after) / (before - afterO3)});
    CHECK(rewardsOf(ir, stem + "Oz", steps) == Earned{1});
  };
  check(irWith(""), "ObjectTextSize", 16 + 6 + 10, 6);
  check(irWith(""), "TextSize", 16 + 6 + 10, 6);
  // Under minsize each is `push 7`, `pop rax` and `ret`.
  check(irWith("minsize optsize"), "CodeSize", 4 + 4 + 10, 4);
}

TEST_CASE("each reward declares its range and threshold") {
  for (std::string stem : {"IrInstructionCount", "ObjectTextSize", "TextSize", "CodeSize"}) {
    bool isBytes = stem != "IrInstructionCount";
    for (std::string scale : {isBytes ? "Bytes" : "", "Norm", "O3", "Oz"}) {
      const Reward &reward = *must(findReward(stem + scale));
      CHECK(reward.range() == (scale == "Norm" ? Range{std::nullopt, 1} : Range{}));
      CHECK(reward.successThreshold() == (scale[0] == 'O' ? std::optional(1.0) : std::nullopt));
      CHECK(reward.cost->isPlatformDependent == isBytes);
      CHECK(reward.cost->needsMinsize == (stem == "CodeSize"));
    }
  }
}
