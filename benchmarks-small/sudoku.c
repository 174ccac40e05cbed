// Solves a sudoku by backtracking, trying the most constrained cell first.
#include <stdbool.h>
#include <stdio.h>

enum { BOX = 3, SIDE = BOX * BOX, CELLS = SIDE * SIDE, NO_CELL = -1 };

// Bit d of a set stands for the digit d.
typedef unsigned DigitSet;
static const DigitSet all_digits = 0x3FE;

typedef struct {
  int digits[CELLS]; // Zero for an empty cell.
  DigitSet in_row[SIDE];
  DigitSet in_column[SIDE];
  DigitSet in_box[SIDE];
  int placements;
} Grid;

static int row_of(int cell) { return cell / SIDE; }
static int column_of(int cell) { return cell % SIDE; }
static int box_of(int cell) {
  return row_of(cell) / BOX * BOX + column_of(cell) / BOX;
}

static int count_digits(DigitSet set) {
  int count = 0;
  for (; set != 0; set &= set - 1)
    count++;
  return count;
}

static DigitSet candidates(const Grid *grid, int cell) {
  DigitSet taken = grid->in_row[row_of(cell)] |
                   grid->in_column[column_of(cell)] |
                   grid->in_box[box_of(cell)];
  return all_digits & ~taken;
}

// Places the digit in an empty cell, or takes it out again.
static void toggle(Grid *grid, int cell, int digit) {
  DigitSet bit = 1U << digit;
  grid->digits[cell] ^= digit;
  grid->in_row[row_of(cell)] ^= bit;
  grid->in_column[column_of(cell)] ^= bit;
  grid->in_box[box_of(cell)] ^= bit;
}

static int most_constrained_cell(const Grid *grid) {
  int best = NO_CELL;
  int fewest = SIDE + 1;
  for (int cell = 0; cell < CELLS && fewest > 1; cell++) {
    if (grid->digits[cell] != 0)
      continue;
    int count = count_digits(candidates(grid, cell));
    if (count < fewest) {
      fewest = count;
      best = cell;
    }
  }
  return best;
}

static bool solve(Grid *grid) {
  int cell = most_constrained_cell(grid);
  if (cell == NO_CELL)
    return true;
  DigitSet allowed = candidates(grid, cell);
  for (int digit = 1; digit <= SIDE; digit++) {
    if (!(allowed & (1U << digit)))
      continue;
    grid->placements++;
    toggle(grid, cell, digit);
    if (solve(grid))
      return true;
    toggle(grid, cell, digit);
  }
  return false;
}

static void print_grid(const Grid *grid) {
  for (int cell = 0; cell < CELLS; cell++)
    printf("%d%c", grid->digits[cell],
           column_of(cell) == SIDE - 1 ? '\n' : ' ');
}

int main(void) {
  static const char puzzle[] = ".5.....7."
                               "...95..4."
                               "..6.2...."
                               "6..1....."
                               "..3697..."
                               "..9....1."
                               "4.......3"
                               "..72..9.."
                               "19.8..5..";
  Grid grid = {0};
  for (int cell = 0; cell < CELLS; cell++)
    if (puzzle[cell] != '.')
      toggle(&grid, cell, puzzle[cell] - '0');

  bool solved = solve(&grid);
  print_grid(&grid);
  printf("%s after %d placements\n", solved ? "solved" : "gave up",
         grid.placements);
  return 0;
}
