// Hashes messages with SHA-256 and authenticates one with HMAC.
#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum { BLOCK_BYTES = 64, LENGTH_BYTES = 8, ROUNDS = 64, STATE_WORDS = 8 };
enum { DIGEST_BYTES = 4 * STATE_WORDS };

typedef struct {
  uint32_t state[STATE_WORDS];
  uint8_t block[BLOCK_BYTES];
  uint64_t length;
} Sha256;

// The fractional parts of the cube roots of the first 64 primes.
static const uint32_t round_constants[ROUNDS] = {
    0x428a2f98, 0x71374491, 0xb5c0fbcf, 0xe9b5dba5, 0x3956c25b, 0x59f111f1,
    0x923f82a4, 0xab1c5ed5, 0xd807aa98, 0x12835b01, 0x243185be, 0x550c7dc3,
    0x72be5d74, 0x80deb1fe, 0x9bdc06a7, 0xc19bf174, 0xe49b69c1, 0xefbe4786,
    0x0fc19dc6, 0x240ca1cc, 0x2de92c6f, 0x4a7484aa, 0x5cb0a9dc, 0x76f988da,
    0x983e5152, 0xa831c66d, 0xb00327c8, 0xbf597fc7, 0xc6e00bf3, 0xd5a79147,
    0x06ca6351, 0x14292967, 0x27b70a85, 0x2e1b2138, 0x4d2c6dfc, 0x53380d13,
    0x650a7354, 0x766a0abb, 0x81c2c92e, 0x92722c85, 0xa2bfe8a1, 0xa81a664b,
    0xc24b8b70, 0xc76c51a3, 0xd192e819, 0xd6990624, 0xf40e3585, 0x106aa070,
    0x19a4c116, 0x1e376c08, 0x2748774c, 0x34b0bcb5, 0x391c0cb3, 0x4ed8aa4a,
    0x5b9cca4f, 0x682e6ff3, 0x748f82ee, 0x78a5636f, 0x84c87814, 0x8cc70208,
    0x90befffa, 0xa4506ceb, 0xbef9a3f7, 0xc67178f2};

static uint32_t rotate_right(uint32_t word, int bits) {
  return (word >> bits) | (word << (32 - bits));
}

static uint32_t load_big_endian(const uint8_t *bytes) {
  return (uint32_t)bytes[0] << 24 | (uint32_t)bytes[1] << 16 |
         (uint32_t)bytes[2] << 8 | (uint32_t)bytes[3];
}

static void expand_block(const uint8_t *block, uint32_t schedule[ROUNDS]) {
  for (size_t i = 0; i < 16; i++)
    schedule[i] = load_big_endian(&block[4 * i]);
  for (size_t i = 16; i < ROUNDS; i++) {
    uint32_t early = schedule[i - 15];
    uint32_t late = schedule[i - 2];
    uint32_t sigma0 =
        rotate_right(early, 7) ^ rotate_right(early, 18) ^ (early >> 3);
    uint32_t sigma1 =
        rotate_right(late, 17) ^ rotate_right(late, 19) ^ (late >> 10);
    schedule[i] = schedule[i - 16] + sigma0 + schedule[i - 7] + sigma1;
  }
}

static void compress(uint32_t state[STATE_WORDS], const uint8_t *block) {
  uint32_t schedule[ROUNDS];
  expand_block(block, schedule);

  // The working variables are named as in the standard, FIPS 180-4.
  uint32_t a = state[0], b = state[1], c = state[2], d = state[3];
  uint32_t e = state[4], f = state[5], g = state[6], h = state[7];
  for (int i = 0; i < ROUNDS; i++) {
    uint32_t sum0 =
        rotate_right(a, 2) ^ rotate_right(a, 13) ^ rotate_right(a, 22);
    uint32_t sum1 =
        rotate_right(e, 6) ^ rotate_right(e, 11) ^ rotate_right(e, 25);
    uint32_t choice = (e & f) ^ (~e & g);
    uint32_t majority = (a & b) ^ (a & c) ^ (b & c);
    uint32_t mixed = h + sum1 + choice + round_constants[i] + schedule[i];
    h = g;
    g = f;
    f = e;
    e = d + mixed;
    d = c;
    c = b;
    b = a;
    a = mixed + sum0 + majority;
  }
  state[0] += a;
  state[1] += b;
  state[2] += c;
  state[3] += d;
  state[4] += e;
  state[5] += f;
  state[6] += g;
  state[7] += h;
}

static void begin(Sha256 *hash) {
  *hash = (Sha256){.state = {0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a,
                             0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19}};
}

static void add_byte(Sha256 *hash, uint8_t byte) {
  hash->block[hash->length++ % BLOCK_BYTES] = byte;
  if (hash->length % BLOCK_BYTES == 0)
    compress(hash->state, hash->block);
}

static void add_text(Sha256 *hash, const char *text) {
  for (; *text != '\0'; text++)
    add_byte(hash, (uint8_t)*text);
}

static void finish(Sha256 *hash, uint8_t digest[DIGEST_BYTES]) {
  // Pad the message so that its length in bits ends the last block.
  uint64_t bits = hash->length * 8;
  add_byte(hash, 0x80);
  while (hash->length % BLOCK_BYTES != BLOCK_BYTES - LENGTH_BYTES)
    add_byte(hash, 0);
  for (int shift = 56; shift >= 0; shift -= 8)
    add_byte(hash, (uint8_t)(bits >> shift));

  for (int i = 0; i < DIGEST_BYTES; i++)
    digest[i] = (uint8_t)(hash->state[i / 4] >> (24 - 8 * (i % 4)));
}

static void begin_with_key(Sha256 *hash, const char *key, uint8_t mask) {
  size_t length = strlen(key);
  begin(hash);
  for (size_t i = 0; i < BLOCK_BYTES; i++)
    add_byte(hash, i < length ? (uint8_t)key[i] ^ mask : mask);
}

// The key must fit in one block.
static void hmac(const char *key, const char *text,
                 uint8_t digest[DIGEST_BYTES]) {
  Sha256 hash;
  begin_with_key(&hash, key, 0x36);
  add_text(&hash, text);
  finish(&hash, digest);

  begin_with_key(&hash, key, 0x5c);
  for (int i = 0; i < DIGEST_BYTES; i++)
    add_byte(&hash, digest[i]);
  finish(&hash, digest);
}

static void hash_repeated(const char *text, int repeats,
                          uint8_t digest[DIGEST_BYTES]) {
  Sha256 hash;
  begin(&hash);
  for (int i = 0; i < repeats; i++)
    add_text(&hash, text);
  finish(&hash, digest);
}

static void print_digest(const char *label, const uint8_t *digest) {
  printf("%s: ", label);
  for (int i = 0; i < DIGEST_BYTES; i++)
    printf("%02x", digest[i]);
  printf("\n");
}

int main(void) {
  uint8_t digest[DIGEST_BYTES];
  hash_repeated("abc", 1, digest);
  print_digest("short", digest);
  hash_repeated("The order of the passes matters. ", 200, digest);
  print_digest("long", digest);
  hmac("open sesame", "Inline first, then simplify.", digest);
  print_digest("hmac", digest);
  return 0;
}
