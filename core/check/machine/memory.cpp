#include "core/check/machine/memory.h"

#include "llvm/Support/Endian.h"

using namespace llvm;

namespace phasewalk::check {
namespace {

constexpr uint16_t writtenBit = 0x8000;
constexpr uint64_t inEveryByte = 0x0101'0101'0101'0101;

uint64_t wordAt(const std::array<uint8_t, pageBytes + 8> &bytes, unsigned offset) {
  return support::endian::read64le(bytes.data() + offset);
}

void setBytes(std::array<uint8_t, pageBytes + 8> &bytes, unsigned offset, uint64_t mask,
              uint64_t value) {
  support::endian::write64le(bytes.data() + offset,
                             (wordAt(bytes, offset) & ~mask) | (value & mask));
}

uint8_t marksOf(const Cell &value) {
  return (value.isPoison ? PoisonByte : 0) | (value.isMovable ? MovableByte : 0);
}

void copyBytes(Page &to, unsigned toOffset, const Page &from, unsigned fromOffset, unsigned count) {
  for (auto plane : {&Page::bytes, &Page::unknown, &Page::marks})
    std::memmove(&(to.*plane)[toOffset], &(from.*plane)[fromOffset], count);
  std::memmove(&to.sources[toOffset], &from.sources[fromOffset], count * sizeof(uint32_t));
  std::fill_n(&to.accessTypes[toOffset], count, 0);
}

bool mayAlias(const AccessType &a, const AccessType &b) {
  return a.empty() || b.empty() || a.back().first != b.back().first || is_contained(a, b.front()) ||
         is_contained(b, a.front());
}

} // namespace

Memory::Memory(const Code &code, const Code *fallback)
    : code(code), objectOfRange(size_t{1} << (32 - rangeBits)),
      globalOfRange(rangeOf(region::inputs)) {
  for (const Code *owner : {fallback, &code})
    if (owner)
      for (const GlobalCode &global : owner->globals) {
        // A definition that was only there to be inlined may have been dropped.
        const GlobalCode *known = globalOfRange[rangeOf(global.address)];
        if (!known || global.hasInitializer)
          std::fill_n(&globalOfRange[rangeOf(global.address)], rangesFor(global.size), &global);
      }
}

void Memory::reset(const Input &nextInput, Recorder *nextRecorder, bool downwards) {
  for (size_t index = 0; index < objectsUsed; ++index)
    if (allObjects[index].base != 0)
      release(allObjects[index]);
  objectsUsed = 0;
  freeObjects.clear();
  changedPages.clear();
  nextAllocation = 0;
  input = &nextInput;
  recorder = nextRecorder;
  allocatesDownwards = downwards;
}

Object &Memory::install(Object object) {
  if (freeObjects.empty())
    freeObjects.push_back(objectsUsed++ < allObjects.size() ? &allObjects[objectsUsed - 1]
                                                            : &allObjects.emplace_back());
  Object &installed = *freeObjects.back() = std::move(object);
  freeObjects.pop_back();
  std::fill(&objectOfRange[rangeOf(installed.base)], &objectOfRange[rangeOf(installed.end())] + 1,
            &installed);
  return installed;
}

void Memory::release(Object &object) {
  forget(object);
  std::fill(&objectOfRange[rangeOf(object.base)], &objectOfRange[rangeOf(object.end())] + 1,
            nullptr);
  object.base = 0;
  freeObjects.push_back(&object);
}

void Memory::forget(Object &object) {
  append_range(freePages, make_second_range(object.pages));
  object.pages.shrink_and_clear();
  object.lastPageNumber = 0;
}

Object *Memory::makeObjectAt(uint64_t address) {
  uint64_t low = address - code.highBits;
  if (low < region::globals || low >= region::allocations)
    return nullptr;
  if (low >= region::inputs) {
    uint64_t base = alignDown(address, inputObjectSpacing) + marginBytes;
    return &install({.home = Object::InInput,
                     .base = base,
                     .size = inputObjectSpacing - (2 * marginBytes),
                     .inputKey = static_cast<Key>(base),
                     .isVisible = true});
  }

  const GlobalCode *global = globalOfRange[rangeOf(address)];
  if (!global)
    return nullptr;
  // An open variable is one that the test can set and look at. An internal one without a name has a
  // different address in each version, so it cannot be part of the input.
  bool isOpen = !global->isMovable ||
                (input->reach == Reach::Direct && !global->isConstant && !global->name.empty());
  bool isMadeUp =
      !global->hasInitializer || (isOpen && !global->isConstant && !input->startsFromInitializers);
  return &install({.home = Object::Global,
                   .base = global->address,
                   .size = global->size,
                   .global = global,
                   .inputKey = isMadeUp ? std::optional<Key>(global->address) : std::nullopt,
                   .isConstant = global->isConstant,
                   .isMovable = !isOpen,
                   .isVisible = isOpen});
}

Object *Memory::deviceAt(uint64_t address) {
  if (objectAt(address) || static_cast<uint32_t>(address) < marginBytes)
    return nullptr;
  uint64_t base = alignDown(address, rangeBytes) + (rangeOf(address) == 0 ? marginBytes : 0);
  return &install({.home = Object::Device,
                   .base = base,
                   .size = alignTo(base + 1, rangeBytes) - base - 1,
                   .inputKey = static_cast<Key>(base)});
}

Object *Memory::allocate(Object::Home home, uint64_t size) {
  const uint32_t first = rangeOf(region::allocations), count = rangeOf(region::end) - first;
  if (size > (region::end - region::allocations) / 2)
    return nullptr;
  auto needed = static_cast<uint32_t>(rangesFor(size));
  for (uint32_t tries = 0, freeInRow = 0; tries < count; ++tries) {
    uint32_t step = nextAllocation++ % count;
    uint32_t range = allocatesDownwards ? first + count - 1 - step : first + step;
    freeInRow = objectOfRange[range] ? 0 : (step == 0 ? 1 : freeInRow + 1);
    if (freeInRow < needed)
      continue;
    uint64_t lowest = allocatesDownwards ? range : range + 1 - needed;
    return &install({.home = home,
                     .base = code.highBits + (lowest << rangeBits) + marginBytes,
                     .size = size,
                     .isMovable = true});
  }
  return nullptr;
}

Page &Memory::findPage(Object &object, uint32_t number) {
  auto [entry, isNew] = object.pages.try_emplace(number);
  object.lastPageNumber = number;
  if (!isNew)
    return *(object.lastPage = entry->second);

  if (freePages.empty())
    freePages.push_back(&allPages.emplace_back());
  Page &page = *(object.lastPage = entry->second = freePages.back());
  freePages.pop_back();
  page = {};
  uint32_t offset = (number * pageBytes) - static_cast<uint32_t>(object.base);
  if (object.inputKey) {
    page.marks.fill(UnreadInputByte);
    std::iota(page.sources.begin(), page.sources.end(), *object.inputKey + offset);
  } else if (!object.global) {
    page.bytes.fill(junk & 0xFF);
    page.unknown.fill(0xFF);
  } else if (offset < object.global->bytes.size()) {
    size_t count = std::min<uint64_t>(pageBytes, object.size - offset);
    std::copy_n(&object.global->bytes[offset], count, page.bytes.data());
    std::copy_n(&object.global->unknown[offset], count, page.unknown.data());
    std::copy_n(&object.global->marks[offset], count, page.marks.data());
  }
  return page;
}

Page &Memory::pageToWrite(Object &object, uint64_t address) {
  Page &page = pageAt(object, address);
  if (object.isVisible && !std::exchange(page.isChanged, true))
    changedPages.push_back(alignDown(address, pageBytes));
  return page;
}

template <typename Work>
void Memory::writePages(Object &object, uint64_t address, uint64_t bytes, Work work) {
  for (uint64_t end = address + bytes; address < end;) {
    unsigned offset = address % pageBytes;
    auto count = static_cast<unsigned>(std::min<uint64_t>(end - address, pageBytes - offset));
    work(pageToWrite(object, address), offset, count);
    address += count;
  }
}

/// Fetches bytes from the input when they are first loaded. Consecutive bytes of the input are made
/// up as one value of the loaded kind, so a pointer gets an object to point to even if its bytes
/// were copied by `memcpy` first.
void Memory::readUnread(Page &page, unsigned offset, Part part) {
  unsigned bytes = part.bytes();
  bool isWhole = all_of(seq(bytes), [&](unsigned byte) {
    return (page.marks[offset + byte] & UnreadInputByte) != 0 &&
           page.sources[offset + byte] == page.sources[offset] + byte;
  });
  if (!isWhole) {
    for (unsigned at : seq(offset, offset + bytes))
      if (page.marks[at] & UnreadInputByte)
        readUnread(page, at, {0, 8});
    return;
  }
  Cell value = readInput(page.sources[offset], part);
  uint64_t mask = lowBits(8 * bytes);
  setBytes(page.bytes, offset, mask, value.bits);
  setBytes(page.unknown, offset, mask, 0);
  setBytes(page.marks, offset, mask, 0);
  std::fill_n(&page.sources[offset], bytes, value.derivation);
}

Cell Memory::load(Object &object, uint64_t address, Part part) {
  unsigned offset = address % pageBytes, bytes = part.bytes();
  if (offset + bytes > pageBytes) {
    auto lowWidth = static_cast<uint8_t>(8 * (pageBytes - offset));
    Cell low = load(object, address, {0, lowWidth});
    Cell high =
        load(object, address + (lowWidth / 8), {0, static_cast<uint8_t>(part.width - lowWidth)});
    return {low.bits | (high.bits << lowWidth), low.unknown | (high.unknown << lowWidth),
            low.derivation, low.isPoison || high.isPoison, low.isMovable || high.isMovable};
  }

  Page &page = pageAt(object, address);
  uint64_t byteMask = lowBits(8 * bytes), mask = lowBits(part.width);
  if (wordAt(page.marks, offset) & byteMask & (UnreadInputByte * inEveryByte))
    readUnread(page, offset, part);
  uint64_t marks = wordAt(page.marks, offset) & byteMask, bits = wordAt(page.bytes, offset);
  // Loading an i1 from a byte that was not stored as one gives no defined value.
  bool hasStrayBits = (bits & byteMask & ~mask) != 0;
  return {bits & mask, hasStrayBits ? mask : wordAt(page.unknown, offset) & mask,
          page.sources[offset], (marks & (PoisonByte * inEveryByte)) != 0,
          (marks & (MovableByte * inEveryByte)) != 0};
}

void Memory::store(Object &object, uint64_t address, unsigned bytes, const Cell &value) {
  unsigned shift = 0;
  writePages(object, address, bytes, [&](Page &page, unsigned offset, unsigned count) {
    uint64_t mask = lowBits(8 * count);
    setBytes(page.bytes, offset, mask, value.bits >> shift);
    setBytes(page.unknown, offset, mask, value.unknown >> shift);
    setBytes(page.marks, offset, mask, marksOf(value) * inEveryByte);
    std::fill_n(&page.sources[offset], count, value.derivation);
    shift += 8 * count;
  });
}

void Memory::copy(Object &to, uint64_t toAddress, Object &from, uint64_t fromAddress,
                  uint64_t bytes) {
  bool goesBackwards = toAddress > fromAddress && toAddress < fromAddress + bytes;
  while (bytes > 0) {
    auto room = [&](uint64_t address) {
      return goesBackwards ? ((address + bytes - 1) % pageBytes) + 1
                           : pageBytes - (address % pageBytes);
    };
    uint64_t count = std::min({bytes, room(toAddress), room(fromAddress)});
    bytes -= count;
    uint64_t target = toAddress + (goesBackwards ? bytes : 0);
    uint64_t source = fromAddress + (goesBackwards ? bytes : 0);
    const Page &sourcePage = pageAt(from, source);
    copyBytes(pageToWrite(to, target), target % pageBytes, sourcePage, source % pageBytes, count);
    if (!goesBackwards) {
      toAddress += count;
      fromAddress += count;
    }
  }
}

void Memory::fill(Object &object, uint64_t address, uint64_t bytes, const Cell &byte) {
  writePages(object, address, bytes, [&](Page &page, unsigned offset, unsigned count) {
    std::fill_n(&page.bytes[offset], count, byte.bits);
    std::fill_n(&page.unknown[offset], count, byte.unknown);
    std::fill_n(&page.marks[offset], count, marksOf(byte));
    std::fill_n(&page.sources[offset], count, 0);
    std::fill_n(&page.accessTypes[offset], count, 0);
  });
}

void Memory::fillFromInput(Object &object, uint64_t address, uint64_t bytes, Key key) {
  writePages(object, address, bytes, [&](Page &page, unsigned offset, unsigned count) {
    std::fill_n(&page.unknown[offset], count, 0);
    std::fill_n(&page.marks[offset], count, UnreadInputByte);
    std::iota(&page.sources[offset], &page.sources[offset] + count, key);
    std::fill_n(&page.accessTypes[offset], count, 0);
    key += count;
  });
}

bool Memory::checkType(Object &object, uint64_t address, unsigned bytes, uint16_t type,
                       bool writes) {
  unsigned offset = address % pageBytes;
  bytes = std::min(bytes, pageBytes - offset);
  uint16_t *types = &pageAt(object, address).accessTypes[offset];
  // C lets a store change the type of allocated memory, and LLVM lets locals share a stack slot.
  bool mayChangeType = object.home == Object::Stack || object.home == Object::Heap;
  for (uint16_t last : {types[0], types[bytes - 1]}) {
    uint16_t lastType = last & ~writtenBit;
    bool isDependent = writes ? !mayChangeType : (last & writtenBit) != 0;
    if (lastType != type && isDependent &&
        !mayAlias(code.accessTypes[lastType], code.accessTypes[type]))
      return false;
  }
  if (writes || types[0] == 0)
    std::fill_n(types, bytes, writes ? type | writtenBit : type);
  return true;
}

} // namespace phasewalk::check
