// Computes huge factorials and powers with a C++ class built on std::vector.
#include <algorithm>
#include <cinttypes>
#include <cstdio>
#include <vector>

namespace {

class BigInteger {
public:
  explicit BigInteger(std::uint32_t value) { append(value); }

  BigInteger &operator*=(std::uint32_t factor) {
    std::uint64_t carry = 0;
    for (std::uint32_t &limb : limbs_) {
      carry += std::uint64_t{limb} * factor;
      limb = static_cast<std::uint32_t>(carry % base);
      carry /= base;
    }
    append(carry);
    return *this;
  }

  int digit_sum() const {
    int sum = 0;
    for (std::uint32_t limb : limbs_)
      for (; limb != 0; limb /= 10)
        sum += static_cast<int>(limb % 10);
    return sum;
  }

  void print() const {
    // Every limb after the leading one needs its zeros.
    int width = 1;
    std::for_each(limbs_.rbegin(), limbs_.rend(), [&width](std::uint32_t limb) {
      std::printf("%0*" PRIu32, width, limb);
      width = digits_per_limb;
    });
  }

private:
  // A power of ten, so that printing needs no long division.
  static constexpr std::uint32_t base = 1'000'000'000;
  static constexpr int digits_per_limb = 9;

  void append(std::uint64_t value) {
    for (; value != 0; value /= base)
      limbs_.push_back(static_cast<std::uint32_t>(value % base));
  }

  std::vector<std::uint32_t> limbs_; // Least significant first.
};

BigInteger factorial(std::uint32_t n) {
  BigInteger product(1);
  for (std::uint32_t factor = 2; factor <= n; factor++)
    product *= factor;
  return product;
}

BigInteger power(std::uint32_t factor, int exponent) {
  BigInteger product(1);
  for (int i = 0; i < exponent; i++)
    product *= factor;
  return product;
}

void report(const char *name, const BigInteger &number) {
  std::printf("%s = ", name);
  number.print();
  std::printf(" (digit sum %d)\n", number.digit_sum());
}

} // namespace

int main(void) {
  report("40!", factorial(40));
  report("2^160", power(2, 160));
  return 0;
}
