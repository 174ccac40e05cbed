// Sorts points with quicksort, using two different comparison functions.
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

enum { POINTS = 600, SHORT_RANGE = 8 };

typedef struct {
  int x, y;
} Point;

typedef bool (*Precedes)(const Point *, const Point *);

static Point points[POINTS];

static uint32_t random_below(uint32_t bound) {
  static uint32_t state = 1;
  state = state * 1664525U + 1013904223U;
  return (state >> 8) % bound; // The low bits repeat too soon.
}

static bool is_closer(const Point *a, const Point *b) {
  return a->x * a->x + a->y * a->y < b->x * b->x + b->y * b->y;
}

static bool is_further_left(const Point *a, const Point *b) {
  return a->x != b->x ? a->x < b->x : a->y < b->y;
}

static void swap(Point *a, Point *b) {
  Point saved = *a;
  *a = *b;
  *b = saved;
}

static void insertion_sort(Point *items, int count, Precedes precedes) {
  for (int i = 1; i < count; i++)
    for (int j = i; j > 0 && precedes(&items[j], &items[j - 1]); j--)
      swap(&items[j], &items[j - 1]);
}

// Splits the items around a median of three; returns the left part's size.
static int partition(Point *items, int count, Precedes precedes) {
  int left = 0;
  int right = count - 1;
  Point *middle = &items[right / 2];
  if (precedes(middle, &items[left]))
    swap(middle, &items[left]);
  if (precedes(&items[right], middle))
    swap(&items[right], middle);
  if (precedes(middle, &items[left]))
    swap(middle, &items[left]);

  Point pivot = *middle;
  for (;;) {
    while (precedes(&items[left], &pivot))
      left++;
    while (precedes(&pivot, &items[right]))
      right--;
    if (left >= right)
      return right + 1;
    swap(&items[left++], &items[right--]);
  }
}

static void quicksort(Point *items, int count, Precedes precedes) {
  while (count > SHORT_RANGE) {
    int split = partition(items, count, precedes);
    // Recursing only into the smaller part keeps the stack shallow.
    if (split < count - split) {
      quicksort(items, split, precedes);
      items += split;
      count -= split;
    } else {
      quicksort(items + split, count - split, precedes);
      count = split;
    }
  }
  insertion_sort(items, count, precedes);
}

static void sort_and_report(const char *order, Precedes precedes) {
  quicksort(points, POINTS, precedes);
  unsigned checksum = 0;
  int misplaced = 0;
  for (int i = 0; i < POINTS; i++) {
    checksum = checksum * 31 + (unsigned)(points[i].x * 1000 + points[i].y);
    if (i > 0 && precedes(&points[i], &points[i - 1]))
      misplaced++;
  }
  printf("by %s: first (%d, %d), %d misplaced, checksum %08x\n", order,
         points[0].x, points[0].y, misplaced, checksum);
}

int main(void) {
  for (int i = 0; i < POINTS; i++) {
    points[i].x = (int)random_below(1000) - 500;
    points[i].y = (int)random_below(1000) - 500;
  }
  sort_and_report("distance", is_closer);
  sort_and_report("position", is_further_left);
  return 0;
}
