#include "core/spaces/space.h"

#include "core/spaces/bounds.h"
#include "core/support/names.h"
#include "core/support/random.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MathExtras.h"

#include <cmath>

using namespace llvm;

namespace phasewalk {
namespace {

bool fits(Number number, DType dtype) {
  if (number.dtype != DType::Untyped)
    return fits(number.dtype, dtype);
  if (dtype == DType::Bool || dtype > DType::Float64)
    return false;
  if (!isInteger(dtype))
    return true;
  auto [least, greatest] = extremesOf(dtype);
  return number.value == std::trunc(number.value) && least <= number.value &&
         number.value < greatest + 1;
}

double castTo(DType dtype, double value) {
  if (dtype == DType::Bool)
    return value != 0;
  if (dtype == DType::Float32)
    return static_cast<float>(value);
  if (!isInteger(dtype))
    return value;
  auto [least, greatest] = extremesOf(dtype);
  return std::trunc(std::clamp(value, least, std::nextafter(greatest + 1, 0.0)));
}

/// A float32 space compares at its own precision, or 0.1 would be outside [0.1, 1].
bool isWithin(DType dtype, double low, double value, double high) {
  auto round = [&](double number) {
    return dtype == DType::Float32 ? castTo(dtype, number) : number;
  };
  return round(low) <= round(value) && round(value) <= round(high);
}

template <typename Member>
const Member *lookup(const std::vector<std::pair<std::string, Member>> &members, StringRef key) {
  auto found = find_if(members, [&](const auto &member) { return member.first == key; });
  return found == members.end() ? nullptr : &found->second;
}

/// Appends the numbers of a tensor or of nested lists, if they have exactly `shape`.
bool flatten(const Datum &value, ArrayRef<size_t> shape, std::vector<Number> &numbers) {
  if (const auto *number = value.as<Number>()) {
    numbers.push_back(*number);
    return shape.empty();
  }
  if (const auto *tensor = value.as<Tensor>()) {
    for (double element : tensor->elements())
      numbers.push_back({tensor->dtype, element});
    return shape.equals(tensor->shape);
  }
  const auto *list = value.as<List>();
  return list && !shape.empty() && list->size() == shape.front() &&
         all_of(*list, [&](const Datum &element) {
           return flatten(element, shape.drop_front(), numbers);
         });
}

// Membership.

bool holds(const ScalarSpace &space, const Datum &value) {
  const auto *number = value.as<Number>();
  auto [least, greatest] = extremesOf(DType::Float64);
  return number && fits(*number, space.dtype) &&
         isWithin(space.dtype, space.range.min.value_or(least), number->value,
                  space.range.max.value_or(greatest));
}

bool holds(const SequenceSpace &space, const Datum &value) {
  const auto *tensor = value.as<Tensor>();
  const auto *list = value.as<List>();
  auto hasLength = [&](size_t length) {
    return space.length.contains(static_cast<double>(length));
  };
  if (space.dtype == DType::Str || space.dtype == DType::Bytes) {
    auto isOfType = [&](const Tensor *candidate) {
      return candidate && candidate->dtype == space.dtype;
    };
    if (space.format == SequenceSpace::listFormat)
      return list && hasLength(list->size()) &&
             all_of(*list, [&](const Datum &element) { return isOfType(element.as<Tensor>()); });
    // The length of text is in characters, so skip UTF-8's continuation bytes, which begin with 10.
    auto counts = [&](char byte) { return space.dtype == DType::Bytes || (byte & 0xC0) != 0x80; };
    return isOfType(tensor) && hasLength(count_if(tensor->bytes, counts));
  }

  ScalarSpace elements = space.elements.value_or(ScalarSpace{{}, space.dtype});
  auto holdsAll = [&](const Tensor &numbers) {
    return fits(numbers.dtype, elements.dtype) && all_of(numbers.elements(), [&](double element) {
             return holds(elements, {Number{numbers.dtype, element}});
           });
  };
  // A matrix is a sequence of its rows.
  if (list)
    return hasLength(list->size()) && all_of(*list, [&](const Datum &element) {
             const auto *row = element.as<Tensor>();
             return row ? holdsAll(*row) : holds(elements, element);
           });
  return tensor && !tensor->shape.empty() && hasLength(tensor->shape.front()) && holdsAll(*tensor);
}

bool holds(const BoxSpace &space, const Datum &value) {
  std::vector<Number> numbers;
  return flatten(value, space.shape, numbers) && numbers.size() == space.low.size() &&
         all_of(zip(numbers, space.low, space.high), [&](const auto &element) {
           auto [number, low, high] = element;
           return fits(number, space.dtype) && isWithin(space.dtype, low, number.value, high);
         });
}

bool holds(const DictSpace &space, const Datum &value) {
  const auto *dictionary = value.as<Dictionary>();
  return dictionary && dictionary->size() == space.members.size() &&
         all_of(space.members, [&](const auto &member) {
           const Datum *entry = lookup(*dictionary, member.first);
           return entry && member.second.contains(*entry);
         });
}

bool holds(const DiscreteSpace &space, const Datum &value) {
  return holds(ScalarSpace{{0, static_cast<double>(space.size) - 1}, DType::Int64}, value);
}

bool holds(const NamedDiscreteSpace &space, const Datum &value) {
  return holds(DiscreteSpace{space.names.size()}, value);
}

// Sampling.

Expected<Datum> draw(const ScalarSpace &space, Random &random) {
  auto finite = [](std::optional<double> bound) {
    return bound && std::isfinite(*bound) ? bound : std::nullopt;
  };
  std::optional<double> min = finite(space.range.min);
  std::optional<double> max = finite(space.range.max);
  // An absent bound is 0 or 1, unless that would fall on the wrong side of the other.
  double low = min.value_or(max && *max < 0 ? *max - 1 : 0);
  double high = max.value_or(low > 1 ? low + 1 : 1);
  return Datum{Number{space.dtype, castTo(space.dtype, std::lerp(low, high, random.uniform()))}};
}

Expected<Datum> draw(const SequenceSpace &, Random &) {
  return inputError("Sampling a Sequence space is not implemented.");
}

Expected<Datum> draw(const BoxSpace &space, Random &random) {
  auto exponential = [&] { return -std::log(1 - random.uniform()); };
  std::vector<double> elements;
  for (auto [low, high] : zip(space.low, space.high)) {
    double element = 0;
    if (std::isfinite(low) && std::isfinite(high)) {
      element = std::lerp(low, high + (isInteger(space.dtype) ? 1 : 0), random.uniform());
    } else if (std::isfinite(low)) {
      element = low + exponential();
    } else if (std::isfinite(high)) {
      element = high - exponential();
    } else {
      double radius = std::sqrt(2 * exponential());
      element = radius * std::cos(2 * numbers::pi * random.uniform());
    }
    if (space.dtype == DType::Bool)
      element = std::clamp(element, 0.0, 1.0);
    elements.push_back(castTo(space.dtype, isInteger(space.dtype) ? std::floor(element) : element));
  }
  return Datum{Tensor::of(space.dtype, elements, space.shape)};
}

Expected<Datum> draw(const DictSpace &space, Random &random) {
  Dictionary dictionary;
  for (const auto &[key, member] : space.members) {
    TRY_SET(Datum value, member.sample(random));
    dictionary.emplace_back(key, std::move(value));
  }
  return Datum{std::move(dictionary)};
}

Expected<Datum> draw(const DiscreteSpace &space, Random &random) {
  if (space.size == 0)
    return inputError("An empty space has no sample.");
  return Datum::integer(static_cast<int64_t>(random.below(space.size)));
}

Expected<Datum> draw(const NamedDiscreteSpace &space, Random &random) {
  return draw(DiscreteSpace{space.names.size()}, random);
}

} // namespace

BoxSpace BoxSpace::vector(DType dtype, size_t size, double low, double high) {
  return {dtype, {size}, std::vector(size, low), std::vector(size, high)};
}

bool BoxSpace::operator==(const BoxSpace &other) const {
  // NumPy's allclose, which Gym uses.
  auto close = [](double a, double b) {
    return a == b || (std::isfinite(b) && std::abs(a - b) <= 1e-8 + (1e-5 * std::abs(b)));
  };
  return shape == other.shape && std::ranges::equal(low, other.low, close) &&
         std::ranges::equal(high, other.high, close);
}

DictSpace::DictSpace() = default;
DictSpace::DictSpace(std::vector<std::pair<std::string, Space>> members)
    : members(std::move(members)) {}
DictSpace::DictSpace(const DictSpace &) = default;
DictSpace &DictSpace::operator=(const DictSpace &) = default;
DictSpace::~DictSpace() = default;

bool DictSpace::operator==(const DictSpace &other) const {
  return members.size() == other.members.size() && all_of(members, [&](const auto &member) {
           const Space *counterpart = lookup(other.members, member.first);
           return counterpart && *counterpart == member.second;
         });
}

Expected<size_t> NamedDiscreteSpace::indexOf(StringRef name) const {
  if (auto found = find(names, name); found != names.end())
    return found - names.begin();
  return unknownName("name", name, SmallVector<StringRef>(names.begin(), names.end()));
}

Expected<std::string> NamedDiscreteSpace::toString(ArrayRef<size_t> indices) const {
  for (size_t index : indices)
    if (index >= names.size())
      return inputError("Index " + Twine(index) + " is out of range: the space has " +
                        Twine(names.size()) + " names.");
  return join(map_range(indices, [&](size_t index) -> StringRef { return names[index]; }), " ");
}

Expected<std::vector<size_t>> NamedDiscreteSpace::fromString(StringRef text) const {
  SmallVector<StringRef> words;
  SplitString(text, words);
  std::vector<size_t> indices;
  for (StringRef word : words) {
    TRY_SET(indices.emplace_back(), indexOf(word));
  }
  return indices;
}

bool NamedDiscreteSpace::operator==(const NamedDiscreteSpace &other) const {
  return std::ranges::is_permutation(names, other.names);
}

bool Space::contains(const Datum &value) const {
  return std::visit([&](const auto &space) { return holds(space, value); }, kind);
}

Expected<Datum> Space::sample(Random &random) const {
  return std::visit([&](const auto &space) { return draw(space, random); }, kind);
}

Datum Space::zero() const {
  if (const auto *scalar = std::get_if<ScalarSpace>(&kind))
    return {Number{scalar->dtype, 0}};
  if (const auto *sequence = std::get_if<SequenceSpace>(&kind))
    return sequence->format == SequenceSpace::listFormat ? Datum{List{}}
                                                         : Datum{Tensor::of(sequence->dtype, {})};
  if (const auto *box = std::get_if<BoxSpace>(&kind))
    return {Tensor::of(box->dtype, std::vector(box->low.size(), 0.0), box->shape)};
  if (const auto *dict = std::get_if<DictSpace>(&kind)) {
    Dictionary dictionary;
    for (const auto &[key, member] : dict->members)
      dictionary.emplace_back(key, member.zero());
    return {std::move(dictionary)};
  }
  return Datum::integer(0);
}

bool Space::operator==(const Space &) const = default;

} // namespace phasewalk
