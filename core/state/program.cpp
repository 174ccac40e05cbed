#include "core/state/program.h"

#include "core/state/evaluator_workbenches.h"
#include "core/state/sample.h"
#include "core/support/error.h"

#include "llvm/IR/Module.h"

using namespace llvm;

namespace phasewalk {

Expected<Program> Program::open(std::string bitcode, std::string source, WorkListener listener,
                                std::shared_ptr<const UserPasses> userPasses) {
  Program program;
  program.ownPasses = std::move(userPasses);
  TRY_SET(program.cache, StateCache::open(std::move(bitcode), LocalNames::Discard, listener,
                                          StateCache::defaultBudget, program.userPasses()));
  program.openWorkbenches = std::make_shared<EvaluatorWorkbenches>(*program.cache);
  program.sourceText = std::move(source);
  program.listener = std::move(listener);
  return program;
}

Expected<std::pair<StateCache *, State *>> Program::namedState(ArrayRef<Step> steps) {
  if (!namedCache) {
    TRY_SET(namedCache, StateCache::open(cache->startBitcode(), LocalNames::Keep, listener,
                                         StateCache::defaultBudget, userPasses()));
  }
  TRY_SET(State * plain, cache->advance(cache->start(), steps));
  TRY_SET(State * named, namedCache->advance(namedCache->start(), steps));
  // A few passes read names. Then the true state is worth more than the readable one.
  return named->fingerprint == plain->fingerprint ? std::pair(namedCache.get(), named)
                                                  : std::pair(cache.get(), plain);
}

Expected<std::string> Program::namedIr(ArrayRef<Step> steps) {
  TRY_SET(auto found, namedState(steps));
  TRY_SET(const Module *module, found.first->moduleOf(*found.second));
  return printModule(*module);
}

Expected<LiveModule> Program::namedCopy(ArrayRef<Step> steps) {
  TRY_SET(auto found, namedState(steps));
  return found.first->copyOf(*found.second);
}

Expected<Program *> Program::sample(size_t instructions) {
  if (!openSample || sampleSize != instructions) {
    TRY_SET(LiveModule whole, cache->copyOf(cache->start()));
    std::unique_ptr<Module> functions = sampleFunctions(*whole, instructions);
    if (!functions)
      return inputError("Its functions are too large to make a sample of.");
    TRY_SET(Program opened, open(writeBitcode(*functions), sourceText, listener, ownPasses));
    openSample = std::make_unique<Program>(std::move(opened));
    sampleSize = instructions;
  }
  return openSample.get();
}

void Program::trim() {
  if (openSample)
    openSample->trim();
  cache->trim();
  openWorkbenches->trim();
  if (namedCache)
    namedCache->trim();
}

size_t Program::memory() const {
  return cache->memory() + openWorkbenches->memory() + (namedCache ? namedCache->memory() : 0) +
         (openSample ? openSample->memory() : 0);
}

} // namespace phasewalk
