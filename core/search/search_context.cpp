#include "core/search/search_context.h"

using namespace llvm;

namespace phasewalk {

uint64_t SearchContext::submit(EvaluationRequest request, int preferredWorker) {
  request.cost = reward.cost->name;
  return scheduler.submit("evaluate", request, preferredWorker);
}

Task<Outcome> SearchContext::outcome(uint64_t ticket) {
  JobReply reply = co_await scheduler.reply(ticket);
  Outcome outcome{.worker = reply.worker};
  json::Path::Root root;
  if (Evaluation evaluation; fromJSON(reply.result, evaluation, root))
    outcome.evaluation = evaluation;
  else if (reply.error.empty())
    outcome.cancelled = true;
  else
    warn(reply.error);
  co_return outcome;
}

double SearchContext::rewardAt(double cost) const {
  return (start.cost - cost) / reward.denominator(start.cost, baselines.at(reward.baseline));
}

bool SearchContext::offer(const Evaluation &evaluation, function_ref<Sequence()> steps) {
  if (evaluation.cost >= best.cost || areClose(rewardAt(evaluation.cost), rewardAt(best.cost)))
    return false;
  best = {steps(), evaluation.cost, evaluation.fingerprint};
  return true;
}

void SearchContext::log(const Twine &line) { lines.push_back(line.str()); }

void SearchContext::warn(const Twine &message) {
  constexpr size_t mostKept = 50;
  std::string text = message.str();
  auto found = find_if(warnings, [&](const auto &warning) { return warning.first == text; });
  if (found != warnings.end())
    ++found->second;
  else if (warnings.size() < mostKept)
    warnings.emplace_back(text, 1);
}

json::Array SearchContext::describeWarnings() const {
  json::Array described;
  for (const auto &[text, count] : warnings)
    described.push_back(count == 1 ? text : text + " (" + std::to_string(count) + " times)");
  return described;
}

} // namespace phasewalk
