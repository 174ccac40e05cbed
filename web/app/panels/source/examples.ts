// What a new program starts as.
import type { ProgramFile } from "phasewalk";

export const examples: Record<string, ProgramFile> = {
  C: {
    name: "main.c",
    data: `#include <stdio.h>

static int cube(int x) { return x * x * x; }

int main(void) {
  int total = 0;
  for (int i = 1; i <= 10; i++)
    total += cube(i);
  printf("%d\\n", total);
}
`,
  },
  "C++": {
    name: "main.cpp",
    data: `#include <cstdio>
#include <numeric>
#include <vector>

int main() {
  std::vector<int> numbers = {3, 1, 4, 1, 5};
  std::printf("%d\\n", std::accumulate(numbers.begin(), numbers.end(), 0));
}
`,
  },
  "LLVM IR": {
    name: "main.ll",
    data: `target triple = "wasm32-unknown-wasip1"

define i32 @twice(i32 %x) {
  %slot = alloca i32
  store i32 %x, ptr %slot
  %loaded = load i32, ptr %slot
  %product = mul i32 %loaded, 2
  ret i32 %product
}
`,
  },
};
