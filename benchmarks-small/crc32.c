// Computes CRC-32 checksums, bit by bit and with a lookup table.
#include <inttypes.h>
#include <stddef.h>
#include <stdio.h>

// Bit-reversed, because CRC-32 takes the lowest bit of each byte first.
#define POLYNOMIAL 0xEDB88320U

static uint32_t table[256];
static uint8_t message[4096];

static uint32_t shift_out_byte(uint32_t crc) {
  for (int bit = 0; bit < 8; bit++)
    crc = (crc & 1) ? (crc >> 1) ^ POLYNOMIAL : crc >> 1;
  return crc;
}

static uint32_t crc32_bitwise(const uint8_t *bytes, size_t length) {
  uint32_t crc = UINT32_MAX;
  for (size_t i = 0; i < length; i++)
    crc = shift_out_byte(crc ^ bytes[i]);
  return ~crc;
}

static void build_table(void) {
  for (uint32_t byte = 0; byte < 256; byte++)
    table[byte] = shift_out_byte(byte);
}

static uint32_t crc32_with_table(const uint8_t *bytes, size_t length) {
  uint32_t crc = UINT32_MAX;
  for (size_t i = 0; i < length; i++)
    crc = table[(crc ^ bytes[i]) & 0xFF] ^ (crc >> 8);
  return ~crc;
}

static void report(const char *name, const uint8_t *bytes, size_t length) {
  printf("%s: bitwise %08" PRIx32 ", table %08" PRIx32 "\n", name,
         crc32_bitwise(bytes, length), crc32_with_table(bytes, length));
}

int main(void) {
  build_table();

  // The standard check value for these digits is cbf43926.
  static const uint8_t digits[] = "123456789";
  report("digits", digits, sizeof digits - 1);

  for (size_t i = 0; i < sizeof message; i++)
    message[i] = (uint8_t)(i * i / 7);
  report("message", message, sizeof message);
  return 0;
}
