// Computes a Fibonacci number twice: by recursion and with a loop.
#include <stdio.h>

unsigned fibonacci_recursive(unsigned n) {
  if (n < 2)
    return n;
  return fibonacci_recursive(n - 1) + fibonacci_recursive(n - 2);
}

unsigned fibonacci_iterative(unsigned n) {
  unsigned current = 0;
  unsigned next = 1;
  for (unsigned i = 0; i < n; i++) {
    unsigned sum = current + next;
    current = next;
    next = sum;
  }
  return current;
}

int main(void) {
  printf("recursive: %u\n", fibonacci_recursive(20));
  printf("iterative: %u\n", fibonacci_iterative(20));
  return 0;
}
