// Linking an object with the C and C++ libraries into a WASI command.
import { strFromU8 } from "fflate";
import { PhasewalkError } from "../base/errors.ts";
import { emulated } from "../source/clang-command.ts";
import { runTool } from "./toolchain.ts";

const libraryFolder = "/usr/lib/wasm32-wasip1";

/** With the stack first, running out of it traps, and does not overwrite the program's data. */
export const memoryFlags = ["--stack-first", "-z", `stack-size=${8 << 20}`, `--max-memory=${1 << 30}`];
export const extraLibraries = ["c-printscan-long-double", ...emulated.map((name) => `wasi-emulated-${name}`)];

export async function link(object: Uint8Array, flags: string[] = []): Promise<Uint8Array<ArrayBuffer>> {
  // Reading the C++ libraries takes most of the time, so they are left out if no name in the object is theirs.
  const isCxx = /_Z[A-Za-z0-9]|__cxa_|__dynamic_cast/.test(strFromU8(object, true));
  const libraries = [...(isCxx ? ["c++", "c++abi"] : []), ...extraLibraries, "c"];
  const { succeeded, stdout, stderr } = await runTool({
    tool: "wasm-ld",
    args: [
      ...["-m", "wasm32", "--strip-debug", "-o", "-", ...memoryFlags, ...flags],
      ...[`${libraryFolder}/crt1-command.o`, "program.o", `-L${libraryFolder}`],
      ...libraries.map((name) => `-l${name}`),
      "/usr/lib/wasm32-unknown-wasip1/libclang_rt.builtins.a",
    ],
    files: { "program.o": object },
  });
  if (succeeded) return stdout;
  const reasons = new Set(
    stderr
      .trim()
      .replace(/^\S*wasm-ld: error: (program\.o: )?/gm, "")
      .split("\n"),
  );
  throw new PhasewalkError(`The program does not link: ${[...reasons].slice(0, 5).join("; ")}.`);
}
