#include "core/spaces/space_json.h"

#include "llvm/ADT/STLExtras.h"

#include <cmath>

using namespace llvm;

namespace phasewalk {
namespace {

json::Value describeBound(double bound) {
  if (std::isinf(bound))
    return bound > 0 ? "inf" : "-inf";
  return bound;
}

json::Object describe(const Range &range) {
  json::Object described;
  if (range.min)
    described["min"] = describeBound(*range.min);
  if (range.max)
    described["max"] = describeBound(*range.max);
  return described;
}

json::Object describe(const ScalarSpace &space) {
  json::Object described = describe(space.range);
  described["kind"] = "Scalar";
  described["dtype"] = nameOf(space.dtype);
  return described;
}

json::Object describe(const SequenceSpace &space) {
  json::Object described{
      {"kind", "Sequence"}, {"dtype", nameOf(space.dtype)}, {"sizeRange", describe(space.length)}};
  if (space.elements)
    described["scalarRange"] = describe(*space.elements);
  if (!space.format.empty())
    described["opaqueDataFormat"] = space.format;
  return described;
}

json::Object describe(const BoxSpace &space) {
  auto bounds = [](ArrayRef<double> each) {
    return !each.empty() && all_equal(each) ? describeBound(each.front())
                                            : json::Array(map_range(each, describeBound));
  };
  return json::Object{{"kind", "Box"},
                      {"dtype", nameOf(space.dtype)},
                      {"shape", space.shape},
                      {"low", bounds(space.low)},
                      {"high", bounds(space.high)}};
}

json::Object describe(const DictSpace &space) {
  json::Array members;
  for (const auto &[key, member] : space.members)
    members.push_back(json::Array{key, describeSpace(member)});
  return json::Object{{"kind", "Dict"}, {"members", std::move(members)}};
}

json::Object describe(const DiscreteSpace &space) {
  return json::Object{{"kind", "Discrete"}, {"n", space.size}};
}

json::Object describe(const NamedDiscreteSpace &space) {
  return json::Object{{"kind", "NamedDiscrete"}, {"n", space.names.size()}, {"names", space.names}};
}

json::Object describe(const CommandlineSpace &space) {
  return json::Object{{"kind", "Commandline"},
                      {"n", space.names.size()},
                      {"names", space.names},
                      {"descriptions", space.descriptions}};
}

} // namespace

json::Value describeSpace(const Space &space) {
  json::Object described = std::visit([](const auto &kind) { return describe(kind); }, space.kind);
  if (space.name)
    described["name"] = *space.name;
  return described;
}

} // namespace phasewalk
