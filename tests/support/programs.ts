// Small programs for the tests that compile and run.

export const c = (data: string, name = "main.c") => ({ name, data });

export const squares = c(`#include <stdio.h>
static int square(int x) { return x * x; }
int main(void) {
  int total = 0;
  for (int i = 1; i <= 10; i++) total += square(i);
  printf("%d\\n", total);
}
`);

export const sorting = c(
  `#include <algorithm>
#include <cstdio>
#include <vector>
int main() {
  std::vector<int> numbers = {3, 1, 2};
  std::reverse(numbers.begin(), numbers.end());
  std::printf("%d %d\\n", numbers.front(), *std::max_element(numbers.begin(), numbers.end()));
}
`,
  "main.cpp",
);

/** The sum overflows, which is undefined. Once it is out of memory, instcombine takes the comparison to be true. */
export const overflow = c(`#include <stdio.h>
int grows(int x) { return x + 1 > x; }
volatile int largest = 2147483647;
int main(void) { printf("start\\n%d\\n", grows(largest)); }
`);

export const endless = c(`#include <stdio.h>
int main(void) { puts("begun"); for (;;) {} }
`);

/** It reads its input, so the interpreter cannot count what it executes. It must be linked and run. */
export const echo = c(`#include <stdio.h>
int main(void) {
  for (int next = getchar(); next != EOF; next = getchar()) putchar(next);
}
`);

/** The same holds for this, which needs no compiler. */
export const readingIr = `target triple = "wasm32-unknown-wasip1"
declare i32 @getchar()
define i32 @__main_void() {
  call i32 @getchar()
  ret i32 0
}
`;
