// The rules of episodes and wrappers, on a program whose counts are known by hand.
#include "core/env/episode.h"
#include "core/state/export.h"
#include "tests/core/support.h"

using namespace phasewalk;

namespace {

using Names = std::vector<std::string>;

/// An episode on sumIr that rewards each instruction saved with 1.
struct Walk {
  explicit Walk(std::vector<Wrapper> wrappers = {}) : wrappers(std::move(wrappers)) {
    episode.observationSpace = episode.rewardSpace = "IrInstructionCount";
  }

  Environment rules() { return {program, assets, wrappers}; }
  Transition take(const StepRequest &request) {
    Transition transition = must(rules().step(episode, request));
    episode = transition.episode;
    return transition;
  }

  Program program = openIr(sumIr);
  Assets assets;
  std::vector<Wrapper> wrappers;
  Episode episode;
};

} // namespace

TEST_CASE("a multistep observes and rewards once, and never ends the episode") {
  Walk walk;
  Transition both = walk.take({{"mem2reg", "instsimplify"}});
  CHECK(both.observations == std::vector{Datum::integer(9)});
  CHECK(both.rewards == std::vector{10.0});
  CHECK(both.changed);
  CHECK_FALSE(both.done);
  CHECK_FALSE(walk.take({{"mem2reg"}}).changed);
  CHECK_FALSE(walk.take({}).changed);
  CHECK(walk.episode.length == 3);
}

TEST_CASE("only steps without a list of rewards add to the episode's") {
  Walk walk;
  CHECK(walk.take({{"mem2reg"}, Names{}, Names{"IrInstructionCount"}}).rewards == std::vector{9.0});
  CHECK(walk.episode.reward == 0);
  walk.take({{"instsimplify"}});
  CHECK(walk.episode.reward == 1);
  // This space was never read, so it still counts from the start.
  CHECK(walk.take({{}, Names{}, Names{"IrInstructionCountNorm"}}).rewards ==
        std::vector{10.0 / 19});

  walk.episode.selectReward("IrInstructionCount");
  CHECK(walk.episode.reward == 1);
  walk.episode.selectReward("IrInstructionCountNorm");
  CHECK(walk.episode.reward == 0);
}

TEST_CASE("a bad request is refused before any pass runs") {
  Walk walk;
  auto refusal = [&](const StepRequest &request) {
    return errorOf(walk.rules().step(walk.episode, request));
  };
  CHECK(refusal({{"mem2reg", 124}}).starts_with("Action 124 is out of range"));
  CHECK(refusal({{"mem2reg", -1}}).starts_with("Action -1 is out of range"));
  CHECK(refusal({{"mem2reg"}, Names{"Nothing"}}).starts_with("Unknown observation"));
  CHECK(refusal({{"mem2reg"}, Names{}, Names{"Nothing"}}).starts_with("Unknown reward"));
  CHECK(walk.program.states().passesRun() == 0);
}

TEST_CASE("a failed step gives defaults, takes back what was earned, and is recorded") {
  Walk walk;
  walk.take({{"mem2reg"}});
  Transition failed = must(walk.rules().fail(walk.episode, {{"gvn"}}));
  CHECK(failed.done);
  CHECK(failed.observations == std::vector{Datum::integer(0)});
  CHECK(failed.rewards == std::vector{-9.0});
  CHECK(failed.episode.reward == 0);
  CHECK(failed.steps == Sequence{"gvn"});
  CHECK(errorOf(walk.rules().step(failed.episode, {{"gvn"}})).ends_with("Undo it, or reset."));
}

TEST_CASE("another instance goes on from an episode and its steps") {
  Walk first;
  first.take({{"mem2reg"}});
  Walk second;
  CHECK(errorOf(second.rules().step(first.episode, {{"instsimplify"}})) != "");
  Sequence history = {"mem2reg"};
  CHECK(must(second.rules().step(first.episode, {{"instsimplify"}}, history)).episode.reward == 10);
}

TEST_CASE("TimeLimit counts actions, and lets a multistep finish") {
  Walk walk({{Wrapper::TimeLimit, 2}});
  Transition first = walk.take({{"barrier"}});
  CHECK((!first.done && !first.truncated));
  CHECK(must(walk.rules().fail(walk.episode, {{"gvn"}})).truncated == false);
  Transition last = walk.take({{"mem2reg", "instsimplify"}});
  CHECK((last.done && last.truncated == true));
  CHECK(last.rewards == std::vector{10.0});
}

TEST_CASE("ConstrainedCommandline numbers its own flags") {
  Walk walk({{Wrapper::ConstrainedCommandline, 0, {"instsimplify", "mem2reg"}}});
  Transition both = walk.take({{1, "-instsimplify"}});
  CHECK(both.steps == Sequence{"mem2reg", "instsimplify"});
  CHECK(both.indices == std::vector<std::optional<size_t>>{1, 0});
  CHECK(errorOf(walk.rules().step(walk.episode, {{"gvn"}})).starts_with("'gvn' is not among"));
  CHECK(ActionSpace(walk.wrappers).describe().name == "ConstrainedCommandline<PassesAll, 2>");
}

TEST_CASE("the terminal action is last, ends the list, and is not recorded") {
  Walk walk({{Wrapper::CommandlineWithTerminalAction}});
  Space space = ActionSpace(walk.wrappers).describe();
  CHECK(space.name == "CommandlineWithTerminalAction<PassesAll>");
  CHECK(std::get<CommandlineSpace>(space.kind).names.at(124) == "# end-of-episode");
  CHECK_FALSE(must(walk.rules().fail(walk.episode, {{"gvn", 124}})).terminal);
  Transition ended = walk.take({{"mem2reg", 124, "instsimplify"}});
  CHECK((ended.done && ended.terminal));
  CHECK(ended.steps == Sequence{"mem2reg"});
  CHECK(ended.rewards == std::vector{9.0});
}

TEST_CASE("an exported command quotes what a shell would read") {
  CHECK(commandFor({}, {"function(sroa)"}, "it's.ll") ==
        R"sh(opt -passes='function(sroa)' 'it'\''s.ll' -o output.bc)sh");
  CHECK(commandFor({}, {"globaldce"}, "-a.ll") == "opt -passes=globaldce ./-a.ll -o output.bc");
}
