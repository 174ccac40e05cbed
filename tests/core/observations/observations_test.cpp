// The observations that are text, and what holds for all of them.
#include "core/observations/mnemonics.h"
#include "core/observations/observations.h"
#include "core/passes/actions.h"
#include "tests/core/support.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/AsmParser/LLToken.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace phasewalk;
using doctest::Contains;

namespace {

const Datum &memberOf(const Datum &dictionary, StringRef key) {
  return find_if(*dictionary.as<Dictionary>(),
                 [&](const auto &entry) { return entry.first == key; })
      ->second;
}

std::string joined(const Datum &list) { return join(map_range(*list.as<List>(), textOf), " "); }

} // namespace

TEST_CASE("LexedIr gives each token its kind, category and text") {
  Program program = openIr(R"(
@"a b" = constant [2 x i8] c"; "
define float @f(i8 %x) memory(argmem: read) {
  br label %next
next:
  ret float -1.5
})");
  Datum lexed = must(observe(program, "LexedIr"));
  CHECK(joined(memberOf(lexed, "token_value")) ==
        "source_filename = \"-\" @\"a b\" = constant [ 2 x i8 ] c \"; \" "
        "define float @f ( i8 %0 ) #0 { br label %2 2: ret float -1.500000e+00 } "
        "attributes #0 = { memory ( argmem : read ) }");
  CHECK(joined(memberOf(lexed, "token_kind")) ==
        "kw_source_filename equal StringConstant GlobalVar equal kw_constant lsquare APSInt kw_x "
        "Type rsquare kw_c StringConstant kw_define Type GlobalVar lparen Type LocalVarID rparen "
        "AttrGrpID lbrace kw_br Type LocalVarID LabelID kw_ret Type APFloat rbrace "
        "kw_attributes AttrGrpID equal lbrace kw_memory lparen kw_argmem colon kw_read rparen "
        "rbrace");
  CHECK(joined(memberOf(lexed, "token_category")) ==
        "keyword keyword strval strval keyword keyword keyword apsint keyword "
        "type keyword keyword strval keyword type strval keyword type uintval keyword "
        "uintval keyword keyword type uintval uintval keyword type apfloat keyword "
        "keyword uintval keyword keyword keyword keyword keyword keyword keyword keyword keyword");
  std::vector<double> ids = elementsOf(memberOf(lexed, "token_id"));
  CHECK(ids.size() == 41);
  CHECK(ids[1] == static_cast<int>(lltok::equal));
}

TEST_CASE("instruction_counts takes the first word of each line that starts with a tab") {
  CHECK(countMnemonics("f:\n\tmovl\t$7, %eax\n\tmovl $1, %ecx\n\t# note\n  nop\n\ti32.add\n"
                       "\t.cfi_startproc\n\t.byte-x 1\n\n\tretq") ==
        R"({".byte-x":1,".cfi":1,"i32.add":1,"movl":2,"retq":1})");
}

TEST_CASE("choices, command_line and source tell how a state was reached") {
  Program program = openIr(sumIr);
  Sequence steps = {allActions()[3].name.str(), "gvn<pre>", allActions()[0].name.str()};
  CHECK(elementsOf(must(observe(program, "choices", steps))) == std::vector<double>{3, -1, 0});
  CHECK(elementsOf(must(observe(program, "choices"))).empty());
  CHECK(textOf(must(observe(program, "command_line", {"sroa"}))).c_str() ==
        Contains("opt -passes='function(sroa"));
  CHECK(textOf(must(observe(program, "source", {"sroa"}))).c_str() == Contains("%total = alloca"));

  Program compiled = must(Program::open(program.states().startBitcode(), "int sum(int n);"));
  CHECK(textOf(must(observe(compiled, "source"))) == "int sum(int n);");
}

TEST_CASE("CpuInfo is what the host reveals, and -1 for the rest") {
  Program program = openIr("");
  Assets assets = {{"cpu-info", R"({"cores_count": 6, "l2_cache_size": 1024})"}};
  Datum info = must(observe(program, "CpuInfo", {}, assets));
  CHECK(info.as<Dictionary>()->size() == 12);
  CHECK(textOf(memberOf(info, "name")) == "");
  CHECK(numberOf(memberOf(info, "cores_count")) == 6);
  CHECK(numberOf(memberOf(info, "l2_cache_size")) == 1024);
  CHECK(numberOf(memberOf(info, "l1i_cache_count")) == -1);
}

TEST_CASE("Bitcode and IrSha1 do not depend on what the context has met") {
  Program plain = openIr(sumIr);
  Program used = openIr(sumIr);
  must(used.states().moduleOf(used.states().start()))->getContext().getMDKindID("asked.about");
  for (StringRef name : {"Bitcode", "IrSha1"}) {
    CHECK(must(observe(plain, name)) == must(observe(used, name)));
    CHECK(must(observe(plain, name)) != must(observe(plain, name, {"sroa"})));
  }
}

TEST_CASE("Bitcode keeps the order of uses") {
  Program program = openIr(sumIr);
  StateCache &states = program.states();
  Sequence steps = {"mem2reg", "loop-rotate", "instcombine"};
  Program reread = must(Program::open(textOf(must(observe(program, "Bitcode", steps)))));
  const State &original = *must(states.advance(states.start(), steps));
  CHECK(reread.states().start().bodies[0].key == original.bodies[0].key);
}

TEST_CASE("an observation is computed when it is asked for, and once") {
  std::string work;
  Program program = must(Program::open(must(prepareProgram("sum.ll", sumIr)).bitcode, {},
                                       [&](StringRef name) { work += name.str() + " "; }));
  for (int round = 0; round < 2; ++round)
    for (StringRef name :
         {"asm_size", "instruction_counts", "asm", "InstCountDict", "ProgramlJson", "Programl"})
      must(observe(program, name, {"sroa"}));
  CHECK(work == "sroa asm_size asm instruction_counts InstCount Programl ");
}

TEST_CASE("without a back end, all works but machine code") {
  Program program = openIr("target triple = \"sparc\"\ndefine void @f() { ret void }");
  CHECK(numberOf(must(observe(program, "IrInstructionCountOz"))) == 1);
  for (StringRef name :
       {"ObjectTextSizeBytes", "TextSizeOz", "CodeSizeO0", "asm", "obj_hash", "rtl"})
    CHECK(errorOf(observe(program, name)).c_str() == Contains("no back end for sparc"));
}

TEST_CASE("no observation changes the module that it looks at") {
  // After strip, the struct has no name, which Inst2vec has to work around.
  Program program =
      openIr(sumIr.str() + "%pair = type { i8, i8 }\n@g = global %pair zeroinitializer");
  StateCache &states = program.states();
  Sequence steps = {"sroa", "strip"};
  State &state = *must(states.advance(states.start(), steps));
  std::string before = printModule(*must(states.moduleOf(state)));
  for (const Observation &observation : allObservations()) {
    CAPTURE(observation.name);
    // Those that need the host's data stop here, and the engine's tests take them further.
    consumeError(observe(program, observation.name, steps).takeError());
    const Module &after = *must(states.moduleOf(state));
    CHECK(digestModule(after).key == state.key);
    CHECK(printModule(after) == before);
  }
}

TEST_CASE("each observation's default lies in its space, but for the empty hash") {
  for (const Observation &observation : allObservations()) {
    CAPTURE(observation.name);
    CHECK(observation.space.contains(observation.space.zero()) == (observation.name != "IrSha1"));
  }
}
