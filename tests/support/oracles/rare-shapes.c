// Shapes of code that some of LLVM's options act on, and that neither the bundled programs nor
// Csmith's have. The sweep of options runs this program too, so that each option has evidence.
int printf(const char *format, ...);

#define APART __attribute__((noinline))

unsigned total;
int cells[64];
long long wide[64];

APART void note(int value) { total = total * 31 + (unsigned)value; }

APART int expected(int a, int b) {
  if (__builtin_expect(a > b, 0)) {
    note(a);
    note(b);
    return a;
  }
  if (__builtin_expect(a == 3, 1))
    note(7);
  else
    cells[b & 63] = a;
  note(a + b);
  return b;
}

APART int threeWay(int a) {
  if (a < 10) {
    note(1);
    return a;
  }
  if (a == 10) {
    cells[1] = 4;
    note(2);
    return 7;
  }
  cells[2] += a;
  return 9;
}

APART void knownFlag(int a, int b) {
  int found = 0;
  if (a > b) {
    note(a);
    found = 1;
  }
  cells[a & 63] = b;
  cells[b & 63] ^= a * 3;
  if (found)
    note(b);
  else
    cells[5] = a;
}

APART void testedTwice(int a, int b) {
  if (a & 1)
    note(a);
  cells[3] += b;
  cells[4] = a;
  if (a & 1)
    note(b);
}

APART int equalStarts(int a, const int *from) {
  int value;
  if (a > 2) {
    note(*from);
    value = *from + a;
    cells[6] = value;
  } else {
    note(*from);
    value = *from + a;
    note(value * 2);
  }
  return a > 2 ? value : a;
}

APART void leavesEarly(int a) {
  if (__builtin_expect(a < cells[9], 1))
    return;
  note(a);
  note(cells[10]);
  cells[11] = a;
}

APART int mayNeedNoFrame(const int *from) {
  if (!from)
    return -1;
  note(*from);
  note(2);
  return 3;
}

APART void storedTwice(int *to, int a, int b) {
  *to = a;
  if (a > b)
    *to = b;
  note(b);
}

APART void manyStreams(const int *a, const int *b, long long *c, int count, int stride) {
  for (int i = 0; i < count; i++)
    // NOLINTNEXTLINE(bugprone-implicit-widening-of-multiplication-result): the indices are small.
    c[i] += a[i] + a[i + 1] * b[i + stride] + a[i + stride] - b[2 * i] + c[i + stride] + b[i + 3];
}

APART int sparse(int a) {
  switch (a) {
  case 0:
    return expected(1, 2);
  case 2:
    return threeWay(a);
  case 3:
    note(5);
    return 1;
  case 7:
    cells[7]++;
    return 2;
  case 9:
    knownFlag(a, 1);
    return 3;
  case 14:
    testedTwice(a, 2);
    return 4;
  case 17:
    cells[8] = 1;
    return 5;
  default:
    return 0;
  }
}

int main(void) {
  for (int a = -2; a < 20; a++) {
    for (int b = -1; b < 4; b++) {
      note(expected(a, b) + equalStarts(a, &cells[b & 7]));
      knownFlag(a, b);
      testedTwice(a, b);
      leavesEarly(a);
      storedTwice(&cells[12], a, b);
      note(mayNeedNoFrame(b ? &cells[12] : 0));
    }
    note(threeWay(a) + sparse(a));
  }
  manyStreams(cells, cells + 8, wide, 16, 3);
  for (int i = 0; i < 64; i++)
    note(cells[i] ^ (int)wide[i]);
  printf("%u\n", total);
  return 0;
}
