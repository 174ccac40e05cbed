// Clang's flags as an option of a program, and the targets that sources compile for.
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import {
  areRunsHeld,
  catalog,
  emitFile,
  findTarget,
  holdRuns,
  loadProgram,
  nativeCommands,
  readClangCommand,
  readLink,
  writeLink,
} from "phasewalk";
import { describe, expect, onTestFinished, test } from "vitest";
import { choiceOf, identityOf } from "../../../web/classroom/program.ts";
import { inShell } from "../../support/cli.ts";
import { nativeTool } from "../../support/native.ts";
import { c } from "../../support/programs.ts";

const emitText = async (options, format = "ll") =>
  Buffer.from((await emitFile({ ...options, format })).data).toString();
const multiply = c("float f(float x, int a, int b) { return x * x + a / b; }");

function folderWith(files) {
  const folder = mkdtempSync(join(tmpdir(), "phasewalk-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [name, data] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), data);
  }
  return folder;
}

describe("reading a command", () => {
  test("a firmware build's command gives options and notes", () => {
    const { options, notes } = readClangCommand(
      "me@box:~/fw$ cd build && ccache /opt/arm/bin/arm-none-eabi-gcc -mcpu=cortex-m0 -mthumb \\\r\n" +
        `  -Oz -Wall -g3 -std=c11 -D 'NAME="a b"' -DHASH=a#b -I..\\inc -include "my config.h" \\\r\n` +
        "  -ffunction-sections -MD -MF a.d -c a.c -o a.o 2>&1 | tee log # all\r\n",
    );
    expect(options).toEqual({
      target: "arm-none-eabi",
      std: "c11",
      D: ['NAME="a b"', "HASH=a#b"],
      I: ["../inc"],
      minsize: true,
      flags: ["-mcpu=cortex-m0", "-mthumb", "-include 'my config.h'", "-ffunction-sections", "-fshort-enums"],
    });
    expect(notes).toEqual([
      expect.stringContaining(": -Wall -g3 -MD -MF a.d -c -o a.o."),
      expect.stringContaining("a.c"),
    ]);
    expect(readClangCommand(options.flags.join(" ")).options.flags).toEqual(options.flags);
  });

  test.each([
    ["", {}],
    ["$ clang-19 -Oz -O2", {}],
    ["arm-none-eabi-g++ -fno-short-enums", { target: "arm-none-eabi", flags: ["-fno-short-enums"] }],
    ["clang --target=arm-none-eabi", { target: "arm-none-eabi" }],
    ["clang -Ofast", { flags: ["-ffast-math"] }],
    ["clang -DA -UA -DA=2", { D: ["A"], flags: ["-UA", "-DA=2"] }],
    ["clang -target X86_64-unknown-linux-musl -O1 -Xclang -disable-llvm-passes", { target: "x86-64" }],
    ["riscv64-unknown-elf-gcc -march=rv32imc", { target: "riscv32", flags: ["-march=rv32imc"] }],
  ])("%j", (text, options) => expect(readClangCommand(text).options).toEqual(options));

  test.each([
    ["-Xclang -load", "-Xclang"],
    ["-mllvm -inline-threshold=0", "-mllvm"],
    ["-fplugin=a.so", "-fplugin=a.so"],
    ["-Wp,-DX", "-Wp,-DX"],
    ["@more", "@more"],
    ["-D@more", "@more"],
    ["-include-pch a.pch", "-include-pch"],
    ["-march=native", "-march=native"],
    ["-fsanitize=address", "-fsanitize=address"],
    ["-fwarpv", "-fwarpv"],
    ["-mcpu=cortex-m4 nofp", "nofp"],
    ["-include", "needs a value"],
    ["-DA='b -fwrapv", "not closed"],
    ["$CFLAGS", "$CFLAGS"],
    ["clang -c a.c\nclang -c b.c", "several commands"],
    ["--target=wasm32 -mthumb", "-mthumb"],
    ["-fexceptions", "-fexceptions"],
    ["--target=arm64-apple-macos", "arm64-apple-macos"],
  ])("%j is refused by name", async (flags, name) => {
    await expect(loadProgram({ benchmark: "gcd", flags })).rejects.toThrow(name);
  });
});

describe("targets", () => {
  test.each([
    ["ARM64", "aarch64"],
    ["aarch64-linux-gnu", "aarch64"],
    ["Thumbv6m-None-EABI", "thumb"],
    ["armv7m-none-eabihf", "thumb"],
    ["riscv32-unknown-none-elf", "riscv32"],
    ["x86_64-pc-windows-gnu", undefined],
    ["armv7eb-none-eabi", undefined],
    ["mips-linux-gnu", undefined],
  ])("%s means %s", (name, row) => expect(findTarget(name)?.name).toBe(row));

  test.each(catalog.targets)("$name has headers that fit it", async ({ name }) => {
    const program = c(`#include <inttypes.h>
#include <stdatomic.h>
#include <stdio.h>
_Static_assert(sizeof(intptr_t) == sizeof(void *) && sizeof(int64_t) == 8, "sizes");
int show(uint64_t x, int32_t y) { return printf("%" PRIu64 "%" PRId32, x, y); }`);
    expect((await loadProgram({ program, target: name })).diagnostics).toEqual([]);
  });

  test.each([
    [{ target: "thumb", cpu: "cortex-m0" }, /__aeabi_idiv/],
    [{ target: "thumbv6m-none-eabi" }, /__aeabi_idiv/],
    [{ flags: "-mcpu=cortex-m4 -mfloat-abi=hard -mfpu=fpv4-sp-d16" }, /vmul.f32\ts\d+, s0, s0/],
    [{ target: "riscv32", flags: "-march=rv32imafc" }, /fmadd.s\tfa0, fa0, fa0/],
    [{ target: "riscv32", features: "-m" }, /__divsi3/],
    [{ target: "riscv64", features: "-f" }, /__mulsf3/],
  ])("%j replaces the default processor", async (options, code) => {
    expect(await emitText({ program: multiply, actions: "sroa", ...options }, "s")).toMatch(code);
  });

  test("C++ throws and catches natively, unless exceptions are turned off", async () => {
    const program = c('extern "C" int main() { try { throw 42; } catch (int code) { return code; } }', "a.cpp");
    const { data } = await emitFile({ program, target: "x86-64", format: "o" });
    const folder = folderWith({ "a.o": data });
    nativeTool("clang++", [join(folder, "a.o"), "-o", join(folder, "a")]);
    expect(() => execFileSync(join(folder, "a"))).toThrow(expect.objectContaining({ status: 42 }));
    expect(await emitText({ program, target: "thumb" }, "s")).toContain("__cxa_throw");
    await expect(loadProgram({ program, target: "x86-64", flags: "-fno-exceptions" })).rejects.toThrow("disabled");
  });
});

describe("flags", () => {
  test("they mean what they mean to native clang", async () => {
    const source = c(`enum E { A };
int size = sizeof(enum E), sign = (char)-1, hosted = __STDC_HOSTED__;
int next(int *x) { return *x + 1; }
float twice(float x) { return x + x; }`);
    const flags =
      "-fwrapv -ffast-math -fno-strict-aliasing -fshort-enums -funsigned-char -ffreestanding -fPIC -fvisibility=hidden";
    const telling = (ir) => ir.match(/^@.*|add (nsw )?i32|fadd \w+|!tbaa|"PIC Level", i32 \d|"PIE Level"/gm);
    const { clang } = await nativeCommands({ program: source, target: "x86-64", flags });
    const args = clang[0].split(" ").slice(1, -5);
    const native = nativeTool("clang", [...args, "-S", "-emit-llvm", "-o", "-", "-xc", "-"], source.data).toString();
    const own = telling(await emitText({ program: source, target: "x86-64", flags }));
    expect(own).toEqual(telling(native));
    expect(own).toEqual(expect.arrayContaining(["@size = hidden global i32 1, align 4", "add i32", "fadd fast"]));
  });

  test("a bundled program is compiled again with them, and clang's own warning is a note", async () => {
    const program = await loadProgram({
      benchmark: "gcd",
      flags: ["-fno-strict-aliasing", "-Oz -g", "-fstack-clash-protection"],
    });
    expect(program.notes.join()).toMatch(/left out: -g\..*-fstack-clash/);
    const ir = await emitText({ program });
    expect(ir).toContain("minsize");
    expect(ir).not.toContain("!tbaa");
  });

  test("IR takes sections and a processor, and a note names the other flags", async () => {
    const file = c('target triple = "thumbv7em-none-eabi"\n@v = global i32 1\ndefine void @f() { ret void }', "a.ll");
    const flags = "-ffunction-sections -fdata-sections -mcpu=cortex-m7 -fwrapv";
    const program = await loadProgram({ program: file, flags });
    expect(program.notes).toEqual(["These flags act on C and C++, so they do not change a.ll: -fwrapv."]);
    expect(await emitText({ program }, "s")).toMatch(/\.text\.f.*\.data\.v/s);
    expect(await emitText({ program })).toContain('"target-cpu"="cortex-m7"');
  });

  test("they travel in links and assignments, and those that bring code hold the runs", () => {
    const link = (flags) => readLink(writeLink({ benchmark: "gcd", flags, passes: "" }));
    expect(link(["-fwrapv", "-mcpu=cortex-m4+nofp"]).flags).toEqual(["-fwrapv -mcpu=cortex-m4+nofp"]);
    expect(identityOf({ benchmark: "gcd", flags: [] })).toBe("program=gcd");
    for (const [flags, isHeld] of Object.entries({ "-include a.h": true, "clang -DA=1": true, "-fwrapv": false })) {
      for (const choice of [link(flags), choiceOf({ benchmark: "gcd", flags })]) {
        holdRuns(choice);
        expect(areRunsHeld({ ...choice })).toBe(isHeld);
      }
    }
  });

  test("the command line takes them as clang spells them, and finds their files", () => {
    const folder = folderWith({
      "fw/src/a.c": "#include <b.h>\n#ifdef GONE\n#error\n#endif\nint v = A + B + C;",
      "fw/config.h": "#define A 100",
      "fw/system/b.h": "#define B 20",
    });
    const flags =
      "-include fw/config.h -isystem fw/system -DGONE -UGONE -UC -D C=3 -mcpu=cortex-m0 --flags='gcc -Wall'";
    const { stdout, stderr } = inShell(
      folder,
      `phasewalk commands fw/src/a.c ${flags} --actions -sroa --save-prepared=p.bc`,
    );
    expect(stderr).toContain("left out: -Wall.");
    expect(stdout).toContain("-include fw/config.h -isystem fw/system");
    const ir = nativeTool("opt", ["-S", join(folder, "p.bc")]).toString();
    expect(ir).toMatch(/thumbv6m.*global i32 123/s);
  });
});

// The sizes for gcc are those that arm-none-eabi-gcc 12.2 gives.
test.each([
  ["arm-none-eabi-gcc -mcpu=cortex-m0 -mthumb", 1],
  ["/opt/clang/bin/arm-none-eabi-c++", 1],
  ["arm-none-eabi-gcc -fno-short-enums", 4],
  ["arm-none-eabi-gcc -mabi=aapcs-linux", 4],
  ["arm-none-eabi-gcc -mabi=aapcs-linux -mabi=aapcs", 1],
  ["arm-none-eabi-clang", 4],
])("with %s, a small enum has %i bytes", async (flags, bytes) => {
  const program = { name: "a.c", data: "enum e { a }; int n = sizeof(enum e);" };
  const { data } = await emitFile({ program, flags, format: "ll" });
  expect(new TextDecoder().decode(data)).toContain(`global i32 ${bytes},`);
});
