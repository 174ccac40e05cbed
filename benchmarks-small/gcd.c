// Finds a greatest common divisor with Euclid's algorithm.
#include <stdio.h>

// Not static, so it survives even after main has been folded to a constant.
unsigned gcd(unsigned a, unsigned b) {
  while (b != 0) {
    unsigned remainder = a % b;
    a = b;
    b = remainder;
  }
  return a;
}

int main(void) {
  unsigned divisor = gcd(1071, 462);
  printf("gcd(1071, 462) = %u\n", divisor);
  return 0;
}
