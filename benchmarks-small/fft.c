// Finds the tones in a signal with a fast Fourier transform, and inverts it.
#include <math.h>
#include <stdbool.h>
#include <stdio.h>

enum { LOG_SAMPLES = 8, SAMPLES = 1 << LOG_SAMPLES };

static const double full_turn = 6.283185307179586;

typedef struct {
  double real, imaginary;
} Complex;

static double cosines[SAMPLES];
static double samples[SAMPLES];
static Complex spectrum[SAMPLES];

static Complex add(Complex a, Complex b) {
  return (Complex){a.real + b.real, a.imaginary + b.imaginary};
}

static Complex subtract(Complex a, Complex b) {
  return (Complex){a.real - b.real, a.imaginary - b.imaginary};
}

static Complex multiply(Complex a, Complex b) {
  return (Complex){a.real * b.real - a.imaginary * b.imaginary,
                   a.real * b.imaginary + a.imaginary * b.real};
}

static double magnitude(Complex z) {
  return sqrt(z.real * z.real + z.imaginary * z.imaginary);
}

// Angles are in steps of 1 / SAMPLES of a turn, so one table serves both.
static double cosine(unsigned angle) { return cosines[angle % SAMPLES]; }
static double sine(unsigned angle) { return cosine(angle + 3 * SAMPLES / 4); }

static unsigned reverse_bits(unsigned index) {
  unsigned reversed = 0;
  for (int bit = 0; bit < LOG_SAMPLES; bit++)
    reversed = reversed << 1 | ((index >> bit) & 1);
  return reversed;
}

// Neither direction is scaled: there and back multiplies by SAMPLES.
static void transform(Complex *values, bool inverse) {
  for (unsigned i = 0; i < SAMPLES; i++) {
    unsigned partner = reverse_bits(i);
    if (i < partner) {
      Complex saved = values[i];
      values[i] = values[partner];
      values[partner] = saved;
    }
  }
  for (unsigned half = 1; half < SAMPLES; half *= 2) {
    for (unsigned k = 0; k < half; k++) {
      unsigned angle = k * SAMPLES / (2 * half);
      Complex twiddle = {cosine(angle), inverse ? sine(angle) : -sine(angle)};
      for (unsigned i = k; i < SAMPLES; i += 2 * half) {
        Complex even = values[i];
        Complex odd = multiply(twiddle, values[i + half]);
        values[i] = add(even, odd);
        values[i + half] = subtract(even, odd);
      }
    }
  }
}

int main(void) {
  for (unsigned i = 0; i < SAMPLES; i++)
    cosines[i] = cos(full_turn * i / SAMPLES);
  for (unsigned i = 0; i < SAMPLES; i++) {
    samples[i] = 3 * sine(5 * i) + 1.5 * cosine(32 * i) + 0.25 * sine(77 * i);
    spectrum[i].real = samples[i];
  }

  transform(spectrum, false);
  for (unsigned frequency = 1; frequency < SAMPLES / 2; frequency++) {
    double amplitude = 2 * magnitude(spectrum[frequency]) / SAMPLES;
    if (amplitude > 0.01)
      printf("frequency %u, amplitude %.3f\n", frequency, amplitude);
  }

  transform(spectrum, true);
  double error = 0;
  for (unsigned i = 0; i < SAMPLES; i++)
    error += fabs(spectrum[i].real / SAMPLES - samples[i]);
  printf("round-trip error %.6f\n", error);
  return 0;
}
