#include "core/check/verdict.h"

using namespace llvm;

namespace phasewalk::check {
namespace {

constexpr std::array<StringLiteral, 3> statusNames = {"passed", "failed", "not-checked"};

} // namespace

json::Value toJSON(const CheckRequest &request) {
  return json::Object{{"steps", request.steps},
                      {"needsEvidence", request.needsEvidence},
                      {"exempt", request.exempt}};
}

bool fromJSON(const json::Value &value, CheckRequest &request, json::Path path) {
  json::ObjectMapper in(value, path);
  return in && in.map("steps", request.steps) &&
         in.mapOptional("needsEvidence", request.needsEvidence) &&
         in.mapOptional("exempt", request.exempt);
}

json::Value toJSON(const Difference &difference) {
  return json::Object{{"function", difference.function},
                      {"input", difference.input},
                      {"before", difference.before},
                      {"after", difference.after}};
}

bool fromJSON(const json::Value &value, Difference &difference, json::Path path) {
  json::ObjectMapper in(value, path);
  return in && in.map("function", difference.function) && in.map("input", difference.input) &&
         in.map("before", difference.before) && in.map("after", difference.after);
}

json::Value toJSON(const Verdict &verdict) {
  json::Object described{{"status", statusNames[verdict.status]},
                         {"summary", verdict.summary},
                         {"coverage", verdict.coverage},
                         {"inputs", verdict.inputs},
                         {"errors", json::Array()}};
  if (verdict.status == Verdict::Failed) {
    described["errors"] = json::Array{verdict.error};
    described["culprit"] =
        json::Object{{"step", verdict.culprit + 1}, {"action", verdict.culpritAction}};
  }
  if (verdict.difference)
    described["difference"] = *verdict.difference;
  return described;
}

bool fromJSON(const json::Value &value, Verdict &verdict, json::Path path) {
  json::ObjectMapper in(value, path);
  std::string status;
  std::vector<std::string> errors;
  if (!in || !in.map("status", status) || !in.map("summary", verdict.summary) ||
      !in.map("coverage", verdict.coverage) || !in.map("inputs", verdict.inputs) ||
      !in.map("errors", errors) || !in.map("difference", verdict.difference))
    return false;
  verdict.status = static_cast<Verdict::Status>(find(statusNames, status) - statusNames.begin());
  const json::Value *culprit = value.getAsObject()->get("culprit");
  if (!culprit || errors.empty())
    return verdict.status != Verdict::Failed;
  verdict.error = errors.front();
  json::ObjectMapper step(*culprit, path);
  if (!step || !step.map("step", verdict.culprit) || verdict.culprit == 0)
    return false;
  --verdict.culprit;
  return step.map("action", verdict.culpritAction);
}

} // namespace phasewalk::check
