// Counts primes and twin primes with the sieve of Eratosthenes.
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

enum { LIMIT = 20000, WORD_BITS = 32 };

static uint32_t composite[LIMIT / WORD_BITS + 1];

static bool is_composite(unsigned n) {
  return (composite[n / WORD_BITS] >> (n % WORD_BITS)) & 1;
}

static void mark_composite(unsigned n) {
  composite[n / WORD_BITS] |= UINT32_C(1) << (n % WORD_BITS);
}

static void sieve(void) {
  for (unsigned n = 2; n * n < LIMIT; n++) {
    if (is_composite(n))
      continue;
    // Smaller multiples have a smaller factor, so they are already marked.
    for (unsigned multiple = n * n; multiple < LIMIT; multiple += n)
      mark_composite(multiple);
  }
}

int main(void) {
  sieve();
  unsigned primes = 0;
  unsigned twins = 0;
  unsigned latest = 2;
  for (unsigned n = 2; n < LIMIT; n++) {
    if (is_composite(n))
      continue;
    primes++;
    if (n - latest == 2)
      twins++;
    latest = n;
  }
  printf("%u primes up to %u, with %u twin pairs\n", primes, latest, twins);
  return 0;
}
