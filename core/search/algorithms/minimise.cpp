// `minimise`: drops the steps of a user's sequence that its reward does not need.
//
//   [dce, sroa, dce, instcombine]  becomes  [sroa, instcombine]
#include "core/search/runtime/algorithm.h"
#include "core/search/runtime/shortening.h"
#include "core/support/names.h"

using namespace llvm;

namespace phasewalk {
namespace {

struct MinimiseOptions {
  ListText sequence;
  std::string method = "iterative";
};

class Minimise final : public Algorithm {
public:
  Minimise(SearchContext &search, Sequence steps, const Minimiser &method)
      : Algorithm(search), steps(std::move(steps)), method(method) {}

  Task<Error> run() override {
    steps = search.referee.withoutBanned(std::move(steps));
    Ticket ticket = search.evaluate({.steps = steps});
    const JobReply &reply = co_await ticket;
    std::optional<Evaluation> given = reply.read<Evaluation>();
    if (!given)
      co_return stepError(reply.wasCancelled() ? "Stopped before the sequence had run once."
                                               : reply.error);
    search.best = {steps, given->cost, given->fingerprint};
    search.improvements = {{search.best, search.seconds}};
    Random random(search.options.seed);
    // What is left after a step has been dropped for making wrong code is minimised in its turn.
    co_await search.referee.settle();
    do
      co_await method.run(search.best.steps, keepsReward(search, reply.worker), random);
    while (co_await search.referee.settle());
    co_return Error::success();
  }

private:
  Sequence steps;
  const Minimiser &method;
};

MadeAlgorithm makeMinimise(SearchContext &search, const MinimiseOptions &options) {
  TRY_SET(Sequence steps, parseSequence(options.sequence));
  TRY_SET(const Minimiser *method, findRow(allMinimisers(), "method", options.method));
  search.referee.exempt(steps);
  return std::make_unique<Minimise>(search, std::move(steps), *method);
}

} // namespace

AlgorithmSpec minimiseSpec() {
  return AlgorithmSpec{.name = "minimise",
                       .command = Command::Minimise,
                       .description =
                           "Drops the steps of a sequence that its reward does not need.",
                       .defaultActions = ""}
      .withOptions<MinimiseOptions>(
          {{"sequence", &MinimiseOptions::sequence, "The steps to shorten."},
           {"method", &MinimiseOptions::method,
            "How to shorten them: iterative, bisection, reverse-bisection or random."}},
          makeMinimise);
}

} // namespace phasewalk
