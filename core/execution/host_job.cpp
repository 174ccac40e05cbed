#include "core/execution/host_job.h"

#include "core/support/error.h"

#include "llvm/Support/Base64.h"

using namespace llvm;

namespace phasewalk {
namespace {

constexpr StringLiteral jobPrefix = "job/";

} // namespace

Expected<JobAnswer> askHost(const Subject &subject, StringRef kind,
                            function_ref<Expected<std::string>()> makeObject) {
  std::string name = (jobPrefix + kind + "/" + subject.state.key.hex()).str();
  auto answer = subject.assets.find(name);
  if (answer == subject.assets.end()) {
    Expected<std::string> object = makeObject();
    if (!object)
      return JobAnswer{json::Object{{"error", json::fixUTF8(toString(object.takeError()))}}, ""};
    return make_error<Failure>(Failure::NeedsAsset, name + ":" + encodeBase64(*object));
  }
  auto [line, body] = StringRef(answer->second).split('\n');
  TRY_SET(json::Value fields, json::parse(line));
  if (!fields.getAsObject())
    return inputError("Bad request: a job's answer starts with a JSON object.");
  return JobAnswer{std::move(*fields.getAsObject()), body};
}

void forgetJobAnswers(Assets &assets) {
  for (auto &asset : make_early_inc_range(assets))
    if (asset.getKey().starts_with(jobPrefix))
      assets.erase(asset.getKey());
}

} // namespace phasewalk
