// The rules of spaces that need typed numbers. The engine's spaces.test.ts has the rest.
#include "core/spaces/space.h"
#include "core/support/random.h"
#include "tests/core/support.h"

#include <cmath>
#include <set>

using namespace phasewalk;

namespace {

Datum typed(DType dtype, double value) { return {Number{dtype, value}}; }

} // namespace

TEST_CASE("a type fits those that it widens to without loss") {
  using enum DType;
  const std::set<std::pair<DType, DType>> widenings = {
      {Bool, Int8},    {Bool, Int32},  {Bool, Int64},    {Bool, Float32},
      {Bool, Float64}, {Int8, Int32},  {Int8, Int64},    {Int8, Float32},
      {Int8, Float64}, {Int32, Int64}, {Int32, Float64}, {Float32, Float64}};
  for (DType from : {Bool, Int8, Int32, Int64, Float32, Float64, Str, Bytes})
    for (DType to : {Bool, Int8, Int32, Int64, Float32, Float64, Str, Bytes})
      CHECK(fits(from, to) == (from == to || widenings.contains({from, to})));
}

TEST_CASE("a Scalar holds a number only if its type fits") {
  Space unit{ScalarSpace{{0, 1}}};
  CHECK(unit.contains(typed(DType::Float32, 1)));
  CHECK(unit.contains(typed(DType::Int32, 0)));
  CHECK_FALSE(unit.contains(typed(DType::Int64, 0)));
  Space whole{ScalarSpace{{}, DType::Int64}};
  CHECK(whole.contains(typed(DType::Bool, 1)));
  CHECK_FALSE(whole.contains(typed(DType::Float64, 1)));
}

TEST_CASE("each element of a Sequence must fit its scalar range") {
  Space three{SequenceSpace{DType::Float64, {3, 3}, ScalarSpace{{0, 1}}}};
  auto real = [](double value) { return typed(DType::Float64, value); };
  CHECK(three.contains({List{real(0.1), real(1), real(0.5)}}));
  CHECK_FALSE(three.contains({List{real(0), Datum::integer(0), real(0.1)}}));
  CHECK_FALSE(three.contains({List{real(0), real(0), real(-1)}}));
  CHECK_FALSE(three.contains({Tensor::of(DType::Float64, {0, 0, -1})}));
}

TEST_CASE("a Discrete holds integers, not whole floats") {
  Space three{DiscreteSpace{3}};
  CHECK(three.contains(typed(DType::Int32, 2)));
  CHECK_FALSE(three.contains(typed(DType::Float64, 2)));
}

TEST_CASE("a Box samples each element by the bounds that it has") {
  Space box{
      BoxSpace{DType::Float64, {4}, {2, 5, -HUGE_VAL, -HUGE_VAL}, {8, HUGE_VAL, -5, HUGE_VAL}}};
  // Uniform on [2, 8], 5 + exponential, -5 - exponential, and standard normal.
  const double means[] = {5, 6, -6, 0};
  const double variances[] = {3, 1, 1, 1};
  constexpr int draws = 20'000;
  double sums[4] = {};
  double squares[4] = {};
  int members = 0;
  Random random(1);
  for (int draw = 0; draw < draws; ++draw) {
    Datum sample = must(box.sample(random));
    members += box.contains(sample);
    for (auto [i, element] : llvm::enumerate(elementsOf(sample))) {
      sums[i] += element;
      squares[i] += std::pow(element - means[i], 2);
    }
  }
  CHECK(members == draws);
  for (int i = 0; i < 4; ++i) {
    CHECK(std::abs((sums[i] / draws) - means[i]) < 0.05);
    CHECK(std::abs((squares[i] / draws) - variances[i]) < 0.1);
  }
}
