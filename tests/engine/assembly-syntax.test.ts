// The page reads every target's assembly with one set of patterns.
import { catalog, make } from "phasewalk";
import { expect, test } from "vitest";
import { cutIntoParts, functionStarts, makeInterner } from "../../web/app/diff/parts.ts";

const keysOf = (text: string) =>
  cutIntoParts(text, "asm", makeInterner()).flatMap((part) => part.readLines().map(({ key }) => key));

test.each([
  ["\tjmp\tg@PLT   # TAILCALL", "\tjmp\tg@PLT"],
  ["\tmov\tw0, #32   // =0x20", "\tmov\tw0, #32"],
  ["\tldr\tr0, [r0, #36]   @ 4-byte Reload", "\tldr\tr0, [r0, #36]"],
  ["\tauipc\ta0, %pcrel_lo(.Lpcrel_hi3)", "\tauipc\ta0, %pcrel_lo(·)"],
  ['\t.asciz\t"a # b @ c // d"', '\t.asciz\t"a # b @ c // d"'],
  ["@ %bb.1:", ""],
  ["// %bb.1:", ""],
  ["\t#APP", ""],
])("the diff compares %j as %j", (line, key) => {
  expect(keysOf(line)).toEqual([key]);
});

test.each(catalog.targets)("the assembly of $name is cut into the functions of the IR", async ({ name }) => {
  const env = await make("llvm-v0", { benchmark: "gcd", target: name });
  await env.reset();
  const [ir, assembly] = [String(await env.observe("Ir")), String(await env.observe("asm"))];
  await env.close();
  expect([...functionStarts(ir, "ir").keys()]).toEqual(["gcd", "main"]);
  // WebAssembly's back end renames a `main` that has no arguments, and calls it from one that has.
  const renamed = name === "wasm32" ? ["__original_main"] : [];
  expect([...functionStarts(assembly, "asm").keys()]).toEqual(["gcd", ...renamed, "main"]);
  expect(keysOf(assembly).filter((key) => key.includes("%bb."))).toEqual([]);
});
