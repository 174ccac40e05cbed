#include "core/passes/step.h"
#include "core/support/message_json.h"
#include "tests/core/support.h"

using namespace phasewalk;

namespace {

enum class Colour : uint8_t { Red, DarkBlue };
SPELLINGS(Colour, "red", "dark-blue")

struct Inner {
  Tag<"inner"> kind;
  uint64_t wide = 0;
  MESSAGE_FIELDS(Inner, kind, wide)
};

struct Outer {
  Sequence steps;
  Colour colour = Colour::Red;
  std::optional<int> leftOut;
  Nullable<int> default_;
  std::map<std::string, std::variant<Inner, double>> members;
  Bytes bytes;
  MESSAGE_FIELDS(Outer, steps, colour, leftOut, default_, members, bytes)
};

} // namespace

TEST_CASE("a message is written under its fields' names, and reads back whole") {
  Outer outer{{"sroa", "gvn<pre>"},
              Colour::DarkBlue,
              {},
              {},
              {{"a", Inner{{}, UINT64_MAX}}, {"b", 0.5}},
              {std::string("\0\xFF", 2)}};
  std::string text = encode(outer);
  CHECK(text == R"({"bytes":"AP8=","colour":"dark-blue","default":null,)"
                R"("members":{"a":{"kind":"inner","wide":18446744073709551615},"b":0.5},)"
                R"("steps":["sroa","gvn<pre>"]})");
  CHECK(encode(must(decodeText<Outer>(text))) == text);
}

TEST_CASE("a message of another shape is refused, with the place") {
  CHECK(errorOf(decodeText<Inner>(R"({"kind":"inner"})")) ==
        "Bad request: missing value at (root).wide.");
  CHECK(errorOf(decodeText<Inner>(R"({"kind":"outer","wide":1})")) ==
        "Bad request: unknown tag at (root).kind.");
  CHECK(errorOf(decodeText<Inner>(R"({"kind":"inner","wide":-1})")) != "");
}
