// Programs as other tools leave them: parts of modules, objects, preprocessed sources and other languages.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { loadProgram, make } from "phasewalk";
import { describe, expect, test } from "vitest";
import { phasewalk } from "../../support/cli.ts";
import { nativeTool } from "../../support/native.ts";
import { folderWith } from "../../support/scratch.ts";

const sample = (name: string) => ({
  name,
  data: readFileSync(new URL(`../../support/pasted/${name}`, import.meta.url), "utf8"),
});

async function irOf(program, options = {}): Promise<string> {
  const env = await make("llvm-v0", { program, ...options, observationSpace: "Ir" });
  const ir = await env.reset();
  await env.close();
  return ir;
}

describe("a part of a module", () => {
  test("loads as Compiler Explorer shows it, and native opt takes the result", async () => {
    const { instructions, notes, differsFromInput, bitcode } = await loadProgram({
      program: sample("metadata-filtered.ll"),
    });
    expect({ instructions, notes, differsFromInput }).toEqual({
      instructions: 21,
      notes: [expect.stringMatching(/lacks: metadata; attribute groups; a target\..*Compiler Explorer's filters/)],
      differsFromInput: true,
    });
    expect(nativeTool("opt", ["-O2", "-S"], bitcode).toString()).toContain("@dist");
  });

  test.each([[["-O0", "-g"]], [["-O2", "-g"]], [["-O2"]]])("of clang %j has all its instructions", async (flags) => {
    const source = `int puts(const char *); struct p { int x, y; };
      static void add(int *restrict to, const int *restrict from) { *to += *from; }
      int f(struct p *p, int n) { int t = 0; while (n--) { add(&t, &p[n].y); puts("a"); } return t; }`;
    const whole = nativeTool("clang", [...flags, "-S", "-emit-llvm", "-xc", "-", "-o", "-"], source).toString();
    const filtered = whole.replace(/^(!|attributes |target |source_filename|;|declare ).*\n/gm, "");
    const [full, part] = await Promise.all(
      [whole, filtered].map((data) => loadProgram({ program: { name: "a.ll", data } })),
    );
    expect(part.instructions).toBe(full.instructions);
    expect(part.notes.join()).toContain("the declarations of @puts");
  });

  test("loads from a dump between passes, once its types are there", async () => {
    const dump = sample("one-function.ll");
    await expect(loadProgram({ program: dump })).rejects.toThrow(/%struct\.pt is not defined.*-print-module-scope/);
    const program = { ...dump, data: `%struct.pt = type { i32, i32 }\n${dump.data}` };
    expect(await irOf(program)).toContain("declare i32 @sq(i32)");
  });

  test("with demangled names is refused with the cause and the cure", async () => {
    await expect(loadProgram({ program: sample("demangled-names.ll") })).rejects.toThrow(
      /^demangled-names\.ll:1:.*turn off "Demangle identifiers"/,
    );
  });

  test("is not mistaken for a whole one with a slip in a name, before or after", async () => {
    await loadProgram({ program: sample("metadata-filtered.ll") });
    const data = "define void @f() {\n  call void @ff()\n  ret void\n}\n";
    await expect(loadProgram({ program: { name: "a.ll", data } })).rejects.toThrow("use of undefined value '@ff'");
  });
});

describe("an object file", () => {
  const twice = "int twice(int x) { return 2 * x; }";
  const compile = (flags: string[], source = twice) => {
    const object = join(folderWith(), "a.o");
    nativeTool("clang", [...flags, "-O1", "-c", "-xc", "-", "-o", object], source);
    return object;
  };
  const fileOf = (path: string, name = "a.o") => ({ name, data: readFileSync(path) });

  test.each([
    ["x86_64-linux-gnu", "-fembed-bitcode", ".llvmbc"],
    ["x86_64-linux-gnu", "-flto -ffat-lto-objects", ".llvm.lto"],
    ["wasm32-wasip1", "-fembed-bitcode", ".llvmbc"],
    ["x86_64-apple-macos", "-fembed-bitcode", "__LLVM,__bitcode"],
  ])("for %s with %s is what llvm-objcopy takes out of it", async (target, flags, section) => {
    const object = compile([`--target=${target}`, ...flags.split(" ")]);
    nativeTool("llvm-objcopy", [`--dump-section=${section}=${object}.bc`, object]);
    const ir = await irOf(fileOf(object));
    expect(ir).toContain("@twice");
    expect(ir).toBe(await irOf(fileOf(`${object}.bc`, "a.bc")));
  });

  test("is linked with the program's other files", async () => {
    const objects = [twice, "int thrice(int x) { return 3 * x; }"].map((text) => compile(["-fembed-bitcode"], text));
    expect(await irOf(objects.map((path, index) => fileOf(path, `${index}.o`)))).toMatch(/@twice.*@thrice/s);

    nativeTool("clang", ["-r", "-nostdlib", ...objects, "-o", `${objects[0]}.all`]);
    await expect(irOf(fileOf(`${objects[0]}.all`))).rejects.toThrow("was linked from 2 files with bitcode");
  });

  test("without bitcode is left out with a note, if it came with its source", async () => {
    const program = [fileOf(compile([])), { name: "a.c", data: twice }];
    expect(await loadProgram({ program })).toMatchObject({
      units: ["a.c"],
      notes: [expect.stringContaining("left out. a.o is machine code")],
    });
  });

  test.each([[[]], [["-fembed-bitcode=marker"]]])("of clang %j is refused, with how to get bitcode", async (flags) => {
    await expect(irOf(fileOf(compile(flags)))).rejects.toThrow(/no bitcode in it.*-fembed-bitcode/);
  });
});

describe("a file's extension", () => {
  test.each([
    ["a.c", "@f("],
    ["a.i", "@f("],
    ["a.C", "@_Z1fi("],
    ["a.ii", "@_Z1fi("],
    ["a.cp", "@_Z1fi("],
    ["a.CPP", "@_Z1fi("],
  ])("makes %s the language that it is to clang", async (name, symbol) => {
    const data = "int f(int x) { return x; }\n";
    const path = join(folderWith({ [name]: data }), name);
    expect(nativeTool("clang", ["-S", "-emit-llvm", path, "-o", "-"]).toString()).toContain(symbol);
    expect(await irOf({ name, data })).toContain(symbol);
  });

  test.each(["wasm32", "x86-64"])("keeps -D from a preprocessed source, for %s", async (target) => {
    const program = { name: "a.i", data: '# 1 "a.c"\nint N;\n' };
    expect((await loadProgram({ program, target, D: "N=1", I: "include" })).diagnostics).toEqual([]);
    expect(await irOf(program, { target, D: "N=1" })).toMatch(/@N = /);
  });

  test("does not make a unit of a .i file that a source includes", async () => {
    const program = [
      { name: "a.c", data: 'int table[] = {\n#include "data/table.i"\n};' },
      { name: "data/table.i", data: "1, 2, 3" },
      { name: "b.i", data: "int b;" },
    ];
    expect((await loadProgram({ program })).units).toEqual(["a.c", "b.i"]);
  });

  test("lets native clang's -E through, and tells when its headers are for another target", async () => {
    const source = '#include <stdio.h>\nint main(void) { puts("a"); }\n';
    const program = { name: "a.i", data: nativeTool("clang", ["-E", "-xc", "-"], source) };
    expect(await loadProgram({ program, target: "x86-64" })).toMatchObject({ notes: [], instructions: 2 });
    expect((await loadProgram({ program })).notes).toEqual([expect.stringContaining("another platform's headers")]);
  });
});

describe("another language", () => {
  const rust = { name: "lib.rs", data: "pub fn twice(x: i32) -> i32 { 2 * x }\n" };

  test("is named, with the command that gives its IR", async () => {
    const { status, stderr } = phasewalk("run", join(folderWith({ [rust.name]: rust.data }), rust.name));
    expect([status, stderr]).toEqual([1, expect.stringMatching(/lib\.rs is Rust.*rustc --emit=llvm-ir/)]);
    await expect(loadProgram({ program: [rust, { ...rust, name: "b.rs" }] })).rejects.toThrow("rustc --emit=llvm-ir");
    const { notes } = await loadProgram({ program: [{ name: "a.ll", data: "@g = global i8 0" }, rust] });
    expect(notes).toEqual([expect.stringContaining("left out. lib.rs is Rust")]);
  });

  test("is not assumed of IR in a file named .s", async () => {
    expect(await irOf({ name: "a.s", data: "@g = global i8 0" })).toContain("@g");
    await expect(irOf({ name: "a.s", data: "\t.text\nf:\n\tret\n" })).rejects.toThrow("a.s is assembly");
  });

  test("is told from newer bitcode, whose advice is for rustc", async () => {
    // The signature and the block that names the producer, from rustc 1.95.
    const data = Buffer.from(
      "4243c0de351400000e000000620c301c41c70aac600bad200772e00671e00672d006f2500ff3400f" +
        "6d10076e900775e00670d006f3400fe1200eec500e42142053000000210c00000a0200000b022100",
      "hex",
    );
    await expect(irOf({ name: "lib.bc", data })).rejects.toThrow(/bitcode of LLVM 22.*rustc --emit=llvm-ir/);
  });
});
