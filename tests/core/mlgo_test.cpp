#include "core/mlgo/inlining_trial.h"
#include "core/mlgo/runner.h"
#include "core/mlgo/training/cloning.h"
#include "core/mlgo/training/evolution.h"
#include "core/mlgo/training/probing.h"
#include "tests/core/support.h"

#include "llvm/Analysis/InlineModelFeatureMaps.h"
#include "llvm/IR/InstrTypes.h"

#include <cmath>

using namespace phasewalk;
using namespace phasewalk::mlgo;
using doctest::Approx;

namespace {

const Problem &inliningProblem() { return *must(findProblem("inlining")); }

Floats channelsOf(Transform transform, Quantiles quantiles, double value,
                  ChannelOptions options = {}) {
  FeatureSpec feature{.name = "f", .description = "", .transform = transform, .max = 6};
  Floats channels;
  must(Preprocessor::make(feature, std::move(quantiles), options)).append(value, channels);
  return channels;
}

void checkNear(const Floats &actual, const std::vector<double> &expected) {
  REQUIRE(actual.size() == expected.size());
  for (auto [channel, wanted] : llvm::zip(actual, expected))
    CHECK(channel == Approx(wanted).epsilon(1e-5));
}

Decision callOf(std::string caller, std::string callee, int action, double cost = 10) {
  Decision decision{.key = "default",
                    .legal = {0, 1},
                    .heuristic = action,
                    .action = action,
                    .rows = std::vector<double>(llvm::NumberOfFeatures),
                    .context = std::vector<double>(inliningProblem().contextWidth),
                    .caller = std::move(caller),
                    .callee = std::move(callee)};
  decision.rows[static_cast<size_t>(llvm::FeatureIndex::cost_estimate)] = cost;
  return decision;
}

} // namespace

TEST_CASE("the registry has both problems, with LLVM's own names for the inliner's features") {
  REQUIRE(inliningProblem().features.size() == llvm::FeatureMap.size());
  for (auto [ours, theirs] : llvm::zip(inliningProblem().features, llvm::FeatureMap))
    CHECK(ours.name.str() == theirs.name());
  CHECK(must(findProblem(" RegAlloc"))->features.size() == 21);
  CHECK(errorOf(findProblem("unrolling")) == "Unknown problem_type: unrolling");
}

TEST_CASE("quantiles are interpolated, and leave out what is not finite") {
  CHECK(buildQuantiles({10, NAN, 0, INFINITY, 2}, 5) == Quantiles{0, 1, 2, 6, 10});
  CHECK(buildQuantiles({NAN}, 2) == Quantiles{0, 0});
  Quantiles thousand = buildQuantiles({0, 999});
  REQUIRE(thousand.size() == 1000);
  CHECK(thousand[333] == Approx(333));
}

TEST_CASE("preprocessing gives the values worked by hand") {
  // 1 2 2 7: the mean is 3, and the variance (4 + 1 + 1 + 16) / 4 = 5.5.
  checkNear(channelsOf(Transform::Plain, {1, 2, 2, 7}, 2), {0.75, 0.5625, 0.866025, -0.426401});
  checkNear(channelsOf(Transform::Plain, {1, 2, 2, 7}, 0), {0, 0, 0, -1.279204});
  checkNear(channelsOf(Transform::Plain, {1, 2, 2, 7}, 7, {false, false}), {1, 1});
  checkNear(channelsOf(Transform::Plain, {1, 2, 2, 7}, 1, {false, true}),
            {0.25, 0.0625, -0.852803});
  // 0 2 6 with f = 2: ln 2, ln 4 and ln 8 have the mean ln 4 and the deviation ln 2 × √(2/3).
  checkNear(channelsOf(Transform::Log, {0, 2, 6}, 14), {1, 1, 1, 2.449490});
  checkNear(channelsOf(Transform::Log, {0, 2, 6}, 0), {0.333333, 0.111111, 0.577350, -1.224745});
  // With no positive quantile f is 1, so 0 gives ln 1 and not ln 0.
  checkNear(channelsOf(Transform::Log, {0, 0}, 0), {1, 1, 1, 0});
  // 0 1 3 with f = 1 has the same deviation, and 1 is its mean.
  for (double infinite : {NAN, INFINITY})
    checkNear(channelsOf(Transform::FlaggedLog, {0, 1, 3}, infinite),
              {1, 0.666667, 0.444444, 0.816497, 0});
  checkNear(channelsOf(Transform::FlaggedLog, {0, 1, 3}, 3), {0, 1, 1, 1, 1.224745});
  checkNear(channelsOf(Transform::Identity, {}, 5), {5});
  checkNear(channelsOf(Transform::Discard, {}, 5), {0});
  checkNear(channelsOf(Transform::Embedding, {}, 2), {0, 0, 1, 0, 0, 0, 0});
}

TEST_CASE(".buckets files read back exactly, however they were saved") {
  Quantiles quantiles{-15000, 0.1, 1.0 / 3, 2};
  CHECK(writeBuckets(quantiles) == "-15000\n0.1\n0.3333333333333333\n2\n");
  CHECK(must(readBuckets(writeBuckets(quantiles))) == quantiles);
  CHECK(must(readBuckets("\uFEFF0.0\r\n\r\n 1.5E+00 \r\n2")) == Quantiles{0, 1.5, 2});
  CHECK(errorOf(readBuckets("1\n1,5\n")) ==
        "A .buckets file holds one number on each line, not '1,5'.");
  CHECK(errorOf(readBuckets("2\n1\n")) ==
        "A .buckets file is in ascending order, but 1 follows 2.");
  CHECK(errorOf(readBuckets("\n")) == "The .buckets file is empty.");
}

TEST_CASE("the runner's rewards are those worked by hand") {
  RewardStatistics statistics = startStatistics({{"f", 99.99}, {"g", 0}});
  auto first = must(rewardTrajectories({{"f", 79.99}, {"g", 0}}, statistics, 0.8));
  CHECK(first[0].stepReward == Approx(0.2));
  CHECK(first[0].reward == Approx(0.2));
  CHECK(first[1].reward == 0);
  // 0.8 × 99.99 + 0.2 × 79.99
  CHECK(statistics["f"].moving_average_reward == Approx(95.99));

  auto second = must(rewardTrajectories({{"f", 119.99}}, statistics, 1));
  CHECK(second[0].stepReward == Approx(-0.25));
  CHECK(second[0].reward == Approx(-0.2));
  CHECK(statistics["f"].moving_average_reward == Approx(95.99));
  CHECK(statistics["f"].default_reward == 99.99);
  CHECK(errorOf(rewardTrajectories({{"h", 1}}, statistics, 1)).find("nothing for 'h'") !=
        std::string::npos);
}

TEST_CASE("keys without decisions have no trajectory, nor has an empty object file") {
  mlgo::Trace trace{{.costs = {{"f", 0}, {"g", 3}, {"default", 0}}},
                    {{.key = "f"}, callOf("a", "b", 0)}};
  CHECK(trajectoryCosts(trace) == Costs{{"f", 0}});
}

TEST_CASE("cloning learns an exclusive or, which needs the hidden layers, and its file keeps it") {
  std::vector<Decision> decisions;
  for (int cost = 0; cost < 8; ++cost)
    for (int users = 0; users < 8; ++users)
      decisions.emplace_back(callOf("a", "b", (cost < 4) != (users < 4), cost))
          .rows[static_cast<size_t>(llvm::FeatureIndex::callee_users)] = users;
  std::vector<Lesson> lessons;
  std::vector<const Decision *> all;
  for (const Decision &decision : decisions) {
    lessons.push_back({&decision});
    all.push_back(&decision);
  }
  Random random(1);
  Cloning cloning(Policy::untrained(inliningProblem(), all, random), lessons, 1);
  while (!cloning.isDone())
    cloning.runEpoch();

  std::string text = cloning.policy().write();
  Policy policy = must(Policy::read(text, inliningProblem()));
  CHECK(policy.write() == text);
  for (const Decision &decision : decisions)
    CHECK(policy.choose(decision) == decision.action);
}

TEST_CASE("probes share a compilation only if they reach different functions") {
  // b is inlined into main, so a change to b reaches main too. Inlining `huge` is hopeless.
  mlgo::Trace usual{{.functionSizes = {{"main", 100}, {"b", 20}, {"c", 30}}},
                    {callOf("b", "x", 0), callOf("c", "y", 0), callOf("main", "b", 1),
                     callOf("c", "huge", 0, 1000)}};
  Probing probing(usual);
  REQUIRE(probing.batchCount() == 2);
  REQUIRE(probing.flipsOf(0).size() == 2);
  CHECK(probing.flipsOf(1).front().callee == "x");

  // Calling b makes main 7 bytes smaller, and inlining y makes c 5 larger.
  probing.learn(0, {{.functionSizes = {{"main", 93}, {"b", 20}, {"c", 35}}},
                    {callOf("b", "x", 0), callOf("c", "y", 1), callOf("main", "b", 0)}});
  std::vector<Lesson> lessons;
  probing.addLessons(lessons);
  std::map<std::string, std::pair<int, double>> taught;
  for (auto [decision, weight] : lessons)
    taught[decision->callee] = {decision->action, weight};
  CHECK(lessons.size() == 4);
  CHECK(taught["b"] == std::pair(0, 7.0));
  CHECK(taught["y"] == std::pair(0, 5.0));
}

TEST_CASE("evolution moves towards the nudge that cost less") {
  Noise noise{7, {1, 2, 3}};
  Gradient gradient;
  gradient.add(noise, {{"f", 99}}, {{"f", 101}}, {{"f", 100}});
  Policy policy;
  policy.head.resize(3);
  gradient.applyTo(policy);
  for (auto [weight, nudge] : llvm::zip(policy.head, noise.forKey("f")))
    CHECK(weight * nudge > 0);
}

TEST_CASE("a trial says whether inlining shrinks the code, and leaves the module alone") {
  Program program = openIr(R"(
    target triple = "x86_64-unknown-linux-gnu"
    @v = external global i32
    define void @big(i32 %x) {
      store volatile i32 1001, ptr @v
      store volatile i32 1002, ptr @v
      store volatile i32 1003, ptr @v
      ret void
    }
    define internal void @once() {
      call void @big(i32 1)
      call void @big(i32 2)
      ret void
    }
    define i32 @same(i32 %x) { ret i32 %x }
    define void @main() {
      call void @big(i32 0)
      call void @once()
      %unused = call i32 @same(i32 7)
      ret void
    })");
  const llvm::Module &module = *must(program.states().moduleOf(program.states().start()));
  std::string before = printModule(module);
  InliningTrials trials(module);
  auto inputsOf = [&](int place, int64_t costEstimate = 0) {
    return trials.inputsFor(
        llvm::cast<llvm::CallBase>(*std::next(module.getFunction("main")->front().begin(), place)),
        costEstimate);
  };
  CHECK(inputsOf(0)[2] > 0);
  // Inlining `once` makes main larger, and pays only because `once` can then go.
  CHECK(inputsOf(1)[3] < 0);
  CHECK(inputsOf(2)[2] < 0);
  CHECK(inputsOf(2)[3] == 0);
  CHECK(inputsOf(0, 1000) == std::array<double, trialWidth>{});
  CHECK(printModule(module) == before);
}
