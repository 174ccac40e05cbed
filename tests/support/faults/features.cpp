// What the checker's interpreter must run as a processor does. Each line of output has one kind of
// code.
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <cstring>

typedef int Ints __attribute__((vector_size(16)));
typedef float Floats __attribute__((vector_size(16)));
volatile int three = 3;

struct Pair {
  long whole;
  double part;
};
struct Big {
  int numbers[9];
};
struct Flags {
  unsigned low : 3;
  signed middle : 7;
  bool top : 1;
};
Pair halve(Pair pair) { return {pair.whole / 2, pair.part / 2}; }
Big reversed(Big big) {
  Big result;
  for (int i = 0; i < 9; i++)
    result.numbers[i] = big.numbers[8 - i];
  return result;
}

double sum(int count, ...) {
  va_list list, again;
  va_start(list, count);
  va_copy(again, list);
  double total = va_arg(again, int);
  for (int i = 0; i < count; i++)
    total += va_arg(list, int) * va_arg(list, double);
  total += va_arg(list, Big).numbers[8] + va_arg(list, Pair).part + va_arg(list, long double);
  va_end(again);
  va_end(list);
  return total;
}

struct Fault {
  int code;
};
struct WorseFault : Fault {};
struct Noisy {
  ~Noisy() { printf("unwound "); }
};
int risk(int kind) {
  Noisy noisy;
  if (kind == 1)
    throw 7;
  if (kind == 2)
    throw WorseFault{{42}};
  return kind;
}
int guard(int kind) {
  try {
    try {
      return risk(kind);
    } catch (int) {
      throw;
    }
  } catch (const Fault &fault) {
    return fault.code;
  } catch (...) {
    return -1;
  }
}

struct Shape {
  virtual int sides() const = 0;
  virtual ~Shape() {}
};
struct Square : Shape {
  int sides() const override { return 4; }
};
int started = printf("constructed\n");

int interpret(const char *code) {
  static void *labels[] = {&&add, &&twice, &&end};
  int value = 0;
  goto *labels[*code++ - '0'];
add:
  value += 3;
  goto *labels[*code++ - '0'];
twice:
  value *= 2;
  goto *labels[*code++ - '0'];
end:
  return value;
}

int main() {
  int n = three;
  Ints a = {1, -2, n, 4}, b = __builtin_shufflevector(a, a * a, 7, 1, 4, 2);
  Floats f = __builtin_convertvector(b, Floats) / 4;
  b[n] = (a < b)[0];
  printf("%d %d %g %d\n", b[n - 1], b[3], f[1], __builtin_reduce_add(a << 2));

  long double third = 1.0L / n;
  printf("%.17g %a %g %d %g\n", double(third * third), 0.1f * float(n), __builtin_fma(n, 0.1, 1),
         int(-2.7 * n), __builtin_floor(-n / 2.0));

  unsigned __int128 wide = (unsigned __int128)~0UL * ~0UL / n;
  int product;
  bool overflowed = __builtin_mul_overflow(n, 1 << 30, &product);
  printf("%llx %llx %d %d %d %x\n", (unsigned long long)(wide >> 64), (unsigned long long)wide,
         overflowed, __builtin_clz(n), __builtin_popcount(-n),
         __builtin_rotateleft32(__builtin_bswap32(n), 9));

  Big big = reversed({{n, 2, 3, 4, 5, 6, 7, 8, 9}});
  Flags flags;
  flags.low = n + 6, flags.middle = -n;
  printf("%g %d %d %g\n", halve({9, 1.5}).part, flags.low, flags.middle,
         sum(2, 1, 0.5, n, 2.0, big, Pair{1, 0.25}, 8.0L));

  for (int kind = 0; kind < n; kind++)
    printf("%d\n", guard(kind));

  int counter = 5, expected = 8;
  __atomic_fetch_add(&counter, n, __ATOMIC_SEQ_CST);
  bool swapped = __atomic_compare_exchange_n(&counter, &expected, 20, false, __ATOMIC_ACQ_REL,
                                             __ATOMIC_ACQUIRE);
  __atomic_fetch_nand(&counter, 6, __ATOMIC_RELAXED);
  printf("%d %d\n", swapped, counter);

  Shape *shape = new Square;
  char *text = (char *)calloc(8, 1), buffer[n + 20];
  text = strcat((char *)realloc(strcpy(text, "ab"), 64), "cdef");
  memmove(text + 1, text, 4);
  snprintf(buffer, sizeof buffer, "[%-8s|%5.2f|%+04d]", text, 2.5, atoi("12x"));
  printf("%d %s %zu %d\n", shape->sides(), buffer, strcspn(text, "d"), interpret("01102"));
  free(text);
  delete shape;
  return n;
}
