// Multiplies, transposes, smooths and factors dense matrices.
#include <math.h>
#include <stdint.h>
#include <stdio.h>

enum { SIZE = 16, TILE = 4 };

typedef double Matrix[SIZE][SIZE];
typedef double Vector[SIZE];

static uint32_t random_below(uint32_t bound) {
  static uint32_t state = 1;
  state = state * 1664525U + 1013904223U;
  return (state >> 8) % bound; // The low bits repeat too soon.
}

static void fill(Matrix matrix) {
  for (int row = 0; row < SIZE; row++)
    for (int column = 0; column < SIZE; column++)
      matrix[row][column] = (double)random_below(19) - 9;
}

static void transpose(Matrix result, Matrix matrix) {
  for (int row = 0; row < SIZE; row++)
    for (int column = 0; column < SIZE; column++)
      result[column][row] = matrix[row][column];
}

static void multiply(Matrix result, Matrix left, Matrix right) {
  for (int row = 0; row < SIZE; row++) {
    for (int column = 0; column < SIZE; column++) {
      double sum = 0;
      for (int k = 0; k < SIZE; k++)
        sum += left[row][k] * right[k][column];
      result[row][column] = sum;
    }
  }
}

// Works on one tile of the right matrix at a time, so that it stays in cache.
static void add_product_tiled(Matrix result, Matrix left, Matrix right) {
  for (int top = 0; top < SIZE; top += TILE)
    for (int start = 0; start < SIZE; start += TILE)
      for (int row = 0; row < SIZE; row++)
        for (int k = top; k < top + TILE; k++)
          for (int column = start; column < start + TILE; column++)
            result[row][column] += left[row][k] * right[k][column];
}

// A five-point stencil; the border of the result is left as it was.
static void smooth(Matrix result, Matrix matrix) {
  for (int row = 1; row < SIZE - 1; row++) {
    for (int column = 1; column < SIZE - 1; column++) {
      double around = matrix[row - 1][column] + matrix[row + 1][column] +
                      matrix[row][column - 1] + matrix[row][column + 1];
      result[row][column] = matrix[row][column] / 2 + around / 8;
    }
  }
}

// Overwrites the lower triangle with L, where L times its transpose is the
// matrix. This needs a symmetric, positive definite matrix.
static void factor_cholesky(Matrix matrix) {
  for (int row = 0; row < SIZE; row++) {
    for (int column = 0; column <= row; column++) {
      double rest = matrix[row][column];
      for (int k = 0; k < column; k++)
        rest -= matrix[row][k] * matrix[column][k];
      matrix[row][column] =
          row == column ? sqrt(rest) : rest / matrix[column][column];
    }
  }
}

// Turns the right-hand side into the solution, given the Cholesky factor.
static void solve(Matrix lower, Vector vector) {
  for (int row = 0; row < SIZE; row++) {
    for (int k = 0; k < row; k++)
      vector[row] -= lower[row][k] * vector[k];
    vector[row] /= lower[row][row];
  }
  for (int row = SIZE - 1; row >= 0; row--) {
    for (int k = row + 1; k < SIZE; k++)
      vector[row] -= lower[k][row] * vector[k];
    vector[row] /= lower[row][row];
  }
}

static void apply(Vector result, Matrix matrix, const Vector vector) {
  for (int row = 0; row < SIZE; row++) {
    result[row] = 0;
    for (int column = 0; column < SIZE; column++)
      result[row] += matrix[row][column] * vector[column];
  }
}

static double norm(Matrix matrix) {
  double sum = 0;
  for (int row = 0; row < SIZE; row++)
    for (int column = 0; column < SIZE; column++)
      sum += matrix[row][column] * matrix[row][column];
  return sqrt(sum);
}

int main(void) {
  static Matrix input, transposed, product, tiled, smoothed;
  fill(input);
  transpose(transposed, input);
  multiply(product, input, transposed);
  add_product_tiled(tiled, input, transposed);
  smooth(smoothed, product);
  printf("norms: product %.2f, tiled %.2f, smoothed %.2f\n", norm(product),
         norm(tiled), norm(smoothed));

  // Solving should recover 1, 2, 3, ... from their image under the product.
  Vector expected, solution;
  for (int i = 0; i < SIZE; i++)
    expected[i] = i + 1;
  apply(solution, product, expected);
  factor_cholesky(product);
  solve(product, solution);
  printf("solution:");
  for (int i = 0; i < SIZE; i++)
    printf(" %.2f", solution[i]);
  printf("\n");
  return 0;
}
