// Corrects misspelled words by edit distance and shows the edits needed.
#include <limits.h>
#include <stdio.h>
#include <string.h>

enum { MAX_LENGTH = 31 };

static const char *const dictionary[] = {
    "argument",  "branch",   "compiler",    "constant",
    "dominator", "function", "instruction", "invariant",
    "optimizer", "register", "variable",    "vectorize"};

// cost[i][j] edits turn the first i letters of one word into j of the other.
static int cost[MAX_LENGTH + 1][MAX_LENGTH + 1];

static int min(int a, int b) { return a < b ? a : b; }

static int edit_distance(const char *from, const char *to) {
  int rows = (int)strlen(from);
  int columns = (int)strlen(to);
  for (int i = 0; i <= rows; i++)
    cost[i][0] = i;
  for (int j = 0; j <= columns; j++)
    cost[0][j] = j;

  for (int i = 1; i <= rows; i++) {
    for (int j = 1; j <= columns; j++) {
      int replacing = cost[i - 1][j - 1] + (from[i - 1] != to[j - 1]);
      int deleting = cost[i - 1][j] + 1;
      int inserting = cost[i][j - 1] + 1;
      cost[i][j] = min(replacing, min(deleting, inserting));
    }
  }
  return cost[rows][columns];
}

// Walks the table backwards; recursing first prints the edits in order.
static void print_edits(const char *from, int i, const char *to, int j) {
  if (i > 0 && cost[i][j] == cost[i - 1][j] + 1) {
    print_edits(from, i - 1, to, j);
    printf("[-%c]", from[i - 1]);
  } else if (j > 0 && cost[i][j] == cost[i][j - 1] + 1) {
    print_edits(from, i, to, j - 1);
    printf("[+%c]", to[j - 1]);
  } else if (i > 0 && j > 0) {
    print_edits(from, i - 1, to, j - 1);
    if (from[i - 1] == to[j - 1])
      putchar(to[j - 1]);
    else
      printf("[%c>%c]", from[i - 1], to[j - 1]);
  }
}

static const char *closest_word(const char *word) {
  const char *closest = dictionary[0];
  int shortest = INT_MAX;
  for (size_t i = 0; i < sizeof dictionary / sizeof dictionary[0]; i++) {
    int distance = edit_distance(word, dictionary[i]);
    if (distance < shortest) {
      shortest = distance;
      closest = dictionary[i];
    }
  }
  return closest;
}

static void correct(const char *word) {
  const char *closest = closest_word(word);
  printf("%s -> %s, distance %d: ", word, closest,
         edit_distance(word, closest));
  print_edits(word, (int)strlen(word), closest, (int)strlen(closest));
  putchar('\n');
}

int main(void) {
  correct("compyler");
  correct("instrcton");
  correct("reggistre");
  correct("denominator");
  return 0;
}
