#include "core/ir/split.h"
#include "tests/core/support.h"

using namespace phasewalk;
using llvm::StringRef;

namespace {

/// A function of `size` instructions, of which the first are `start`.
std::string functionOf(StringRef header, unsigned size, StringRef start = "") {
  std::string text = "define " + header.str() + "(i32 %x) {\n" + start.str();
  for (size_t added = start.count('\n') + 1; added < size; ++added)
    text += "add i32 %x, 1\n";
  return text + "ret void }\n";
}

std::vector<ProgramPiece> split(const std::string &ir) {
  return splitIntoPrograms(
      *must(LiveModule::restore({must(prepareProgram("a.ll", ir)).bitcode, {}})));
}

} // namespace

TEST_CASE("a file of a fit size is one program, and its shape ignores names") {
  CHECK(split(functionOf("void @f", 79)).empty());
  std::vector<ProgramPiece> pieces = split(functionOf("void @f", 3000));
  REQUIRE(pieces.size() == 1);
  CHECK(pieces[0].function.empty());
  CHECK(pieces[0].shape == split(functionOf("void @g", 3000))[0].shape);
  CHECK(pieces[0].shape != split(functionOf("void @f", 2999))[0].shape);
}

TEST_CASE("a large file gives each function with what it calls, but no thin wrapper") {
  std::vector<ProgramPiece> pieces =
      split("@count = internal global i32 0\n@unused = global i32 1\n" +
            functionOf("internal void @leaf", 100, "store i32 %x, ptr @count\n") +
            functionOf("void @caller", 200, "call void @leaf(i32 1)\n") +
            functionOf("void @wrapper", 10, "call void @caller(i32 1)\n") +
            functionOf("void @huge", 3001));
  REQUIRE(pieces.size() == 2);
  CHECK(std::pair(pieces[0].function, pieces[0].instructions) ==
        std::pair(std::string("leaf"), 100U));
  CHECK(std::pair(pieces[1].function, pieces[1].instructions) ==
        std::pair(std::string("caller"), 300U));

  auto irOf = [](const ProgramPiece &piece) {
    return printModule(*must(LiveModule::restore({piece.bitcode.data, {}})));
  };
  std::string caller = irOf(pieces[1]);
  CHECK(StringRef(irOf(pieces[0])).contains("define dso_local void @leaf"));
  CHECK(StringRef(caller).contains("define internal void @leaf"));
  CHECK(StringRef(caller).contains("@count = dso_local global i32 0"));
  CHECK(!StringRef(caller).contains("@unused"));
  CHECK(!StringRef(caller).contains("@huge"));
}
