#include "core/support/hash.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace phasewalk {

constexpr size_t digitsPerHalf = 16;

Hash Hash::of(StringRef bytes) {
  XXH128_hash_t hash = xxh3_128bits(arrayRefFromStringRef(bytes));
  return {hash.high64, hash.low64};
}

Hash Hash::of(ArrayRef<uint64_t> words) {
  return of(
      StringRef(reinterpret_cast<const char *>(words.data()), words.size() * sizeof(uint64_t)));
}

std::string Hash::hex() const { return formatv("{0:x-16}{1:x-16}", high, low); }

std::optional<Hash> Hash::fromText(StringRef digits) {
  Hash hash;
  if (digits.size() != 2 * digitsPerHalf ||
      digits.take_front(digitsPerHalf).getAsInteger(16, hash.high) ||
      digits.drop_front(digitsPerHalf).getAsInteger(16, hash.low))
    return std::nullopt;
  return hash;
}

} // namespace phasewalk
