// Finds shortest paths in a graph with Dijkstra's algorithm and a heap.
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum { NODES = 200, SHORTCUTS = 200, MAX_EDGES = 2 * (NODES + SHORTCUTS) };
enum { UNREACHED = 1000000 };

typedef struct Edge {
  int target;
  int length;
  const struct Edge *next; // Another edge that leaves the same node.
} Edge;

typedef struct {
  int node;
  int distance;
} Candidate;

static Edge edges[MAX_EDGES];
static int edge_count;
static const Edge *first_edge[NODES];

static int distance[NODES];
static int previous[NODES];

// The source adds one candidate, and each edge at most one more.
static Candidate heap[1 + MAX_EDGES];
static int heap_size;

static uint32_t random_below(uint32_t bound) {
  static uint32_t state = 1;
  state = state * 1664525U + 1013904223U;
  return (state >> 8) % bound; // The low bits repeat too soon.
}

static void add_edge(int from, int to, int length) {
  Edge *edge = &edges[edge_count++];
  *edge = (Edge){to, length, first_edge[from]};
  first_edge[from] = edge;
}

static void add_road(int from, int to) {
  int length = 1 + (int)random_below(99);
  add_edge(from, to, length);
  add_edge(to, from, length);
}

static void build_graph(void) {
  // A ring road makes every node reachable.
  for (int node = 0; node < NODES; node++)
    add_road(node, (node + 1) % NODES);
  for (int i = 0; i < SHORTCUTS; i++) {
    int from = (int)random_below(NODES);
    int to = (int)random_below(NODES);
    add_road(from, to);
  }
}

static void heap_push(Candidate candidate) {
  int hole = heap_size++;
  while (hole > 0) {
    int parent = (hole - 1) / 2;
    if (heap[parent].distance <= candidate.distance)
      break;
    heap[hole] = heap[parent];
    hole = parent;
  }
  heap[hole] = candidate;
}

static Candidate heap_pop(void) {
  Candidate nearest = heap[0];
  Candidate last = heap[--heap_size];
  int hole = 0;
  for (int child = 1; child < heap_size; child = 2 * hole + 1) {
    if (child + 1 < heap_size &&
        heap[child + 1].distance < heap[child].distance)
      child++;
    if (last.distance <= heap[child].distance)
      break;
    heap[hole] = heap[child];
    hole = child;
  }
  heap[hole] = last;
  return nearest;
}

static void find_shortest_paths(int source) {
  for (int node = 0; node < NODES; node++) {
    distance[node] = UNREACHED;
    previous[node] = -1;
  }
  distance[source] = 0;
  heap_push((Candidate){source, 0});

  while (heap_size > 0) {
    Candidate nearest = heap_pop();
    if (nearest.distance > distance[nearest.node])
      continue; // A shorter route was found after this one was queued.
    for (const Edge *edge = first_edge[nearest.node]; edge; edge = edge->next) {
      int through = nearest.distance + edge->length;
      if (through < distance[edge->target]) {
        distance[edge->target] = through;
        previous[edge->target] = nearest.node;
        heap_push((Candidate){edge->target, through});
      }
    }
  }
}

// Bellman-Ford is slower, but simple enough to serve as a check.
static bool agrees_with_bellman_ford(int source) {
  int best[NODES];
  for (int node = 0; node < NODES; node++)
    best[node] = node == source ? 0 : UNREACHED;

  bool improved = true;
  while (improved) {
    improved = false;
    for (int node = 0; node < NODES; node++) {
      for (const Edge *edge = first_edge[node]; edge; edge = edge->next) {
        int through = best[node] + edge->length;
        if (through < best[edge->target]) {
          best[edge->target] = through;
          improved = true;
        }
      }
    }
  }
  return memcmp(best, distance, sizeof best) == 0;
}

static void print_path(int node) {
  if (previous[node] >= 0) {
    print_path(previous[node]);
    printf(" -> ");
  }
  printf("%d", node);
}

static int count_roads_to(int node) {
  int roads = 0;
  for (; previous[node] >= 0; node = previous[node])
    roads++;
  return roads;
}

static void report(int source) {
  int farthest = source;
  int total_distance = 0;
  int total_roads = 0;
  for (int node = 0; node < NODES; node++) {
    total_distance += distance[node];
    total_roads += count_roads_to(node);
    if (distance[node] > distance[farthest])
      farthest = node;
  }
  printf("from %d: total distance %d over %d roads (%s)\n", source,
         total_distance, total_roads,
         agrees_with_bellman_ford(source) ? "checked" : "wrong");
  printf("  farthest, at %d: ", distance[farthest]);
  print_path(farthest);
  printf("\n");
}

int main(void) {
  build_graph();
  for (int source = 0; source < NODES; source += 50) {
    find_shortest_paths(source);
    report(source);
  }
  return 0;
}
