#include "core/search/algorithms/tabular_q/q_table.h"
#include "tests/core/search/search_support.h"

using namespace phasewalk;
using llvm::StringRef;
using llvm::json::Object;

namespace {

/// With one action there is no choice: sroa gains 9 at the first step, and nothing at the second.
Object oneActionOptions(int episodes) {
  return Object{{"actions", "sroa"},
                {"reward", "IrInstructionCount"},
                {"episodes", episodes},
                {"episodeLength", 2},
                {"learningRate", 0.5},
                {"logEvery", 1},
                {"featuresIndices", "TotalInsts"}};
}

std::string entryOf(int feature, int step, double value) {
  return llvm::formatv(
      "{0}", llvm::json::Value(
                 Object{{"features", {feature}}, {"step", step}, {"action", 0}, {"value", value}}));
}

} // namespace

TEST_CASE("Q moves towards the reward, and the log tells the signed mean change") {
  Searched searched = runSearch(sumIr, "tabular-q", oneActionOptions(3));
  // 0, then 4.5, 6.75 and 7.875. The second entry stays 0, which halves the mean.
  CHECK(searched.at("table.entries") ==
        "[" + entryOf(19, 0, 7.875) + "," + entryOf(10, 1, 0) + "]");
  CHECK(
      StringRef(searched.log)
          .starts_with(
              "episode=   1, cur_reward=9.00000, Q-table_entries=    2, Q-table_diff=0.0000000\n"
              "episode=   2, cur_reward=9.00000, Q-table_entries=    2, Q-table_diff=1.1250000\n"
              "episode=   3, cur_reward=9.00000, Q-table_entries=    2, Q-table_diff=0.5625000\n"));
  CHECK(StringRef(searched.log).ends_with("Resulting sequence:  -sroa,-sroa total reward 9"));
}

TEST_CASE("the next state's value is discounted, and never below 0") {
  auto learntFrom = [](double nextValue) {
    Object options = oneActionOptions(1);
    options["discount"] = 0.5;
    options["table"] = R"({"version":1,"actions":["sroa"],"featuresIndices":[51],"entries":[)" +
                       entryOf(19, 0, 1) + "," + entryOf(10, 1, nextValue) + "]}";
    return runSearch(sumIr, "tabular-q", options).number("table.entries.0.value");
  };
  CHECK(learntFrom(4) == (0.5 * 1) + (0.5 * (9 + (0.5 * 4))));
  CHECK(learntFrom(-4) == (0.5 * 1) + (0.5 * 9));
}

TEST_CASE("an untried action counts as -1, and ties are broken at random") {
  QTable table({"dce", "sroa", "gvn"}, {});
  Random random(1);
  auto choices = [&] {
    std::string chosen = "---";
    for (int draw = 0; draw < 50; ++draw)
      chosen[table.bestAction({}, random)] = 'x';
    return chosen;
  };
  table.entry({}, 1) = -0.5;
  CHECK(choices() == "-x-");
  table.entry({}, 1) = -1;
  CHECK(choices() == "xxx");
  table.entry({}, 1) = -2;
  CHECK(choices() == "x-x");
}

TEST_CASE("tabular Q learns the optimum that explore finds, and repeats no pass") {
  Object options{{"actions", "reg2mem,loop-rotate,mem2reg,indvars,simplifycfg,instcombine"},
                 {"episodeLength", 3}};
  Searched explored = runSearch(sumIr, "explore", options);
  options["learningRate"] = 0.5;
  options["epsilon"] = 0.7;
  options["featuresIndices"] = "19 22 50 51 27";
  Searched learnt = runSearch(sumIr, "tabular-q", options);
  CHECK(learnt.at("best.cost") == explored.at("best.cost"));
  CHECK(learnt.at("evaluations") == "6000");
  CHECK(learnt.passesRun < 6 + 36 + 216);

  options["logEvery"] = 0;
  CHECK(runSearch(sumIr, "tabular-q", options).at("table") == learnt.at("table"));
}

TEST_CASE("a table that does not fit is refused with the reason") {
  auto problem = [](StringRef name, StringRef value) {
    return errorOf(SearchRun::start("tabular-q", Object{{name, value}}));
  };
  CHECK(problem("table", R"({"version":2})") ==
        "The table cannot be loaded: it is of version 2, which needs a newer Phasewalk.");
  CHECK(problem("table", "\xEF\xBB\xBF{\"version\":1,\"actions\":[\"dce\"],\"featuresIndices\":[],"
                         "\"entries\":[]}\r\n") ==
        "The table cannot be loaded: it was learnt with the actions dce.");
  CHECK(problem("table", std::string(100'000, '[')) ==
        "The table cannot be loaded: it is not a table that tabular-q saved.");
  CHECK(problem("featuresIndices", "1,56") ==
        "The Autophase features have the indices 0 to 55, not 56.");
}
