// Adds and removes keys in a growing hash table with linear probing.
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

enum { INITIAL_CAPACITY = 16, OPERATIONS = 4000, KEYS = 1000 };

typedef struct {
  uint32_t key;
  uint32_t count; // Zero marks an empty slot.
} Slot;

typedef struct {
  Slot *slots;
  uint32_t capacity; // A power of two, so that masking wraps an index.
  uint32_t size;
} Table;

static uint32_t random_below(uint32_t bound) {
  static uint32_t state = 1;
  state = state * 1664525U + 1013904223U;
  return (state >> 8) % bound; // The low bits repeat too soon.
}

static uint32_t hash(uint32_t key) {
  key *= 2654435761U;
  return key ^ (key >> 16);
}

static Slot *allocate_slots(uint32_t capacity) {
  Slot *slots = calloc(capacity, sizeof *slots);
  if (!slots)
    abort();
  return slots;
}

// Returns the index of the key, or of the empty slot where it belongs.
static uint32_t find(const Table *table, uint32_t key) {
  uint32_t mask = table->capacity - 1;
  uint32_t index = hash(key) & mask;
  while (table->slots[index].count != 0 && table->slots[index].key != key)
    index = (index + 1) & mask;
  return index;
}

static void grow(Table *table) {
  Table old = *table;
  table->capacity *= 2;
  table->slots = allocate_slots(table->capacity);
  for (uint32_t i = 0; i < old.capacity; i++)
    if (old.slots[i].count != 0)
      table->slots[find(table, old.slots[i].key)] = old.slots[i];
  free(old.slots);
}

static void add(Table *table, uint32_t key) {
  if (4 * table->size >= 3 * table->capacity)
    grow(table);
  Slot *slot = &table->slots[find(table, key)];
  if (slot->count++ == 0) {
    slot->key = key;
    table->size++;
  }
}

static bool erase(Table *table, uint32_t key) {
  Slot *slots = table->slots;
  uint32_t mask = table->capacity - 1;
  uint32_t hole = find(table, key);
  if (slots[hole].count == 0)
    return false;
  // A hole would end later searches early, so move displaced keys into it.
  for (uint32_t i = (hole + 1) & mask; slots[i].count != 0;
       i = (i + 1) & mask) {
    uint32_t displacement = (i - hash(slots[i].key)) & mask;
    if (displacement >= ((i - hole) & mask)) {
      slots[hole] = slots[i];
      hole = i;
    }
  }
  slots[hole].count = 0;
  table->size--;
  return true;
}

int main(void) {
  Table table = {allocate_slots(INITIAL_CAPACITY), INITIAL_CAPACITY, 0};
  int erased = 0;
  for (int i = 0; i < OPERATIONS; i++) {
    uint32_t key = random_below(KEYS);
    if (i % 4 != 3)
      add(&table, key);
    else if (erase(&table, key))
      erased++;
  }

  uint32_t checksum = 0;
  for (uint32_t key = 0; key < KEYS; key++)
    checksum = checksum * 31 + table.slots[find(&table, key)].count;
  printf("%" PRIu32 " keys, %d erased, checksum %08" PRIx32 "\n", table.size,
         erased, checksum);
  free(table.slots);
  return 0;
}
