// Loading a user's own C and C++.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { catalog, execute, loadProgram, make, readBenchmarkSource, watchCompiler } from "phasewalk";
import { expect, onTestFinished, test } from "vitest";
import { phasewalk, phasewalkJson } from "../../support/cli.ts";
import { c, sorting, squares } from "../../support/programs.ts";

async function irOf(options, actions = []) {
  const env = await make("llvm-v0", options);
  await env.reset();
  await env.multistep(actions);
  return String(await env.observe("NamedIr").finally(() => env.close()));
}

test("bundled programs come compiled for every target, and only a source loads the compiler", async () => {
  const progress = [];
  onTestFinished(watchCompiler((news) => progress.push(news)));
  for (const { name } of catalog.benchmarks) {
    expect((await loadProgram({ benchmark: name, target: "x86-64" })).triple).toBe("x86_64-unknown-linux-musl");
  }
  const names = catalog.targets.map(({ name }) => name);
  for (const { targets } of catalog.benchmarks) expect(targets).toEqual(names);
  await loadProgram({ benchmark: "gcd", target: "thumb", flags: "-Wall -ffunction-sections" });
  expect(progress).toEqual([]);

  await loadProgram({ program: squares });
  expect(progress[0].loaded).toBe(0);
  expect(progress.at(-1).loaded).toBe(progress.at(-1).total);
});

test.each(["wasm32", "x86-64"])("a bundled program's source compiles to the bundled module, for %s", async (target) => {
  const program = await readBenchmarkSource("crc32");
  expect(await irOf({ program, target })).toBe(await irOf({ benchmark: "crc32", target }));
});

test("C++ with containers compiles for x86-64", async () => {
  expect((await loadProgram({ program: sorting, target: "x86_64" })).triple).toMatch(/^x86_64/);
});

test("C, C++, IR and headers link into one program", async () => {
  const program = [
    c('#include <stdio.h>\n#include "../shared/Both.h"\nint main(void) { printf("%d", two() + three()); }', "src/a.c"),
    c('#include <value.h>\nextern "C" int two() { return VALUE; }', "src\\b.CPP"),
    c("define i32 @three() { ret i32 3 }", "c.ll"),
    c("int two(void), three(void);", "shared/both.h"),
    c("#define VALUE (BASE + 1)", "usr/value.h"),
  ];
  expect((await execute({ program, I: "usr", D: ["BASE=10"], std: "c11" })).stdout).toBe("14");
});

test("the options reach clang and the module", async () => {
  const program = c("long version(void) { return __STDC_VERSION__; }\nint simd(void) { return __AVX2__; }");
  const ir = await irOf({ program, target: "x86-64", std: "c99", cpu: "nehalem", features: "avx2", export: "simd" });
  expect(ir).toContain("define internal i64 @version");
  expect(ir).toContain("ret i64 199901");
  expect(ir).toMatch(/"target-cpu"="nehalem" "target-features"="[^"]*\+avx2/);
  await expect(loadProgram({ program: squares, std: "c42" })).rejects.toThrow("invalid value 'c42'");
  await expect(loadProgram({ program: squares, features: "+simd129" })).rejects.toThrow("+simd129");
  await expect(loadProgram({ program: squares, target: "arm" })).rejects.toThrow("Choose from: wasm32, x86-64");
});

test("errors and warnings come with their places", async () => {
  const program = [c('#include "a.h"\nint f(void) {\n  return missing;\n}'), c("\n#warning old", "a.h")];
  const error = await loadProgram({ program }).catch((error) => error);
  expect(error.kind).toBe("input");
  expect(error.diagnostics).toEqual([
    { file: "a.h", line: 2, column: 2, severity: "warning", message: "old [-W#warnings]" },
    { file: "main.c", line: 3, column: 10, severity: "error", message: "use of undeclared identifier 'missing'" },
  ]);
  const { diagnostics } = await loadProgram({ program: c("int f(void) { return 1 / 0; }") });
  expect(diagnostics).toMatchObject([{ line: 1, severity: "warning" }]);

  const invalid = await loadProgram({ program: c("\ndefine void @f() { oops }", "a.ll") }).catch((error) => error);
  expect(invalid.diagnostics).toMatchObject([{ file: "a.ll", line: 2, column: 20, severity: "error" }]);
});

test("what clang 21 has and LLVM 19 lacks is lowered", async () => {
  const program = c(`#include <complex.h>
#include <math.h>
#include <stdio.h>
volatile double x = -2.75;
int main(void) {
  double whole, part = modf(x, &whole);
  printf("%.4f %g %g %g %Lg", atan2(x, 1), whole, part, cimag((x + I) * (x + I)), (long double)x);
}`);
  expect((await execute({ program, actions: "default<O2>" })).stdout).toBe("-1.2220 -2 -0.75 -5.5 -2.75");
});

test("source reads the same as Windows saves it", async () => {
  const program = c(`\ufeff${squares.data.replaceAll("\n", "\r\n")}`, "MAIN.c");
  expect(await irOf({ program })).toBe(await irOf({ program: squares }));
  const wide = { name: "main.c", data: Buffer.from(`\ufeff${squares.data}`, "utf16le") };
  await expect(loadProgram({ program: wide })).rejects.toThrow("UTF-16");
});

test("what cannot be a program is refused by its cause", async () => {
  const refusalOf = (program) => loadProgram({ program }).catch(({ message }) => message);
  expect(await refusalOf(c("", "a.h"))).toContain("needs a file whose name ends in");
  expect(await refusalOf([c(""), c("", "./main.c")])).toBe("Two files are named main.c.");
  expect(await refusalOf(Array.from({ length: 2001 }, (_, n) => c("", `${n}.c`)))).toContain("2000 files at most");
  expect(await refusalOf({ name: "a.ll", data: new Uint8Array(catalog.limits.programBytes + 1) })).toContain("128 MiB");
  expect(await refusalOf(c('#include "main.c"'))).toContain("nested too deeply");
});

test("bitcode of a newer LLVM is refused, with what to do", async () => {
  const { commands, runLLVM } = await import("@yowasp/clang");
  await runLLVM(null, {}, { fetchProgress: () => {} });
  const files = await commands.clang(["-c", "-emit-llvm", "a.c"], { "a.c": "int a;" });
  const loading = loadProgram({ program: { name: "a.bc", data: files["a.bc"] } });
  await expect(loading).rejects.toThrow("bitcode of LLVM 21, which LLVM 19 cannot read. Export it as text");
});

test("the command line finds headers, and takes clang's spellings", () => {
  const folder = mkdtempSync(join(tmpdir(), "phasewalk-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const files = {
    "src/main.c":
      '#include <stdio.h>\n#include <n.h>\nint main(int, char **v) { printf("%s %d", v[1], f()); return 3; }',
    "src/f.c": "int f(void) { return N; }",
    "include/n.h": '#include "../deep/f.h"',
    "deep/f.h": "int f(void);",
  };
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  const program = [join(folder, "src/main.c"), join(folder, "src/f.c"), `-I${folder}/include`, "-DN=7", "-std=c23"];
  expect(phasewalk("execute", ...program, "--args=a b")).toMatchObject({ status: 3, stdout: "a b 7", stderr: "" });
  const { fragment } = phasewalkJson("link", ...program);
  expect(fragment).toContain("D=N%3D7&I=include&std=c23&");
  expect(new URLSearchParams(fragment).getAll("file")).toEqual(Object.keys(files));
});

test("an edit compiles again only the units that read the edited file", async () => {
  const texts = {
    "a.c": '#warning a\n#include "a.h"\nint a(void) { return A; }',
    "b.c": '#warning b\n#include "table.inc"\nint b(void) { return table; }',
    "a.h": "#define A 1",
    "table.inc": "static const int table = 2;",
  };
  const load = (changes = {}) =>
    loadProgram({ program: Object.entries({ ...texts, ...changes }).map(([name, data]) => ({ name, data })) });
  let before = await load();
  // A unit that is not compiled again gives the very same warning.
  const compiledAfter = async (changes) => {
    Object.assign(texts, changes);
    const after = await load();
    const fresh = after.diagnostics.filter((warning) => !before.diagnostics.includes(warning));
    expect(after.id === before.id).toBe(fresh.length === 0);
    before = after;
    return fresh.map(({ file }) => file);
  };
  expect(await compiledAfter({})).toEqual([]);
  expect(await compiledAfter({ "b.c": `${texts["b.c"]} int c;` })).toEqual(["b.c"]);
  expect(await compiledAfter({ "a.h": "#define A 3" })).toEqual(["a.c"]);
  const bytes = new TextEncoder().encode("static const int table = 4;");
  expect(await compiledAfter({ "table.inc": bytes })).toEqual(["b.c"]);
  bytes[bytes.length - 2]++;
  expect(await compiledAfter({})).toEqual(["b.c"]);
  await expect(load({ "a.h": "#error broken" })).rejects.toThrow("broken");
  expect((await load()).id).toBe(before.id);
});

test("a source that another includes is left to that one if it cannot be a unit too", async () => {
  const load = (main, body, options = {}) =>
    loadProgram({
      program: [
        { name: "body.c", data: body },
        { name: "main.c", data: main },
      ],
      ...options,
    });
  const including = 'typedef int T;\n#include "body.c"\n';
  for (const body of ["T shared = 1;", "int shared = 1;"]) {
    expect(await load(including, body)).toMatchObject({
      units: ["main.c"],
      notes: ["These files are compiled only where they are included: body.c."],
    });
  }
  await expect(load(`${including}oops`, "T shared = 1;")).rejects.toThrow("main.c does not compile");
  await expect(load('#if 0\n#include "body.c"\n#endif\n', "oops")).rejects.toThrow("body.c does not compile");
  await expect(load("", "", { includeOnly: ["./main.c", "body.c"] })).rejects.toThrow("leaves no file to compile");
});
