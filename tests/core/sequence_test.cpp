#include "core/passes/actions.h"
#include "core/passes/optimizer.h"
#include "core/passes/sequence.h"
#include "core/state/export.h"
#include "core/support/random.h"
#include "tests/core/support.h"

#include "llvm/ADT/StringExtras.h"

using namespace phasewalk;

namespace {

std::string read(llvm::StringRef text) { return llvm::join(must(parseSequence(text)), " "); }

} // namespace

TEST_CASE("there are 124 actions and then the extra ones, each a valid pipeline with a sentence") {
  // All but the learned one.
  CHECK(must(parseActionSet("all")).size() == allActions().size() - 1);
  CHECK(must(parseActionSet("CompilerGym")).size() == 124);
  for (auto [index, action] : llvm::enumerate(allActions())) {
    CAPTURE(action.name.data());
    CHECK(action.isExtra() == (index >= 124));
    CHECK(llvm::toString(checkPipeline(action.pipeline)).empty());
    CHECK(action.description.ends_with("."));
    CHECK(findAction(action.name) == &action);
  }
}

TEST_CASE("a sequence reads the same however it is typed") {
  for (const char *text : {
           "sroa,instcombine,lowerswitch",
           " sroa , instcombine,,lowerswitch, ",
           "-sroa -instcombine --lowerswitch",
           "SROA\tInstCombine\tLowerSwitch",
           "\xEF\xBB\xBFsroa\r\n\r\ninstcombine\r\nlowerswitch\r\n",
           "sroa;instcombine;lower-switch",
           "# my passes\nsroa # first\ninstcombine\nlowerswitch",
           R"(["sroa", "instcombine", "lowerswitch"])",
           "sroa\xC2\xA0\xE2\x80\x93instcombine \xE2\x80\x9Clowerswitch\xE2\x80\x9D",
           "opt -sroa -instcombine -lowerswitch input.bc -o output.bc",
           "$ /usr/bin/opt-19 -S -passes='sroa,instcombine,lower-switch' a.ll -o - | llc -O2",
           "opt --passes \"sroa, instcombine, lower-switch\" \\\n  -verify-each < a.ll",
           "opt -S \\\r\n -p sroa,instcombine,lower-switch a.ll",
           "-passes=sroa,instcombine,lower-switch",
           "function(sroa),function(instcombine<no-verify-fixpoint>),function(lower-switch)",
       }) {
    CAPTURE(text);
    CHECK(read(text) == "sroa instcombine lowerswitch");
  }
}

TEST_CASE("other pipeline elements are steps, as written") {
  CHECK(read("function(sroa, gvn) gvn<no-pre;load-pre> default<Oz>") ==
        "function(sroa,gvn) gvn<no-pre;load-pre> default<Oz>");
  CHECK(read("opt -Oz a.ll") == "default<Oz>");
  CHECK(read("-O3 oz DEFAULT<os>") == "default<O3> default<Oz> default<Os>");
  CHECK(read(" \n").empty());
}

TEST_CASE("a bad sequence is refused with its cause") {
  CHECK(errorOf(parseSequence("sroa,instcombne")) ==
        "Unknown pass 'instcombne'. Did you mean 'instcombine'?");
  CHECK(errorOf(parseSequence("zzzzzzzz")) == "Unknown pass 'zzzzzzzz'.");
  CHECK(errorOf(parseSequence("function(sroa")) == "Missing ')' in 'function(sroa'.");
  CHECK(errorOf(parseSequence("gvn<pre)")) == "Unmatched ')' in 'gvn<pre)'.");
  CHECK(llvm::StringRef(errorOf(parseSequence("gvn<nonsense>")))
            .contains("invalid GVN pass parameter"));
  CHECK(errorOf(parseSequence(std::string(33, '('))) ==
        "A step may nest 32 brackets deep at most.");
  CHECK(errorOf(parseSequence(llvm::join(Sequence(100'001, "dce"), ","))) ==
        "A sequence may have 100000 steps at most.");
}

TEST_CASE("an exported line is valid and reads back as the same steps") {
  Sequence steps = must(parseActionSet("all"));
  llvm::append_range(
      steps,
      must(parseSequence(
          "gvn<pre> loop(loop-bound-split) loop-mssa(licm,indvars) licm<no-allowspeculation> "
          "loop-rotate<no-header-duplication> function(sroa,gvn) inline<only-mandatory> "
          "default<O1>")));
  Random random(1);
  for (const Step &first : steps) {
    for (Analyses analyses : {Analyses::Shared, Analyses::Fresh}) {
      Sequence sequence = {first, random.pick(steps), "globaldce",
                           steps[steps.size() - 1 - random.below(8)]};
      std::string line = joinPipeline(sequence, analyses);
      CAPTURE(line);
      CHECK(llvm::toString(checkPipeline(line)).empty());
      CHECK(must(parseSequence(line)) == sequence);
      CHECK(must(parseSequence(commandFor(sequence, {line}, "my file.bc"))) == sequence);
    }
  }
}
