// The interpreter's memory. Objects and their pages come into being when they are first touched,
// so a run costs no more than what it reads and writes, however large the module's tables are.
//
//   A load from table[1000] creates the object for `table`, and copies just one 64-byte page of
//   its initializer. If the table is part of the input, only the loaded value is made up.
#pragma once

#include "core/check/machine/recorder.h"

#include <deque>

namespace phasewalk::check {

constexpr unsigned pageBytes = 64;

struct Page {
  /// The contents, the undefined bits and the ByteMarks of each byte. Each array has 8 bytes to
  /// spare, so that a whole word can be read at any offset.
  std::array<uint8_t, pageBytes + 8> bytes, unknown, marks;
  /// For a byte marked UnreadInputByte, its key in the input. For any other byte, its derivation.
  std::array<uint32_t, pageBytes> sources;
  /// The alias type with which each byte was last accessed, with `writtenBit` set for a store.
  std::array<uint16_t, pageBytes> accessTypes;
  bool isChanged = false;
};

struct Object {
  enum Home : uint8_t { Global, InInput, Device, Stack, Heap };

  Home home = Stack;
  uint64_t base = 0;
  uint64_t size = 0;
  const GlobalCode *global = nullptr;
  /// If its initial contents come from the input, the key of its first byte.
  std::optional<Key> inputKey = std::nullopt;
  bool isAlive = true;
  bool isConstant = false;
  bool isMovable = false;
  /// Code outside the module can read it.
  bool isVisible = false;
  /// How many running functions have a `restrict` pointer to it.
  uint32_t restrictCount = 0;
  /// For a visible object, what to add to its address to get its address in the other version.
  uint64_t shift = 0;

  /// The pages that have been touched, by their address divided by the page size.
  llvm::SmallDenseMap<uint32_t, Page *, 2> pages = llvm::SmallDenseMap<uint32_t, Page *, 2>();
  uint32_t lastPageNumber = 0;
  Page *lastPage = nullptr;

  uint64_t end() const { return base + size; }
  bool holds(uint64_t address, uint64_t bytes) const {
    return bytes <= size && address - base <= size - bytes;
  }
};

class Memory {
public:
  /// A variable that `code` lacks is taken from `fallback`, if there is one.
  Memory(const Code &code, const Code *fallback);
  /// `allocatesDownwards` gives locals and the heap other addresses, in the opposite order.
  void reset(const Input &input, Recorder *recorder, bool allocatesDownwards);

  /// The object whose range the address is in, even if it is past the object's end.
  Object *objectAt(uint64_t address) {
    Object *object = objectOfRange[rangeOf(address)];
    return object ? object : makeObjectAt(address);
  }
  /// Creates an object of memory-mapped device registers around the address. Returns null if the
  /// address is in another object or close to null.
  Object *deviceAt(uint64_t address);
  /// Null if there is no room.
  Object *allocate(Object::Home home, uint64_t size);
  void release(Object &object);
  /// Makes all its bytes undefined.
  void forget(Object &object);

  // In all of these, the caller must have checked that the bytes lie within the object.
  Cell load(Object &object, uint64_t address, Part part);
  void store(Object &object, uint64_t address, unsigned bytes, const Cell &value);
  /// The two may overlap.
  void copy(Object &to, uint64_t toAddress, Object &from, uint64_t fromAddress, uint64_t bytes);
  void fill(Object &object, uint64_t address, uint64_t bytes, const Cell &byte);
  void fillFromInput(Object &object, uint64_t address, uint64_t bytes, Key key);
  /// Records the access's alias type. Returns false if the access breaks strict aliasing:
  /// type-based alias analysis could assume that it does not overlap the last access of these
  /// bytes.
  bool checkType(Object &object, uint64_t address, unsigned bytes, uint16_t type, bool writes);

  Cell readInput(Key key, Part part) {
    hasReadInput = true;
    return recorder ? recorder->take(key, part) : Cell{input->read(key, part.bytes())};
  }
  Page &pageAt(Object &object, uint64_t address) {
    uint32_t number = static_cast<uint32_t>(address) / pageBytes;
    return object.lastPageNumber == number ? *object.lastPage : findPage(object, number);
  }
  /// Whether any run in this memory has used a value that was made up.
  bool hasReadInput = false;
  /// The addresses of the pages of visible objects that have been written to.
  std::vector<uint64_t> changedPages;
  size_t bytesInUse() const { return (allPages.size() - freePages.size()) * sizeof(Page); }

private:
  static uint32_t rangeOf(uint64_t address) { return static_cast<uint32_t>(address) >> rangeBits; }
  Object *makeObjectAt(uint64_t address);
  Object &install(Object object);
  Page &findPage(Object &object, uint32_t number);
  Page &pageToWrite(Object &object, uint64_t address);
  void readUnread(Page &page, unsigned offset, Part part);
  /// Calls `work` with each page's share of the bytes: the page, an offset in it and a count.
  template <typename Work>
  void writePages(Object &object, uint64_t address, uint64_t bytes, Work work);

  const Code &code;
  const Input *input = nullptr;
  Recorder *recorder = nullptr;
  bool allocatesDownwards = false;

  std::vector<Object *> objectOfRange;
  std::vector<const GlobalCode *> globalOfRange;
  /// The next range to try, counted from one end of the region. It only moves forwards and wraps
  /// around, so a freed address is seldom used again.
  uint32_t nextAllocation = 0;
  /// The first `objectsUsed` have been used in this run.
  std::deque<Object> allObjects;
  size_t objectsUsed = 0;
  std::vector<Object *> freeObjects;
  std::deque<Page> allPages;
  std::vector<Page *> freePages;
};

} // namespace phasewalk::check
