// Machine code and its sizes, beside native llc and clang 19.
import { join } from "node:path";
import { make, type ProgramChoice } from "phasewalk";
import { expect, test } from "vitest";
import { checkout } from "../../../wasm/toolchain/shell.ts";
import { nativeTool } from "../../support/native.ts";
import { llvmSize, sectionBytes, textAndData } from "../../support/oracles/object-size.ts";
import { seededSequences } from "../../support/sequences.ts";

function clang(file: string, flags: string[]): Buffer {
  const source = join(checkout, "benchmarks-small", file);
  return nativeTool("clang", ["--target=x86_64-conda-linux-gnu", ...flags, "-c", source, "-o", "-"]);
}

function compiledNatively(file: string, flags: string[] = []): ProgramChoice {
  const data = clang(file, [...flags, "-O2", "-Xclang", "-disable-llvm-passes", "-emit-llvm"]);
  return { program: { name: "native.bc", data } };
}

/** For WebAssembly: the code section, and the segments of data that llc's assembly does not fill with zeros. */
function codeAndData(object: Buffer, assembly: string): number {
  const segments = assembly.split("\t.section\t").filter((section) => /^\.(ro)?data/.test(section));
  const isZero = (segment: string) => !/\.(asci[iz]|int\d+)\t(?!0\s)/.test(segment);
  const sizes = segments
    .filter((segment) => !isZero(segment))
    .flatMap((segment) => [...segment.matchAll(/\.size\t\S+, (\d+)/g)]);
  return sizes.reduce((sum, [, bytes]) => sum + Number(bytes), sectionBytes(object, /^CODE$/));
}

const cases: [string, () => ProgramChoice, string[]][] = [
  ["wasm32, C", () => ({ benchmark: "huffman" }), []],
  ["wasm32, C++ with minsize", () => ({ benchmark: "shapes", minsize: true }), []],
  ["x86-64, C", () => compiledNatively("fft.c", ["-fno-pic"]), []],
  ["x86-64, C, position independent", () => compiledNatively("json.c", ["-fPIC"]), ["-relocation-model=pic"]],
  ["x86-64, C++", () => compiledNatively("shapes.cpp", ["-std=c++20", "-fno-pic"]), []],
];

test.each(cases)("%s: code and sizes are those of llc", async (title, choice, flags) => {
  const env = await make("llvm-v0", choice());
  for (const steps of [[], ["default<Oz>"], ...seededSequences(title.length)]) {
    await env.reset();
    await env.multistep(steps);
    const bitcode = (await env.observe("Bitcode")) as Uint8Array;
    const llc = (...options: string[]) => nativeTool("llc", ["-discard-value-names", ...flags, ...options], bitcode);
    const [unoptimised, optimised] = ["-O0", "-O2"].map((level) => llc(level, "-filetype=obj"));

    expect(await env.observe(["ObjectTextSizeBytes", "CodeSizeBytes", "obj_size"]), steps.join()).toEqual([
      Number(llvmSize(unoptimised, "berkeley").match(/\n\s*(\d+)/)?.[1]),
      title.startsWith("wasm") ? codeAndData(optimised, String(llc("-O2"))) : textAndData(optimised),
      optimised.length,
    ]);
    expect(Buffer.from((await env.observe("obj")) as Uint8Array).equals(optimised), steps.join()).toBe(true);
    expect(await env.observe("asm"), steps.join()).toBe(String(llc("-O2")));
  }
  await env.close();
});

test.each(["wasm32", "x86-64"])("on %s, initialised data counts and zeroed data does not", async (target) => {
  const bytesOf = async (data: string) => {
    const env = await make("llvm-v0", {
      program: { name: "a.c", data: `int one(void) { return 1; } ${data}` },
      target,
    });
    await env.reset();
    const bytes = await env.observe("CodeSizeBytes");
    await env.close();
    return Number(bytes);
  };
  const none = await bytesOf("");
  expect((await bytesOf("char zeroed[5000];")) - none).toBe(0);
  expect((await bytesOf("char written[5000] = {1};")) - none).toBe(5000);
  expect((await bytesOf("int (*const table[100])(void) = {one};")) - none).toBe(target === "wasm32" ? 400 : 800);
});
