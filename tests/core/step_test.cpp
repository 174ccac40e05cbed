#include "core/passes/sequence.h"
#include "tests/core/support.h"

using namespace phasewalk;

TEST_CASE("a step knows its kind, and LLVM gives its scope") {
  CHECK(Step("sroa").kind() == Step::Kind::Action);
  CHECK(Step("gvn<pre>").kind() == Step::Kind::Pipeline);
  for (Step step : {"sroa", "constprop", "licm", "gvn<pre>", "loop(loop-rotate)", "function(dce)"})
    CHECK(step.scope() == Step::Scope::Function);
  for (Step step :
       {"inline", "globaldce", "barrier", "ml-inline", "default<Oz>", "cgscc(function(dce))"})
    CHECK(step.scope() == Step::Scope::Module);
}

TEST_CASE("only an action that reads no other function is local") {
  CHECK(Step("sroa").isLocal());
  CHECK(Step("constprop").isLocal());
  for (Step step : {"loop-unroll", "loop-unroll-full", "loop-unroll-and-jam",
                    "function(loop-unroll)", "inline"})
    CHECK(!step.isLocal());
}

TEST_CASE(
    "the table wraps every function pass in function(), so that an exported line can nest it") {
  for (const Action &action : allActions()) {
    Step step(action.name);
    CHECK_MESSAGE((step.scope() == Step::Scope::Function) ==
                      step.functionPipeline().starts_with("function("),
                  step.text());
  }
}

TEST_CASE("an action can have several traits") {
  Step attributor("attributor");
  CHECK((attributor.has(Action::Faulty) && attributor.has(Action::Unsteady) &&
         !attributor.has(Action::Extra)));
}
