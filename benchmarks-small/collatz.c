// Finds the number below 1000 with the longest Collatz sequence.
#include <stdio.h>

static unsigned steps_to_one(unsigned n) {
  unsigned steps = 0;
  while (n != 1) {
    if (n % 2 == 0)
      n /= 2;
    else
      n = 3 * n + 1;
    steps++;
  }
  return steps;
}

int main(void) {
  unsigned best_start = 1;
  unsigned best_steps = 0;
  for (unsigned start = 1; start < 1000; start++) {
    unsigned steps = steps_to_one(start);
    if (steps > best_steps) {
      best_start = start;
      best_steps = steps;
    }
  }
  printf("%u takes %u steps\n", best_start, best_steps);
  return 0;
}
