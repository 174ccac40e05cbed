// Counts the ways to place eight queens on a chessboard by backtracking.
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

enum { SIZE = 8 };

static int queen_in_row[SIZE];
static int solutions;

static bool is_safe(int row, int column) {
  for (int above = 0; above < row; above++) {
    int offset = abs(queen_in_row[above] - column);
    if (offset == 0 || offset == row - above)
      return false;
  }
  return true;
}

static void print_board(void) {
  for (int row = 0; row < SIZE; row++) {
    for (int column = 0; column < SIZE; column++)
      putchar(queen_in_row[row] == column ? 'Q' : '.');
    putchar('\n');
  }
}

static void place_queens(int row) {
  if (row == SIZE) {
    if (solutions == 0)
      print_board();
    solutions++;
    return;
  }
  for (int column = 0; column < SIZE; column++) {
    if (is_safe(row, column)) {
      queen_in_row[row] = column;
      place_queens(row + 1);
    }
  }
}

int main(void) {
  place_queens(0);
  printf("%d solutions\n", solutions);
  return 0;
}
