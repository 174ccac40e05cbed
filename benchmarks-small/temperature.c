// Converts temperatures with small helpers; inlining exposes their constants.
#include <stdio.h>

enum Unit { CELSIUS, FAHRENHEIT, KELVIN };

static int scale(int value, int numerator, int denominator) {
  return value * numerator / denominator;
}

static int clamp(int value, int low, int high) {
  if (value < low)
    return low;
  return value > high ? high : value;
}

// Every caller names its unit, so the switch disappears once this is inlined.
static int from_celsius(int degrees, enum Unit unit) {
  switch (unit) {
  case FAHRENHEIT:
    return scale(degrees, 9, 5) + 32;
  case KELVIN:
    return degrees + 273;
  default:
    return degrees;
  }
}

// Volatile, so the optimizer cannot know the reading in advance.
static volatile int sensor = 35;

int main(void) {
  int reading = clamp(sensor, -40, 125);
  printf("%d C = %d F = %d K\n", from_celsius(reading, CELSIUS),
         from_celsius(reading, FAHRENHEIT), from_celsius(reading, KELVIN));
  return 0;
}
