#include "core/spaces/space_json.h"

#include "core/spaces/bounds.h"
#include "core/spaces/space_fields.h"
#include "core/support/names.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSet.h"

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

Expected<std::optional<std::string>> readText(const SpaceFields &fields, StringRef key) {
  const json::Value *value = fields.find(key);
  if (!value)
    return std::nullopt;
  if (std::optional<StringRef> text = value->getAsString())
    return text->str();
  return inputError("A space's '" + key + "' must be text.");
}

/// Reads the field "dtype", and accepts only the types up to `last` in the order of DType.
Expected<DType> readDType(const SpaceFields &fields, DType fallback, DType last = DType::Float64) {
  TRY_SET(std::optional<std::string> name, readText(fields, "dtype"));
  if (!name)
    return fallback;
  if (std::optional<DType> dtype = dtypeNamed(*name); dtype && *dtype <= last)
    return *dtype;
  SmallVector<StringRef> known;
  for (int dtype = 0; dtype <= static_cast<int>(last); ++dtype)
    known.push_back(nameOf(static_cast<DType>(dtype)));
  return unknownName("dtype for this space", *name, known);
}

Expected<Space> readScalar(const SpaceFields &fields) {
  ScalarSpace space;
  TRY_SET(space.range, fields.range());
  TRY_SET(space.dtype, readDType(fields, space.dtype));
  return Space{space};
}

Expected<Space> readSequence(const SpaceFields &fields) {
  SequenceSpace space;
  TRY_SET(space.dtype, readDType(fields, space.dtype, DType::Bytes));
  if (fields.find("sizeRange")) {
    TRY_SET(SpaceFields length, fields.record("sizeRange"));
    TRY_SET(space.length, length.range());
  }
  if (fields.find("scalarRange")) {
    TRY_SET(SpaceFields elements, fields.record("scalarRange"));
    TRY_SET(Space scalar, readScalar(elements));
    space.elements = std::get<ScalarSpace>(scalar.kind);
  }
  TRY_SET(std::optional<std::string> format, readText(fields, "opaqueDataFormat"));
  space.format = format.value_or("");
  return Space{space};
}

Expected<Space> readBox(const SpaceFields &fields) {
  BoxSpace space;
  TRY_SET(space.dtype, readDType(fields, space.dtype));
  TRY_SET(space.shape, fields.shape());
  auto [least, greatest] = extremesOf(DType::Float64);
  TRY_SET(space.low, fields.bounds("low", space.shape, least));
  TRY_SET(space.high, fields.bounds("high", space.shape, greatest));
  return Space{std::move(space)};
}

Expected<Space> readDict(const SpaceFields &fields) {
  auto malformed = [] { return inputError("A Dict's 'members' must be a list of [key, space]."); };
  const json::Value *members = fields.find("members");
  if (!members || !members->getAsArray())
    return malformed();
  DictSpace space;
  StringSet<> keys;
  for (const json::Value &member : *members->getAsArray()) {
    const json::Array *pair = member.getAsArray();
    std::optional<StringRef> key =
        pair && pair->size() == 2 ? pair->front().getAsString() : std::nullopt;
    if (!key)
      return malformed();
    if (!keys.insert(*key).second)
      return inputError("A Dict has the key '" + *key + "' twice.");
    TRY_SET(Space read, readDescribedSpace(pair->back()));
    space.members.emplace_back(*key, std::move(read));
  }
  return Space{space};
}

Expected<Space> readDiscrete(const SpaceFields &fields) {
  TRY_SET(size_t size, fields.count("n"));
  return Space{DiscreteSpace{size}};
}

Expected<Space> readNamedDiscrete(const SpaceFields &fields) {
  TRY_SET(std::vector<std::string> names, fields.names("names"));
  return Space{NamedDiscreteSpace{std::move(names)}};
}

Expected<Space> readCommandline(const SpaceFields &fields) {
  CommandlineSpace space;
  TRY_SET(space.names, fields.names("names"));
  space.descriptions.resize(space.names.size());
  if (fields.find("descriptions")) {
    TRY_SET(space.descriptions, fields.names("descriptions"));
  }
  if (space.descriptions.size() != space.names.size())
    return inputError("A Commandline needs one description for each name.");
  return Space{std::move(space)};
}

struct Kind {
  StringLiteral name;
  Expected<Space> (*read)(const SpaceFields &);
};

constexpr Kind kinds[] = {{"Scalar", readScalar},
                          {"Sequence", readSequence},
                          {"Box", readBox},
                          {"Dict", readDict},
                          {"Discrete", readDiscrete},
                          {"NamedDiscrete", readNamedDiscrete},
                          {"Commandline", readCommandline}};

} // namespace

json::Value describeSpace(const Space &space) {
  json::Object described = std::visit([](const auto &kind) { return describe(kind); }, space.kind);
  if (space.name)
    described["name"] = *space.name;
  return described;
}

Expected<Space> readDescribedSpace(const json::Value &description) {
  TRY_SET(SpaceFields fields, SpaceFields::of(description, "A space"));
  TRY_SET(std::optional<std::string> kindName, readText(fields, "kind"));
  TRY_SET(const Kind *kind, findRow<Kind>(kinds, "kind of space", kindName.value_or("")));
  TRY_SET(Space space, kind->read(fields));
  TRY_SET(space.name, readText(fields, "name"));
  return space;
}

} // namespace phasewalk
