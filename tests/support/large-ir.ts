import { loadProgram } from "phasewalk";
import { nativeTool } from "./native.ts";

/** Text of at least that many instructions: copies of a bundled program's functions, each with its own constants. */
export async function largeIr(instructions: number): Promise<string> {
  const program = await loadProgram({ benchmark: "json", target: "x86-64" });
  const ir = nativeTool("llvm-dis", ["-o", "-"], program.bitcode).toString();
  const definitions = ir.match(/^define .*?^\}$/gms) ?? [];
  const names = new Set(definitions.map((text) => /@[\w.]+/.exec(text)?.[0]));
  const copies = Array.from({ length: Math.ceil(instructions / program.instructions) - 1 }, (_, copy) =>
    definitions
      .join("\n")
      .replace(/@[\w.]+/g, (name) => (names.has(name) ? `${name}.${copy}` : name))
      .replace(/^( +store i\d\d )\d+/gm, `$1${copy + 2}`),
  );
  return [ir, ...copies].join("\n");
}
