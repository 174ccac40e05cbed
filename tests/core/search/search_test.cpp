#include "core/search/algorithms/evolve/library.h"
#include "core/search/runtime/shortening.h"
#include "tests/core/search/search_support.h"

using namespace phasewalk;
using llvm::StringRef;
using llvm::json::Object;

namespace {

/// Each minimiser's result, and the sequences that it tested, when the steps of `needed` must stay.
std::pair<std::string, std::string> minimised(size_t method, StringRef steps, StringRef needed) {
  std::vector<std::string> tested;
  auto answer = [](bool holds) -> Task<Verdict> {
    co_return holds ? Verdict::Holds : Verdict::Fails;
  };
  Predicate test = [&](const Sequence &candidate) {
    tested.push_back(llvm::join(candidate, ""));
    return answer(
        llvm::all_of(needed, [&](char step) { return StringRef(tested.back()).contains(step); }));
  };
  Sequence sequence;
  for (char step : steps)
    sequence.emplace_back(std::string(1, step));
  Random random(1);
  Sequence result = allMinimisers()[method].run(sequence, test, random).await_resume();
  return {llvm::join(result, ""), llvm::join(tested, " ")};
}

} // namespace

TEST_CASE("greedy takes the last of the best actions, and stops when none gains") {
  Searched searched =
      runSearch(sumIr, "greedy", Object{{"actions", "mem2reg,dce,sroa,instsimplify,reg2mem"}});
  CHECK(searched.at("best.actions") == R"(["sroa","instsimplify"])");
  CHECK(searched.at("best.cost") == "9");
  CHECK(searched.at("evaluations") == "15");
  CHECK(searched.at("baselines.O0") == "19");
  CHECK(searched.result.getAsObject()->getObject("baselines")->size() == 3);
}

TEST_CASE("ε-greedy keeps a random action whatever it does, and answers with its last state") {
  // The only action loses, so plain greedy takes nothing.
  Object options{{"actions", "reg2mem"}};
  CHECK(runSearch(sumIr, "greedy", options).at("best.actions") == "[]");
  options["epsilon"] = 0.9;
  Searched searched = runSearch(sumIr, "greedy", options);
  CHECK(searched.at("best.actions.0") == R"("reg2mem")");
  CHECK(searched.number("best.reward") < 0);
  // Cut short, it gives the best that it has seen.
  options["epsilon"] = 1;
  options["evaluations"] = 3;
  CHECK(runSearch(sumIr, "greedy", options).at("best.actions") == "[]");
}

TEST_CASE("a random episode ends after patience + 1 steps with no record") {
  // The first step is the only record, so the first episode has 1 + 4 steps and the others 4.
  Object options{{"actions", "mem2reg"}, {"patience", 3}, {"agents", 1}, {"evaluations", 12}};
  Searched searched = runSearch(sumIr, "random", options);
  CHECK(searched.at("episodes") == "3");
  CHECK(searched.at("best.actions") == R"(["mem2reg"])");
  CHECK(
      StringRef(searched.log)
          .starts_with("runtime_seconds,total_episode_count,total_step_count,num_passes,reward\n"));
  options["evaluations"] = 13;
  CHECK(runSearch(sumIr, "random", options).at("episodes") == "4");
}

TEST_CASE("a failed step ends a random episode, and the steps before it still count") {
  Searched searched = runSearch(
      sumIr, "random",
      Object{{"actions", "sroa,instsimplify,trigger-verifier-error"}, {"evaluations", 60}});
  CHECK(searched.at("best.cost") == "9");
  CHECK(searched.number("episodes") > 15);
  CHECK(StringRef(searched.at("warnings")).contains("trigger-verifier-error failed"));
}

TEST_CASE("each minimiser tests the sequences that its procedure names") {
  using Result = std::pair<std::string, std::string>;
  CHECK(minimised(0, "abcd", "bd") == Result{"bd", "bcd cd bd b d b"});
  CHECK(minimised(1, "abcdefg", "be") == Result{"abcde", "abc abcde abcd"});
  CHECK(minimised(2, "abcdefg", "ce") == Result{"cdefg", "defg bcdefg cdefg"});
  auto [kept, tested] = minimised(3, "abcdefghijklmnop", "c");
  CHECK(tested.find(' ') == 4);
  CHECK(StringRef(kept).contains('c'));
  CHECK(kept.size() < 5);
  for (size_t method = 0; method < allMinimisers().size(); ++method)
    CHECK(minimised(method, "", "") == Result{"", ""});
}

TEST_CASE("minimising keeps the reward") {
  Searched searched = runSearch(
      sumIr, "minimise", Object{{"sequence", "dce,reg2mem,sroa,dce,mem2reg,instsimplify,adce"}});
  CHECK(searched.at("best.actions") == R"(["mem2reg","instsimplify"])");
  CHECK(searched.at("best.cost") == "9");
}

TEST_CASE("shortening the best keeps a gain that it makes on the way") {
  SearchContext search({}, *must(findReward("IrInstructionCount")), {}, {});
  search.baselines[search.reward.baseline].cost = search.start.cost = 100;
  search.best = {must(parseSequence("sroa,gvn,reg2mem")), 50, {}};
  Task<Sequence> sweep = sweepBackwards(search.best.steps, keepsBest(search));
  // Without reg2mem, then also without gvn, and then without sroa in its place.
  for (double cost : {40, 45, 48}) {
    Job job = search.scheduler.ask(0, 1).at(0).at(0);
    JobOutcome outcome{job.ticket, encode(Evaluation{{}, {}, cost})};
    llvm::cantFail(search.scheduler.tell(0, outcome, {}));
    search.scheduler.wake();
  }
  REQUIRE(sweep.await_ready());
  CHECK(llvm::join(search.best.steps, ",") == "sroa,gvn");
  CHECK(search.best.cost == 40);
}

TEST_CASE("auto is never worse than -Oz, and keeps to the actions that it is given") {
  Searched hurried = runSearch(sumIr, "auto", Object{{"evaluations", 1}});
  CHECK(hurried.number("best.cost") <= hurried.number("baselines.Oz"));
  Searched limited = runSearch(
      sumIr, "auto", Object{{"evaluations", 40}, {"actions", "reg2mem,instsimplify,mem2reg"}});
  CHECK(limited.at("best.actions") == R"(["mem2reg","instsimplify"])");
}

TEST_CASE("auto leaves out actions that change meaning, unless they are named and unchecked") {
  constexpr llvm::StringLiteral fenced = "define void @f() {\n  fence seq_cst\n  ret void\n}";
  CHECK(runSearch(fenced, "auto", Object{{"evaluations", 400}}).at("best.cost") == "2");
  CHECK(runSearch(fenced, "auto",
                  Object{{"evaluations", 20}, {"actions", "dce,loweratomic"}, {"validate", false}})
            .at("best.cost") == "1");
}

TEST_CASE("the library holds only steps that can be read") {
  for (Goal goal : {Goal::Instructions, Goal::Bytes, Goal::InstructionsWithoutExtras}) {
    Library library = minedLibrary(goal);
    CHECK(must(parseSequence(llvm::join(ozInParts(), ","))) == ozInParts());
    for (const auto &[steps, weights] :
         llvm::concat<MinedSequence>(library.openings, library.endings)) {
      CHECK(must(parseSequence(llvm::join(steps, ","))) == steps);
      CHECK(weights.size() == (goal == Goal::Instructions ? 57 : 0));
    }
  }
}

TEST_CASE("the step policy orders sequences by the program's features") {
  auto weighing = [](size_t feature) {
    std::vector<double> weights(57);
    weights[feature] = 1;
    return weights;
  };
  std::vector<MinedSequence> sequences = {
      {{"dce"}}, {{"sroa"}, weighing(27)}, {{"gvn"}, weighing(37)}};
  std::vector<double> autophase(56);
  for (auto [feature, first] : {std::pair(37, "gvn"), {27, "sroa"}}) {
    autophase[feature] = *llvm::max_element(autophase) + 1;
    rankByPolicy(sequences, autophase);
    CHECK(sequences.front().steps == Sequence{first});
    CHECK(sequences.back().steps == Sequence{"dce"});
  }
}

TEST_CASE("a seed and a number of evaluations fix the answer on any number of workers") {
  for (StringRef algorithm : {"auto", "greedy", "random", "tabular-q"}) {
    CAPTURE(algorithm.str());
    Object options{{"seed", 5}, {"evaluations", algorithm == "auto" ? 40 : 300}};
    Searched one = runSearch(sumIr, algorithm, options);
    Searched four = runSearch(sumIr, algorithm, options, 4);
    CHECK(four.at("best") == one.at("best"));
    CHECK(four.at("evaluations") == one.at("evaluations"));
    CHECK(one.number("evaluations") <= 300);
  }
}

TEST_CASE("each search ends at its time or when stopped, with a verified best") {
  for (StringRef algorithm : {"auto", "greedy", "random", "tabular-q"}) {
    CAPTURE(algorithm.str());
    Searched timed = runSearch(sumIr, algorithm, Object{{"seconds", 0.012}}, 2);
    CHECK(timed.number("seconds") < 0.1);
    CHECK(timed.at("stopped") == "false");
    CHECK(timed.at("best.verified") == "true");
    Searched stopped = runSearch(sumIr, algorithm, Object{{"seconds", 1000}}, 2, 6);
    CHECK(stopped.at("stopped") == "true");
    CHECK(stopped.at("best.verified") == "true");
  }
}

TEST_CASE("auto bans the culprit that a failure names, whatever its message says") {
  Service worker;
  worker.call(methods::open, "p", {{must(prepareProgram("a.ll", sumIr)).bitcode}, "", {}});
  auto run = must(
      SearchRun::start("auto", Object{{"actions", "sroa,dce,gvn,sink"}, {"evaluations", 200}}));
  size_t failures = 0;
  while (!run->isFinished()) {
    auto batches = run->scheduler().ask(0, 1);
    for (const Job &job : batches[0]) {
      JobOutcome outcome{job.ticket};
      if (StringRef(job.request).contains("\"sink\"")) {
        outcome.failure = {"sroa is not to blame.", "sink"};
        ++failures;
      } else {
        outcome.result = worker.call(methods::doJob, "p", job).result;
      }
      llvm::cantFail(run->scheduler().tell(0, outcome, {}));
    }
    run->advance(0);
  }
  Searched searched{.result = asJson(must(run->result()))};
  CHECK(StringRef(searched.at("best.actions")).contains("sroa"));
  // Only the jobs that were already under way when the first one failed can hold it too.
  CHECK((failures > 0 && failures <= 8));
}
