/* A three-tap filter that weighs a tap by where it falls. The attributor reads one entry of the
 * kernel for all. */
#include <stdio.h>
static const int kernel[3] = {1, 2, 4};
static int side(int i, int n) {
  if (i < 0)
    return 0;
  if (i >= n)
    return 2;
  return 1;
}
int convolve(const int *in, int n, int at) {
  int sum = 0;
  for (int k = -1; k <= 1; k++)
    sum += in[at] * kernel[side(at + k, n)];
  return sum;
}
int main(void) {
  int in[2] = {3, 5};
  puts(convolve(in, 2, 1) == 40 ? "self-test passed" : "self-test failed");
}
