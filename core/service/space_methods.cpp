#include "core/service/methods.h"
#include "core/spaces/bounds.h"
#include "core/spaces/space_json.h"
#include "core/support/names.h"
#include "core/support/random.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace phasewalk::methods {
namespace {

const json::Value &fieldOf(const Service::Call &call, StringRef key) {
  static const json::Value absent = nullptr;
  const json::Value *value = call.request.getAsObject()->get(key);
  return value ? *value : absent;
}

/// The inverse of encodeDatum, but that a plain number has no type, and that {"$number": text}
/// holds one which JSON cannot. web/engine/spaces.ts is the other end.
Expected<Datum> decodeDatum(const json::Value &value, Blobs &blobs) {
  if (std::optional<bool> flag = value.getAsBoolean())
    return Datum{Number{DType::Bool, static_cast<double>(*flag)}};
  if (std::optional<double> number = value.getAsNumber())
    return Datum{Number{DType::Untyped, *number}};
  if (std::optional<StringRef> text = value.getAsString())
    return Datum::text(text->str());
  if (const json::Array *elements = value.getAsArray()) {
    List list;
    for (const json::Value &element : *elements) {
      TRY_SET(list.emplace_back(), decodeDatum(element, blobs));
    }
    return Datum{std::move(list)};
  }
  const json::Object *object = value.getAsObject();
  if (!object)
    return inputError("Bad request: not a value.");
  if (double number = 0; to_float(object->getString("$number").value_or("none"), number))
    return Datum{Number{DType::Untyped, number}};
  if (const json::Object *members = object->getObject("$dictionary")) {
    Dictionary dictionary;
    for (const auto &[key, member] : *members) {
      TRY_SET(Datum decoded, decodeDatum(member, blobs));
      dictionary.emplace_back(key.str(), std::move(decoded));
    }
    return Datum{std::move(dictionary)};
  }
  Fields in(value);
  std::optional<DType> dtype = dtypeNamed(in.get<std::string>("$tensor"));
  auto length = in.get<uint64_t>("length");
  auto blob = in.get<uint64_t>("blob");
  TRY(in.check());
  if (!dtype || blob >= blobs.size())
    return inputError("Bad request: not a tensor.");
  return Datum{Tensor{*dtype, {static_cast<size_t>(length)}, std::move(blobs[blob])}};
}

/// Nested lists, with a typed array for each innermost row that one can hold.
Datum nest(DType dtype, ArrayRef<size_t> shape, ArrayRef<double> elements) {
  if (shape.empty())
    return {Number{dtype, elements.front()}};
  auto isWide = [](double element) {
    return std::abs(element) > extremesOf(DType::Int32).greatest;
  };
  if (shape.size() == 1 && dtype != DType::Bool &&
      !(dtype == DType::Int64 && any_of(elements, isWide)))
    return {Tensor::of(dtype, elements)};
  List rows;
  for (size_t row = 0; row < shape.front(); ++row) {
    size_t width = elements.size() / shape.front();
    rows.push_back(nest(dtype, shape.drop_front(), elements.slice(row * width, width)));
  }
  return {std::move(rows)};
}

Datum forJavaScript(Datum sample) {
  if (const auto *tensor = sample.as<Tensor>())
    return nest(tensor->dtype, tensor->shape, tensor->elements());
  if (auto *dictionary = std::get_if<Dictionary>(&sample.content))
    for (auto &[key, member] : *dictionary)
      member = forJavaScript(std::move(member));
  return sample;
}

Expected<const NamedDiscreteSpace *> namesOf(const Space &space) {
  if (const auto *named = std::get_if<NamedDiscreteSpace>(&space.kind))
    return named;
  if (const auto *commandline = std::get_if<CommandlineSpace>(&space.kind))
    return commandline;
  return inputError("Only NamedDiscrete and Commandline spaces have names for their members.");
}

struct Operation {
  StringLiteral name;
  Expected<json::Value> (*run)(const Space &, Service::Call &);
};

constexpr Operation operations[] = {
    {"describe",
     [](const Space &space, Service::Call &) -> Expected<json::Value> {
       return describeSpace(space);
     }},
    {"serialize",
     [](const Space &space, Service::Call &) -> Expected<json::Value> {
       return serializeSpace(space);
     }},
    {"contains",
     [](const Space &space, Service::Call &call) -> Expected<json::Value> {
       TRY_SET(Datum value, decodeDatum(fieldOf(call, "value"), call.input));
       return space.contains(value);
     }},
    {"equals",
     [](const Space &space, Service::Call &call) -> Expected<json::Value> {
       TRY_SET(Space other, readDescribedSpace(fieldOf(call, "other")));
       return space == other;
     }},
    {"sample",
     [](const Space &space, Service::Call &call) -> Expected<json::Value> {
       Fields in(call.request);
       auto seed = in.get<uint64_t>("seed");
       auto draw = in.get<uint64_t>("draw");
       TRY(in.check());
       Random random(seed, static_cast<uint32_t>(draw));
       TRY_SET(Datum sample, space.sample(random));
       return encodeDatum(forJavaScript(std::move(sample)), call.output);
     }},
    {"format",
     [](const Space &space, Service::Call &call) -> Expected<json::Value> {
       Fields in(call.request);
       auto indices = in.get<std::vector<int>>("indices");
       TRY(in.check());
       TRY_SET(const NamedDiscreteSpace *named, namesOf(space));
       if (any_of(indices, [](int index) { return index < 0; }))
         return inputError("An index cannot be negative.");
       return named->toString(std::vector<size_t>(indices.begin(), indices.end()));
     }},
    {"parse",
     [](const Space &space, Service::Call &call) -> Expected<json::Value> {
       Fields in(call.request);
       auto text = in.get<std::string>("text");
       TRY(in.check());
       TRY_SET(const NamedDiscreteSpace *named, namesOf(space));
       return named->fromString(text);
     }},
};

} // namespace

/// Does one of the operations on the space that the request describes, or gives serialised.
Expected<json::Value> space(Service::Call &call) {
  Fields in(call.request);
  auto name = in.get<std::string>("operation");
  bool isSerialized = in.get("isSerialized", false);
  TRY(in.check());
  TRY_SET(const Operation *operation, findRow<Operation>(operations, "operation", name));
  TRY_SET(Space read,
          (isSerialized ? deserializeSpace : readDescribedSpace)(fieldOf(call, "space")));
  return operation->run(read, call);
}

} // namespace phasewalk::methods
