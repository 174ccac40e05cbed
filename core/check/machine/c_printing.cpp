// The models of printf and its family. All come down to bytes sent to a stream or a buffer.
#include "core/check/machine/c_library.h"

#include "core/check/machine/library_call.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Format.h"

#include <bit>

using namespace llvm;

namespace phasewalk::check {
namespace {

constexpr int64_t widestField = 4096;

/// Reads one conversion of a format, such as `-08.3lx`, and takes its arguments.
class Conversion {
public:
  Conversion(LibraryCall &call, StringRef &format, size_t &nextArgument)
      : call(call), format(format), nextArgument(nextArgument) {}

  std::string print() {
    flags = "%" + takeWhile("-+ #0").str();
    width = takeNumber().value_or(0);
    if (format.consume_front("."))
      precision = takeNumber().value_or(0);
    StringRef length = takeWhile("hljzt");
    char letter = format.empty() ? '\0' : format.front();
    format = format.substr(1);
    if (letter == '%')
      return "%";
    if (letter == 'c' && length.empty())
      return padded(std::string(1, static_cast<char>(call.number(nextArgument++))));
    if (letter == 's' && length.empty())
      return padded(call.readString(call.argument(nextArgument++), precision));
    if (StringRef("fFeEgGaA").contains(letter))
      return byHost(std::string(1, letter), std::bit_cast<double>(call.number(nextArgument++)));
    if (!StringRef("diuxXop").contains(letter)) {
      call.halt(Stop::Unsupported, "a conversion of printf");
      return "";
    }

    bool isSigned = letter == 'd' || letter == 'i';
    uint64_t value = isSigned ? call.signedNumber(nextArgument++) : call.number(nextArgument++);
    unsigned bits =
        StringSwitch<unsigned>(length).Case("hh", 8).Case("h", 16).Case("", 32).Default(64);
    if (letter == 'p')
      return padded("0x" + utohexstr(value, /*LowerCase=*/true));
    value = isSigned ? SignExtend64(value, bits) : value & lowBits(bits);
    return byHost(std::string("ll") + letter, static_cast<unsigned long long>(value));
  }

private:
  StringRef takeWhile(StringRef letters) {
    StringRef taken = format.take_while([&](char each) { return letters.contains(each); });
    format = format.drop_front(taken.size());
    return taken;
  }

  std::optional<int> takeNumber() {
    int64_t number = 0;
    if (format.consume_front("*"))
      number = call.signedNumber(nextArgument++);
    else if (takeWhile("0123456789").getAsInteger(10, number))
      return std::nullopt;
    if (number > -widestField && number < widestField)
      return static_cast<int>(number);
    call.halt(Stop::Unsupported, "a very wide field of printf");
    return std::nullopt;
  }

  std::string padded(std::string text) const {
    bool padsRight = width < 0 || StringRef(flags).contains('-');
    size_t missing = std::max<int64_t>(std::abs(width) - std::ssize(text), 0);
    return text.insert(padsRight ? text.size() : 0, missing, ' ');
  }

  template <typename Value> std::string byHost(const std::string &ending, Value value) const {
    std::string text;
    raw_string_ostream(text) << llvm::format((flags + "*.*" + ending).c_str(), width, precision,
                                             value);
    return text;
  }

  LibraryCall &call;
  StringRef &format;
  size_t &nextArgument;
  std::string flags;
  int width = 0;
  int precision = -1;
};

std::string formatted(LibraryCall &call, size_t formatAt) {
  std::string whole = call.readString(call.argument(formatAt)), text;
  size_t nextArgument = formatAt + 1;
  for (StringRef format = whole; !format.empty() && call.isRunning();) {
    StringRef plain = format.take_until([](char each) { return each == '%'; });
    text += plain;
    format = format.drop_front(plain.size());
    if (format.consume_front("%"))
      text += Conversion(call, format, nextArgument).print();
  }
  call.machine.fuel -= std::ssize(text);
  return text;
}

Cell printTo(LibraryCall &call, const Cell &stream, StringRef text) {
  call.print(stream, text);
  return {text.size()};
}

Cell printCharacter(LibraryCall &call, const Cell &stream) {
  printTo(call, stream, std::string(1, static_cast<char>(call.number(0))));
  return {call.number(0) & 0xFF};
}

Cell printBytes(LibraryCall &call) {
  std::string bytes;
  uint64_t count = SaturatingMultiply(call.number(1), call.number(2));
  while (bytes.size() < count && call.isRunning())
    bytes += static_cast<char>(call.read(call.argument(0), bytes.size()).bits);
  call.print(call.argument(3), bytes);
  return {count == 0 ? 0 : call.number(2)};
}

Cell printToBuffer(LibraryCall &call, size_t formatAt, uint64_t room) {
  std::string text = formatted(call, formatAt);
  if (room > 0)
    call.writeBytes(call.argument(0),
                    text.substr(0, std::min<uint64_t>(text.size(), room - 1)) + '\0');
  return {text.size()};
}

} // namespace

Model findPrintingModel(StringRef name) {
  using Call = LibraryCall;
  // Some targets have forms without floating point, to which LLVM turns calls that need none.
  name.consume_front("__small_");
  return StringSwitch<Model>(name)
      .Cases("printf", "iprintf", [](Call &call) { return printTo(call, {}, formatted(call, 0)); })
      .Cases("fprintf", "fiprintf",
             [](Call &call) { return printTo(call, call.argument(0), formatted(call, 1)); })
      .Cases("sprintf", "siprintf", [](Call &call) { return printToBuffer(call, 1, UINT64_MAX); })
      .Case("__sprintf_chk", [](Call &call) { return printToBuffer(call, 3, UINT64_MAX); })
      .Case("snprintf", [](Call &call) { return printToBuffer(call, 2, call.number(1)); })
      .Case("__snprintf_chk", [](Call &call) { return printToBuffer(call, 4, call.number(1)); })
      .Case("puts",
            [](Call &call) { return printTo(call, {}, call.readString(call.argument(0)) + '\n'); })
      .Case("fputs",
            [](Call &call) {
              return printTo(call, call.argument(1), call.readString(call.argument(0)));
            })
      .Case("putchar", [](Call &call) { return printCharacter(call, {}); })
      .Cases("fputc", "putc", [](Call &call) { return printCharacter(call, call.argument(1)); })
      .Case("fwrite", printBytes)
      .Default(nullptr);
}

} // namespace phasewalk::check
