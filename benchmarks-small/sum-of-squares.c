// Adds up squares in a loop that the optimizer can turn into a formula.
#include <stdio.h>

// Not static, so it has to keep working for any limit.
unsigned sum_of_squares(unsigned limit) {
  unsigned sum = 0;
  for (unsigned i = 0; i < limit; i++)
    sum += i * i;
  return sum;
}

int main(void) {
  printf("sum of the squares below 1000: %u\n", sum_of_squares(1000));
  return 0;
}
