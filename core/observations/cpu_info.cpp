#include "core/observations/cpu_info.h"

#include "core/support/error.h"

using namespace llvm;

namespace phasewalk {
namespace {

std::vector<std::string> numberKeys() {
  std::vector<std::string> keys = {"cores_count"};
  for (StringRef cache : {"l1i", "l1d", "l2", "l3", "l4"})
    for (StringRef measure : {"size", "count"})
      keys.push_back((cache + "_cache_" + measure).str());
  return keys;
}

} // namespace

Space cpuInfoSpace() {
  DictSpace space({{"name", {SequenceSpace{DType::Str}}}});
  for (const std::string &key : numberKeys())
    space.members.emplace_back(key, Space{ScalarSpace{{-1, std::nullopt}, DType::Int64}});
  return {space};
}

Expected<Datum> cpuInfo(const Subject &subject) {
  TRY_SET(StringRef text, subject.asset("cpu-info"));
  TRY_SET(json::Value parsed, json::parse(text));
  const json::Object *known = parsed.getAsObject();
  if (!known)
    return inputError("The host's description of the processor is not a JSON object.");

  Dictionary info = {{"name", Datum::text(known->getString("name").value_or("").str())}};
  for (const std::string &key : numberKeys())
    info.emplace_back(key, Datum::integer(known->getInteger(key).value_or(-1)));
  return Datum{std::move(info)};
}

} // namespace phasewalk
