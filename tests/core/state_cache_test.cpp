#include "core/support/random.h"
#include "tests/core/support.h"

#include "llvm/IR/InstrTypes.h"

using namespace phasewalk;
using llvm::StringRef;

namespace {

std::unique_ptr<StateCache> openCache(StringRef ir, size_t budget = StateCache::defaultBudget) {
  return must(
      StateCache::open(must(prepareProgram("a.ll", ir)).bitcode, LocalNames::Discard, {}, budget));
}

std::string irAfter(StateCache &cache, const Sequence &steps) {
  return printModule(*must(cache.moduleOf(*must(cache.advance(cache.start(), steps)))));
}

} // namespace

TEST_CASE("a step that was taken before runs no pass, and one that does nothing stays put") {
  auto cache = openCache(sumIr);
  State *promoted = must(cache->advance(cache->start(), Step("mem2reg")));
  CHECK(cache->start().instructions == 19);
  CHECK(promoted->instructions == 10);
  CHECK(must(cache->advance(*promoted, Step("mem2reg"))) == promoted);
  CHECK(must(cache->advance(cache->start(), Sequence{"mem2reg", "mem2reg", "mem2reg"})) ==
        promoted);
  CHECK(cache->passesRun() == 2);
}

TEST_CASE("episodes that take turns replay no pass, and reach what each would alone") {
  auto shared = openCache(sumIr);
  const Sequence episodes[] = {{"mem2reg", "loop-rotate", "instcombine"},
                               {"reg2mem", "gvn", "sroa"}};
  State *states[] = {&shared->start(), &shared->start()};
  for (size_t turn = 0; turn < 3; ++turn)
    for (auto [steps, state] : llvm::zip(episodes, states)) {
      state = must(shared->advance(*state, steps[turn]));
      shared->expectNextStep(*state);
    }
  CHECK(shared->passesRun() == 6);
  for (const Sequence &steps : episodes)
    CHECK(irAfter(*shared, steps) == irAfter(*openCache(sumIr), steps));
}

TEST_CASE("a snapshot keeps the counter behind the names of new globals") {
  LiveModule original =
      must(LiveModule::restore({must(prepareProgram("a.ll", "@str = global i8 0")).bitcode, {}}));
  auto addGlobal = [](LiveModule &module) {
    return llvm::Function::Create(
        llvm::FunctionType::get(llvm::Type::getVoidTy(module->getContext()), false),
        llvm::GlobalValue::ExternalLinkage, "str", *module);
  };
  addGlobal(original)->eraseFromParent();
  LiveModule copy = must(LiveModule::restore(original.save()));
  CHECK(addGlobal(original)->getName().str() == "str.2");
  CHECK(addGlobal(copy)->getName().str() == "str.2");
}

TEST_CASE("a snapshot keeps the largest alignment, which LLVM's bitcode reader drops") {
  StringRef recursion = "define ptr @f(ptr %p) { %r = call ptr @f(ptr null) ret ptr %r }";
  LiveModule original =
      must(LiveModule::restore({must(prepareProgram("a.ll", recursion)).bitcode, {}}));
  auto largest = llvm::Attribute::getWithAlignment(original->getContext(), llvm::Align(1ULL << 32));
  llvm::Function &function = *original->getFunction("f");
  function.addRetAttr(largest);
  llvm::cast<llvm::CallBase>(function.front().front()).addParamAttr(0, largest);

  LiveModule copy = must(LiveModule::restore(original.save()));
  CHECK(StringRef(printModule(*copy)).count("align 4294967296") == 2);
  CHECK(printModule(*copy) == printModule(*original));
}

TEST_CASE("eviction changes no state, and keeps to the budget") {
  constexpr size_t budget = 24'000;
  auto roomy = openCache(sumIr);
  auto tight = openCache(sumIr, budget);
  Sequence actions = {"reg2mem", "mem2reg",     "loop-rotate", "instcombine",
                      "lcssa",   "simplifycfg", "gvn",         "indvars"};
  Random random(7);
  for (int round = 0; round < 150; ++round) {
    Sequence steps;
    for (size_t length = random.below(7); steps.size() < length;)
      steps.push_back(random.pick(actions));
    CHECK(irAfter(*tight, steps) == irAfter(*roomy, steps));
    tight->trim();
    CHECK(tight->memory() <= budget);
  }
  CHECK(roomy->memory() > 2 * budget);
}

TEST_CASE("a step that leaves invalid IR fails by name, and the cache goes on") {
  auto cache = openCache(sumIr);
  CHECK(StringRef(errorOf(cache->advance(cache->start(), Step("trigger-verifier-error"))))
            .starts_with("trigger-verifier-error failed: invalid IR: "));
  CHECK(StringRef(errorOf(cache->advance(cache->start(), Step("function(trigger-verifier-error)"))))
            .contains("invalid IR: "));
  CHECK(must(cache->advance(cache->start(), Step("sroa")))->instructions == 10);
}

TEST_CASE("names are kept for reading, and do not depend on what was cached") {
  Program straight = openIr(sumIr);
  Program roundabout = openIr(sumIr);
  Sequence steps = {"mem2reg", "loop-rotate", "reg2mem", "sroa", "loop-unroll", "reg2mem"};
  for (size_t length = 1; length < steps.size(); ++length) {
    must(roundabout.namedIr(llvm::ArrayRef(steps).take_front(length)));
    must(roundabout.namedIr({"dce"}));
  }
  CHECK(must(straight.namedIr(steps)) == must(roundabout.namedIr(steps)));
  CHECK(StringRef(must(straight.namedIr({"mem2reg"}))).contains("%total.0 = phi"));
}
