#include "core/search/runtime/search_context.h"

using namespace llvm;

namespace phasewalk {

SearchContext &SearchContext::searchSample(uint64_t sampleSize) {
  CommonOptions unchecked = options;
  unchecked.validate = false;
  ofSample = std::make_unique<SearchContext>(
      unchecked, reward, ActionChoice{actions, actionSet, form},
      SearchSetting{.workers = workers, .isIr = isIr, .backEnd = backEnd});
  ofSample->scheduler = scheduler.forSample(sampleSize);
  ofSample->referee.takeRulesOf(referee);
  advanceTo(seconds);
  return *ofSample;
}

void SearchContext::advanceTo(double now) {
  seconds = now;
  if (ofSample) {
    ofSample->seconds = now;
    ofSample->stopped |= stopped;
  }
}

void SearchContext::grant(double moreSeconds, uint64_t moreEvaluations) {
  firstSecond = seconds;
  lastSecond = moreSeconds > 0 ? seconds + moreSeconds : INFINITY;
  lastEvaluation = moreEvaluations > 0 ? evaluations + moreEvaluations : UINT64_MAX;
  if (!stopped)
    scheduler.reopen();
}

double SearchContext::shareUsed() const {
  if (lastEvaluation != UINT64_MAX)
    return static_cast<double>(evaluations) / static_cast<double>(lastEvaluation);
  return (seconds - firstSecond) / (lastSecond - firstSecond);
}

void SearchContext::stopAtLimit(const Twine &reason) {
  warn(reason);
  stopped = true;
}

Ticket SearchContext::evaluate(EvaluationRequest request, int preferredWorker) {
  request.cost = reward.cost->name;
  return scheduler.submit(request, preferredWorker);
}

Ticket SearchContext::measure(Sequence steps, int preferredWorker) {
  return scheduler.submitBeyondBudget(EvaluationRequest{std::move(steps), reward.cost->name.str()},
                                      preferredWorker);
}

Ticket SearchContext::trace(TraceRequest request, int preferredWorker) {
  request.cost = reward.cost->name;
  return scheduler.submit(request, preferredWorker);
}

Scheduler::Pause SearchContext::countEvaluation() {
  constexpr uint64_t evaluationsPerTurn = 8192;
  return scheduler.yieldIf(++evaluations % evaluationsPerTurn == 0);
}

double SearchContext::rewardAt(double cost) const {
  return (start.cost - cost) / reward.denominator(start.cost, baselines.at(reward.baseline).cost);
}

bool SearchContext::isBetter(double cost, double than) const {
  return cost < than && !areClose(rewardAt(cost), rewardAt(than));
}

bool SearchContext::offer(double cost, Hash fingerprint, function_ref<Sequence()> steps) {
  if (!isBetter(cost, best.cost))
    return false;
  Sequence path = steps();
  if (!referee.allows(path))
    return false;
  best = {std::move(path), cost, fingerprint};
  improvements.push_back({best, seconds, evaluations});
  return true;
}

void SearchContext::forgetBanned() {
  llvm::erase_if(improvements, [&](const Candidate &each) { return !referee.allows(each.steps); });
  if (improvements.empty())
    improvements.push_back({start, seconds, evaluations});
  if (!referee.allows(best.steps))
    best = static_cast<const Candidate &>(improvements.back());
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

std::vector<std::string> SearchContext::describeWarnings() const {
  std::vector<std::string> described;
  described.reserve(warnings.size());
  for (const auto &[text, count] : warnings)
    described.push_back(count == 1 ? text : text + " (" + std::to_string(count) + " times)");
  return described;
}

} // namespace phasewalk
