// The least that a small program needs in order to run under qemu-user with no C library: an entry
// point, output, and the routines that back ends call. It is compiled without optimisation.
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

// NOLINTBEGIN(bugprone-reserved-identifier): back ends call these functions by name.

static void systemCall(long number, long first, long second, long third) {
#if defined(__arm__)
  __asm__ volatile("push {r7}; mov r7, %0; mov r0, %1; mov r1, %2; mov r2, %3; svc 0; pop {r7}"
                   :
                   : "r"(number), "r"(first), "r"(second), "r"(third)
                   : "r0", "r1", "r2", "memory");
#elif defined(__aarch64__)
  __asm__ volatile("mov x8, %0\n mov x0, %1\n mov x1, %2\n mov x2, %3\n svc 0"
                   :
                   : "r"(number), "r"(first), "r"(second), "r"(third)
                   : "x0", "x1", "x2", "x8", "memory");
#elif defined(__riscv)
  __asm__ volatile("mv a7, %0; mv a0, %1; mv a1, %2; mv a2, %3; ecall"
                   :
                   : "r"(number), "r"(first), "r"(second), "r"(third)
                   : "a0", "a1", "a2", "a7", "memory");
#else
  (void)(number + first + second + third);
#endif
}

#if defined(__arm__)
enum { exitCall = 1, writeCall = 4 };
#else
enum { exitCall = 93, writeCall = 64 };
#endif

int main(int count, char **arguments);

void _start(void) { systemCall(exitCall, main(1, NULL), 0, 0); }

static void put(char letter) { systemCall(writeCall, 1, (long)&letter, 1); }

int putchar(int letter) {
  put((char)letter);
  return letter;
}

static void putText(const char *text, int most) {
  for (; *text && most != 0; --most)
    put(*text++);
}

int puts(const char *text) {
  putText(text, -1);
  return putchar('\n');
}

/// Runs are only compared with each other, so every integer is printed as Csmith's checksum is, and
/// widths are ignored.
int printf(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  for (; *format; ++format) {
    if (*format != '%') {
      put(*format);
      continue;
    }
    int precision = -1;
    for (++format; *format < 'A' || *format == 'l'; ++format) {
      if (*format == '*')
        precision = va_arg(arguments, int);
      if (*format == '*' && format[-1] != '.')
        precision = -1;
    }
    if (*format == 's') {
      putText(va_arg(arguments, const char *), precision);
    } else if (*format != 'f' && *format != 'g') {
      unsigned number = va_arg(arguments, unsigned);
      for (int shift = 28; shift >= 0; shift -= 4)
        put("0123456789ABCDEF"[(number >> shift) & 15]);
    }
  }
  va_end(arguments);
  return 0;
}

size_t strlen(const char *text) {
  size_t length = 0;
  while (text[length])
    ++length;
  return length;
}

int memcmp(const void *a, const void *b, size_t size) {
  for (size_t at = 0; at < size; ++at)
    if (((const unsigned char *)a)[at] != ((const unsigned char *)b)[at])
      return ((const unsigned char *)a)[at] - ((const unsigned char *)b)[at];
  return 0;
}

int bcmp(const void *a, const void *b, size_t size) { return memcmp(a, b, size); }

int strcmp(const char *a, const char *b) {
  for (; *a && *a == *b; ++a)
    ++b;
  return (unsigned char)*a - (unsigned char)*b;
}

void *memmove(void *to, const void *from, size_t size) {
  for (size_t done = 0; done < size; ++done) {
    size_t at = to < from ? done : size - 1 - done;
    ((char *)to)[at] = ((const char *)from)[at];
  }
  return to;
}

void *memcpy(void *to, const void *from, size_t size) { return memmove(to, from, size); }

void *memset(void *to, int byte, size_t size) {
  for (size_t at = 0; at < size; ++at)
    ((char *)to)[at] = (char)byte;
  return to;
}

#if __SIZEOF_POINTER__ == 4
// These use only additions, comparisons and shifts by one, which need no routine themselves.
uint64_t __ashldi3(uint64_t value, int count) {
  for (count &= 63; count > 0; --count)
    value <<= 1;
  return value;
}

uint64_t __lshrdi3(uint64_t value, int count) {
  for (count &= 63; count > 0; --count)
    value >>= 1;
  return value;
}

int64_t __ashrdi3(int64_t value, int count) {
  for (count &= 63; count > 0; --count)
    value >>= 1;
  return value;
}

uint64_t __udivdi3(uint64_t dividend, uint64_t divisor) {
  uint64_t quotient = 0;
  uint64_t rest = 0;
  for (int bit = 0; bit < 64; ++bit, dividend <<= 1) {
    int overflows = (int64_t)rest < 0;
    rest = (rest << 1) | ((int64_t)dividend < 0);
    int fits = overflows || rest >= divisor;
    rest -= fits ? divisor : 0;
    quotient = (quotient << 1) | fits;
  }
  return quotient;
}

static uint64_t magnitude(int64_t value) {
  return value < 0 ? 0 - (uint64_t)value : (uint64_t)value;
}

int64_t __divdi3(int64_t a, int64_t b) {
  uint64_t quotient = __udivdi3(magnitude(a), magnitude(b));
  return (int64_t)((a < 0) != (b < 0) ? 0 - quotient : quotient);
}

uint64_t __umoddi3(uint64_t a, uint64_t b) { return a - (__udivdi3(a, b) * b); }
int64_t __moddi3(int64_t a, int64_t b) { return a - (__divdi3(a, b) * b); }
#endif

#if defined(__arm__)
/// Arm's ABI returns a quotient and a remainder in four registers, as it does this vector.
typedef uint64_t Division __attribute__((vector_size(16)));
Division __aeabi_uldivmod(uint64_t a, uint64_t b) {
  return (Division){__udivdi3(a, b), __umoddi3(a, b)};
}
Division __aeabi_ldivmod(int64_t a, int64_t b) {
  return (Division){__divdi3(a, b), __moddi3(a, b)};
}
uint64_t __aeabi_llsl(uint64_t value, int count) { return __ashldi3(value, count); }
uint64_t __aeabi_llsr(uint64_t value, int count) { return __lshrdi3(value, count); }
int64_t __aeabi_lasr(int64_t value, int count) { return __ashrdi3(value, count); }

#define MEMORY_ROUTINES(ALIGNMENT)                                                                 \
  void __aeabi_memcpy##ALIGNMENT(void *to, const void *from, size_t size) {                        \
    memmove(to, from, size);                                                                       \
  }                                                                                                \
  void __aeabi_memmove##ALIGNMENT(void *to, const void *from, size_t size) {                       \
    memmove(to, from, size);                                                                       \
  }                                                                                                \
  void __aeabi_memset##ALIGNMENT(void *to, size_t size, int byte) { memset(to, byte, size); }      \
  void __aeabi_memclr##ALIGNMENT(void *to, size_t size) { memset(to, 0, size); }
MEMORY_ROUTINES()
MEMORY_ROUTINES(4)
MEMORY_ROUTINES(8)
#endif

// NOLINTEND(bugprone-reserved-identifier)
