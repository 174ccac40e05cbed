// Compresses text with a Huffman code, then expands and checks it.
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum { SYMBOLS = 256, MAX_CODE_LENGTH = 31, TEXT_BYTES = 3000, NONE = -1 };

// Nodes below SYMBOLS are the leaves; the rest each join two earlier nodes.
typedef struct {
  int weight;
  int parent;
} Node;

typedef struct {
  uint8_t *bytes;
  int position; // In bits.
} BitStream;

static uint8_t original[TEXT_BYTES];
static uint8_t packed[2 * TEXT_BYTES];
static uint8_t restored[TEXT_BYTES];

static uint32_t random_below(uint32_t bound) {
  static uint32_t state = 1;
  state = state * 1664525U + 1013904223U;
  return (state >> 8) % bound; // The low bits repeat too soon.
}

static void generate_text(uint8_t *text, int size) {
  static const char *const words[] = {
      "the ",    "loop ",  "is ",   "hoisted ", "and ",    "every ",
      "branch ", "folds ", "into ", "a ",       "value, ", "quickly. "};
  const char *next = "";
  for (int i = 0; i < size; i++) {
    if (*next == '\0')
      next = words[random_below(sizeof words / sizeof words[0])];
    text[i] = (uint8_t)*next++;
  }
}

static void write_bits(BitStream *stream, uint32_t value, int count) {
  while (count-- > 0) {
    uint8_t *byte = &stream->bytes[stream->position++ / 8];
    *byte = (uint8_t)(*byte << 1 | ((value >> count) & 1));
  }
}

static uint32_t read_bits(BitStream *stream, int count) {
  uint32_t value = 0;
  while (count-- > 0) {
    uint32_t byte = stream->bytes[stream->position / 8];
    value = value << 1 | ((byte >> (7 - stream->position % 8)) & 1);
    stream->position++;
  }
  return value;
}

static int lightest_root(const Node *nodes, int count, int excluded) {
  int lightest = NONE;
  for (int i = 0; i < count; i++) {
    if (i == excluded || nodes[i].weight == 0 || nodes[i].parent != NONE)
      continue;
    if (lightest == NONE || nodes[i].weight < nodes[lightest].weight)
      lightest = i;
  }
  return lightest;
}

// The text must hold at least two different bytes.
static void choose_lengths(const uint8_t *text, int size, int *lengths) {
  static Node nodes[2 * SYMBOLS];
  for (int symbol = 0; symbol < SYMBOLS; symbol++)
    nodes[symbol] = (Node){0, NONE};
  for (int i = 0; i < size; i++)
    nodes[text[i]].weight++;

  for (int count = SYMBOLS;; count++) {
    int first = lightest_root(nodes, count, NONE);
    int second = lightest_root(nodes, count, first);
    if (second == NONE)
      break;
    nodes[count] = (Node){nodes[first].weight + nodes[second].weight, NONE};
    nodes[first].parent = count;
    nodes[second].parent = count;
  }

  for (int symbol = 0; symbol < SYMBOLS; symbol++) {
    lengths[symbol] = 0;
    for (int up = nodes[symbol].parent; up != NONE; up = nodes[up].parent)
      lengths[symbol]++;
  }
}

// Codes are handed out in order, so the lengths alone describe them.
static void assign_codes(const int *lengths, uint32_t *codes) {
  uint32_t next = 0;
  for (int length = 1; length <= MAX_CODE_LENGTH; length++) {
    next <<= 1;
    for (int symbol = 0; symbol < SYMBOLS; symbol++)
      if (lengths[symbol] == length)
        codes[symbol] = next++;
  }
}

static void compress(const uint8_t *text, int size, BitStream *output) {
  int lengths[SYMBOLS];
  uint32_t codes[SYMBOLS] = {0};
  choose_lengths(text, size, lengths);
  assign_codes(lengths, codes);

  write_bits(output, (uint32_t)size, 16);
  for (int symbol = 0; symbol < SYMBOLS; symbol++) {
    bool used = lengths[symbol] > 0;
    write_bits(output, used, 1);
    if (used)
      write_bits(output, (uint32_t)lengths[symbol], 5);
  }
  for (int i = 0; i < size; i++)
    write_bits(output, codes[text[i]], lengths[text[i]]);
  while (output->position % 8 != 0)
    write_bits(output, 0, 1);
}

typedef struct {
  uint32_t codes_of_length[MAX_CODE_LENGTH + 1];
  uint8_t symbols[SYMBOLS]; // In the order of their codes.
} Decoder;

static void read_header(BitStream *input, Decoder *decoder) {
  uint32_t lengths[SYMBOLS];
  for (int symbol = 0; symbol < SYMBOLS; symbol++)
    lengths[symbol] = read_bits(input, 1) ? read_bits(input, 5) : 0;

  int count = 0;
  for (uint32_t length = 1; length <= MAX_CODE_LENGTH; length++) {
    for (int symbol = 0; symbol < SYMBOLS; symbol++) {
      if (lengths[symbol] == length) {
        decoder->symbols[count++] = (uint8_t)symbol;
        decoder->codes_of_length[length]++;
      }
    }
  }
}

static int read_symbol(BitStream *input, const Decoder *decoder) {
  uint32_t skipped = 0;
  uint32_t rank = 0; // Among the codes of the current length.
  for (int length = 1; length <= MAX_CODE_LENGTH; length++) {
    rank = rank << 1 | read_bits(input, 1);
    uint32_t count = decoder->codes_of_length[length];
    if (rank < count)
      return decoder->symbols[skipped + rank];
    skipped += count;
    rank -= count;
  }
  return NONE;
}

static int expand(BitStream *input, uint8_t *text, int capacity) {
  int size = (int)read_bits(input, 16);
  if (size > capacity)
    return NONE;
  Decoder decoder = {0};
  read_header(input, &decoder);
  for (int i = 0; i < size; i++) {
    int symbol = read_symbol(input, &decoder);
    if (symbol == NONE)
      return NONE;
    text[i] = (uint8_t)symbol;
  }
  return size;
}

int main(void) {
  generate_text(original, TEXT_BYTES);

  BitStream output = {packed, 0};
  compress(original, TEXT_BYTES, &output);
  printf("%d bytes packed into %d\n", TEXT_BYTES, output.position / 8);

  BitStream input = {packed, 0};
  bool intact = expand(&input, restored, TEXT_BYTES) == TEXT_BYTES &&
                memcmp(original, restored, TEXT_BYTES) == 0;
  printf("round trip %s\n", intact ? "intact" : "damaged");
  return 0;
}
