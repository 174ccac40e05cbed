// Runs Conway's Game of Life on a small board whose edges wrap around.
#include <stdbool.h>
#include <stdio.h>

enum { ROWS = 12, COLUMNS = 24, GENERATIONS = 24 };

typedef struct {
  bool alive[ROWS][COLUMNS];
} Board;

// In a pattern, '#' is a live cell and '/' starts the next row.
static void place(Board *board, int row, int left, const char *pattern) {
  int column = left;
  for (; *pattern != '\0'; pattern++) {
    if (*pattern == '/') {
      row++;
      column = left;
    } else {
      board->alive[row][column++] = *pattern == '#';
    }
  }
}

static int count_neighbors(const Board *board, int row, int column) {
  int count = 0;
  for (int down = -1; down <= 1; down++)
    for (int right = -1; right <= 1; right++)
      if (down != 0 || right != 0)
        count += board->alive[(row + down + ROWS) % ROWS]
                             [(column + right + COLUMNS) % COLUMNS];
  return count;
}

static Board next_generation(const Board *board) {
  Board next;
  for (int row = 0; row < ROWS; row++) {
    for (int column = 0; column < COLUMNS; column++) {
      int neighbors = count_neighbors(board, row, column);
      next.alive[row][column] =
          neighbors == 3 || (neighbors == 2 && board->alive[row][column]);
    }
  }
  return next;
}

static void print_board(const Board *board) {
  for (int row = 0; row < ROWS; row++) {
    for (int column = 0; column < COLUMNS; column++)
      putchar(board->alive[row][column] ? '#' : '.');
    putchar('\n');
  }
}

int main(void) {
  Board board = {0};
  place(&board, 0, 0, ".#./..#/###");  // A glider.
  place(&board, 5, 17, ".##/##./.#."); // The R-pentomino.
  for (int generation = 0; generation < GENERATIONS; generation++)
    board = next_generation(&board);
  print_board(&board);
  return 0;
}
