#include "core/search/algorithms/explore/explore_statistics.h"
#include "tests/core/search/search_support.h"

using namespace phasewalk;
using llvm::StringRef;
using llvm::json::Object;

namespace {

/// dce removes %dead, instsimplify removes both it and %same, and strip renames @f. So there are
/// three bodies under two names.
constexpr llvm::StringLiteral tinyIr = R"(
define internal i32 @f(i32 %x) {
  %dead = mul i32 %x, 3
  %same = add i32 %x, 0
  ret i32 %same
})";

std::string counts(int unpruned, int self, int cross, int back, int dropped) {
  return llvm::formatv(
      R"({{"back_pruned":{0},"cross_pruned":{1},"dropped":{2},"self_pruned":{3},"unpruned":{4}})",
      back, cross, dropped, self, unpruned);
}

} // namespace

TEST_CASE("exploration sorts edges into their kinds") {
  Searched searched =
      runSearch(tinyIr, "explore",
                Object{{"actions", "dce,instsimplify,strip"}, {"reward", "IrInstructionCount"}});
  // 1: dce, 2: instsimplify, 3: strip.
  CHECK(searched.at("depths.0") == counts(3, 0, 0, 0, 0));
  // From 1: itself, 2 (back), new 4. From 2: itself twice, new 5. From 3: 4 and 5 (cross), itself.
  CHECK(searched.at("depths.1") == counts(2, 4, 2, 1, 0));
  // From 4: itself twice, 5 (back). From 5: itself three times.
  CHECK(searched.at("depths.2") == counts(0, 5, 0, 1, 0));
  CHECK(searched.at("states") == "6");
  CHECK(searched.at("best.actions") == R"(["instsimplify"])");
  CHECK(searched.at("best.verified") == "true");
  CHECK(StringRef(searched.log)
            .contains("*** Processing depth 2 of 5 with 3 states and 3 actions.\n"
                      "\n"
                      "                                 unpruned     self_pruned    cross_pruned   "
                      "  back_pruned         dropped             sum\n"
                      "        added this depth                2               4               2   "
                      "            1               0               9\n"
                      "   full nodes this depth                2               4               2   "
                      "            1               0               9\n"
                      "     added across depths                6               4               2   "
                      "            1               0              13\n"
                      "full added across depths                6               4               2   "
                      "            1               0              13\n"
                      "\n"
                      "Time taken for depth: 0.0"));
  CHECK(StringRef(searched.log)
            .ends_with("Top 3 sequence(s):\n"
                       "  2.0000  -instsimplify\n"
                       "  2.0000  -instsimplify, -strip\n"
                       "  1.0000  -dce\n\n\n"
                       "*** Processing depth 4 of 5 with 0 states and 3 actions.\n\n"
                       "There are no more states to process, stopping early."));
}

TEST_CASE("a beam drops all but the best states, which can still be reached again and listed") {
  Searched searched = runSearch(tinyIr, "explore",
                                Object{{"actions", "strip,dce,instsimplify"},
                                       {"topn", 2},
                                       {"episodeLength", 2},
                                       {"showTopn", 9}});
  CHECK(searched.at("depths.0") == counts(2, 0, 0, 0, 1));
  CHECK(searched.at("depths.1") == counts(2, 3, 0, 1, 0));
  CHECK(searched.at("top.4.actions") == "[]");
  CHECK(searched.at("top.5.actions") == R"(["strip"])");
}

TEST_CASE("one action keeps the invariant") {
  Searched searched = runSearch(tinyIr, "explore", Object{{"actions", "dce"}});
  CHECK(searched.at("statistics.3.counts") == counts(2, 1, 0, 0, 0));
}

TEST_CASE("a failing step is a self edge, and is reported") {
  Searched searched = runSearch(
      tinyIr, "explore", Object{{"actions", "trigger-verifier-error,dce"}, {"episodeLength", 1}});
  CHECK(searched.at("depths.0") == counts(1, 1, 0, 0, 0));
  CHECK(StringRef(searched.at("warnings")).contains("trigger-verifier-error failed: invalid IR"));
}

TEST_CASE("the full rows stand for the whole tree, until that is too large to count") {
  ExploreStatistics statistics(1000);
  statistics.beginDepth();
  statistics.count(EdgeKind::SelfPruned, 999);
  CHECK_FALSE(statistics.accountsForTree());
  statistics.count(EdgeKind::SelfPruned);
  statistics.beginDepth();
  statistics.beginDepth();
  CHECK(statistics.accountsForTree());
  CHECK(StringRef(statistics.formatTable()[2]).ends_with("   1,000,000,000"));
  CHECK(StringRef(statistics.formatTable()[4]).ends_with("             inf"));
}

TEST_CASE("the graph does not depend on the number of workers") {
  Object options{{"actions", "mem2reg,reg2mem,loop-rotate,instcombine,simplifycfg,globalopt"},
                 {"episodeLength", 4},
                 {"graph", true}};
  Searched one = runSearch(sumIr, "explore", options);
  CHECK(one.number("states") > 20);
  CHECK(runSearch(sumIr, "explore", options, 5).at("graph") == one.at("graph"));
}

TEST_CASE("an exploration that is cut short gives the best that it has seen, and says why") {
  Object options{{"actions", "mem2reg,reg2mem,loop-rotate,instcombine"}, {"episodeLength", 50}};
  Searched stopped = runSearch(sumIr, "explore", options, 2, 20);
  CHECK(stopped.at("stopped") == "true");
  CHECK(stopped.number("best.cost") <= 10);
  CHECK(stopped.at("best.verified") == "true");

  options["maxStates"] = 7;
  Searched limited = runSearch(sumIr, "explore", options);
  CHECK(limited.at("states") == "7");
  CHECK(StringRef(limited.at("warnings")).contains("Stopped at the limit of 7 states"));
}

TEST_CASE("bad options are refused by name") {
  auto problem = [](const Object &options) {
    return errorOf(SearchRun::start("explore", options));
  };
  CHECK(problem(Object{{"topn", -1}}) ==
        "The option topn takes a whole number of 0 or more, not '-1'.");
  CHECK(problem(Object{{"episodeLength", "2.5"}}) ==
        "The option episodeLength takes a whole number from 0 to 100000, not '2.5'.");
  CHECK(problem(Object{{"episodeLenght", 2}}) ==
        "Unknown option 'episodeLenght'. Did you mean 'episodeLength'?");
}
