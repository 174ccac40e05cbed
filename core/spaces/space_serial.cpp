// The serialised form: a record with one field, whose name gives the kind and the type.
#include "core/spaces/bounds.h"
#include "core/spaces/space_fields.h"
#include "core/spaces/space_json.h"
#include "core/support/error.h"

#include <cmath>

using namespace llvm;

namespace phasewalk {
namespace {

struct WireType {
  StringLiteral prefix;
  DType dtype;
};

constexpr WireType wireTypes[] = {{"boolean", DType::Bool},
                                  {"byte", DType::Int8},
                                  {"int64", DType::Int64},
                                  {"float", DType::Float32},
                                  {"double", DType::Float64}};

/// The protocol has no int32, and no range of int8.
DType elementType(DType dtype) { return dtype == DType::Int32 ? DType::Int64 : dtype; }
DType rangeType(DType dtype) { return dtype == DType::Int8 ? DType::Int64 : elementType(dtype); }

json::Value recordOf(DType dtype, StringRef suffix, json::Object content) {
  const auto *type = find_if(wireTypes, [&](const WireType &row) { return row.dtype == dtype; });
  return json::Object{{(type->prefix + suffix).str(), std::move(content)}};
}

json::Value writeBound(double bound, DType dtype, double extreme) {
  if (std::isinf(bound) || bound == extreme)
    return nullptr;
  return dtype == DType::Bool ? json::Value(bound != 0) : json::Value(bound);
}

json::Object writeRange(const Range &range, DType dtype) {
  auto [least, greatest] = extremesOf(dtype);
  json::Object written;
  auto write = [&](StringRef key, std::optional<double> bound, double extreme) {
    if (json::Value value = writeBound(bound.value_or(extreme), dtype, extreme); !value.getAsNull())
      written[key] = std::move(value);
  };
  write("min", range.min, least);
  write("max", range.max, greatest);
  return written;
}

json::Value write(const ScalarSpace &space) {
  DType dtype = rangeType(space.dtype);
  return recordOf(dtype, "_value", writeRange(space.range, dtype));
}

json::Value write(const SequenceSpace &space) {
  json::Object content{{"length_range", writeRange(space.length, DType::Int64)}};
  if (space.dtype == DType::Str || space.dtype == DType::Bytes)
    return json::Object{
        {space.dtype == DType::Str ? "string_value" : "bytes_sequence", std::move(content)}};
  content["scalar_range"] =
      writeRange(space.elements ? space.elements->range : Range(), rangeType(space.dtype));
  return recordOf(elementType(space.dtype), "_sequence", std::move(content));
}

json::Value write(const BoxSpace &space) {
  DType dtype = elementType(space.dtype);
  auto tensor = [&](ArrayRef<double> bounds, double extreme) {
    json::Array values;
    for (double bound : bounds)
      values.push_back(writeBound(bound, dtype, extreme));
    return json::Object{{"shape", space.shape}, {"value", std::move(values)}};
  };
  return recordOf(dtype, "_box",
                  json::Object{{"low", tensor(space.low, extremesOf(dtype).least)},
                               {"high", tensor(space.high, extremesOf(dtype).greatest)}});
}

json::Value write(const DictSpace &space) {
  json::Object members;
  for (const auto &[key, member] : space.members)
    members[key] = serializeSpace(member);
  return json::Object{{"space_dict", json::Object{{"space", std::move(members)}}}};
}

json::Value write(const DiscreteSpace &space) {
  return json::Object{{"discrete", json::Object{{"n", space.size}}}};
}

json::Value write(const NamedDiscreteSpace &space) {
  return json::Object{{"named_discrete", json::Object{{"name", space.names}}}};
}

json::Value write(const CommandlineSpace &space) {
  return json::Object{{"any_value", json::Object{{"name", space.names}}}};
}

Expected<ScalarSpace> readRange(Expected<SpaceFields> fields, DType dtype) {
  TRY(fields.takeError());
  TRY_SET(Range range, fields->range());
  auto [least, greatest] = extremesOf(dtype);
  return ScalarSpace{{range.min.value_or(least), range.max.value_or(greatest)}, dtype};
}

Expected<Space> readSequence(const SpaceFields &fields, DType dtype) {
  TRY_SET(ScalarSpace length, readRange(fields.record("length_range"), DType::Int64));
  SequenceSpace space{dtype, length.range};
  if (dtype != DType::Str && dtype != DType::Bytes) {
    TRY_SET(space.elements, readRange(fields.record("scalar_range"), rangeType(dtype)));
  }
  return Space{space};
}

Expected<Space> readBox(const SpaceFields &fields, DType dtype) {
  TRY_SET(SpaceFields low, fields.record("low"));
  TRY_SET(SpaceFields high, fields.record("high"));
  BoxSpace space{dtype, {}, {}, {}};
  TRY_SET(space.shape, low.shape());
  TRY_SET(std::vector<size_t> highShape, high.shape());
  if (highShape != space.shape)
    return inputError("A Box's 'low' and 'high' must have the same shape.");
  TRY_SET(space.low, low.bounds("value", space.shape, extremesOf(dtype).least));
  TRY_SET(space.high, high.bounds("value", space.shape, extremesOf(dtype).greatest));
  return Space{std::move(space)};
}

Expected<Space> readSerialDict(const SpaceFields &fields) {
  const json::Value *value = fields.find("space");
  TRY(fields.record("space").takeError());
  DictSpace space;
  if (!value)
    return Space{space};
  for (const auto *entry : json::sortedElements(*value->getAsObject())) {
    TRY_SET(Space member, deserializeSpace(entry->second));
    space.members.emplace_back(entry->first.str(), std::move(member));
  }
  return Space{space};
}

} // namespace

json::Value serializeSpace(const Space &space) {
  return std::visit([](const auto &kind) { return write(kind); }, space.kind);
}

Expected<Space> deserializeSpace(const json::Value &record) {
  const json::Object *object = record.getAsObject();
  if (!object || object->size() != 1)
    return inputError("A serialised space is an object with one field, such as 'discrete'.");
  StringRef field = object->begin()->first;
  TRY_SET(SpaceFields fields, SpaceFields::of(object->begin()->second, ("'" + field + "'").str()));

  if (field == "string_value" || field == "bytes_sequence")
    return readSequence(fields, field == "string_value" ? DType::Str : DType::Bytes);
  if (field == "space_dict")
    return readSerialDict(fields);
  if (field == "discrete") {
    TRY_SET(size_t size, fields.count("n"));
    return Space{DiscreteSpace{size}};
  }
  if (field == "named_discrete" || field == "any_value") {
    TRY_SET(std::vector<std::string> names, fields.names("name"));
    if (field == "named_discrete")
      return Space{NamedDiscreteSpace{names}};
    return Space{CommandlineSpace{{names}, std::vector<std::string>(names.size())}};
  }
  auto [prefix, kind] = field.split('_');
  for (const WireType &type : wireTypes) {
    if (type.prefix != prefix)
      continue;
    if (kind == "sequence")
      return readSequence(fields, type.dtype);
    if (kind == "box")
      return readBox(fields, type.dtype);
    if (kind == "value" && type.dtype != DType::Int8) {
      TRY_SET(ScalarSpace scalar, readRange(fields, type.dtype));
      return Space{scalar};
    }
  }
  return inputError("'" + field + "' is not a kind of serialised space.");
}

} // namespace phasewalk
