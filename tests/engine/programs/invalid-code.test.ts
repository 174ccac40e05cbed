import { setFlagsFromString } from "node:v8";
import { expect, onTestFinished, test } from "vitest";
import { compileCommand } from "../../../web/engine/execution/wasi-command.ts";

/** A module whose one function, which nothing calls, has this instruction. */
const moduleWith = (opcode) =>
  new Uint8Array([0, 97, 115, 109, 1, 0, 0, 0, 1, 4, 1, 96, 0, 0, 3, 2, 1, 0, 10, 5, 1, 3, 0, opcode, 11]);
const [nop, addWithoutOperands] = [0x01, 0x6a];

test("invalid WebAssembly is refused even where V8 validates lazily, as on the command line", async () => {
  setFlagsFromString("--wasm-lazy-validation");
  onTestFinished(() => setFlagsFromString("--no-wasm-lazy-validation"));
  await expect(compileCommand(moduleWith(nop))).resolves.toBeInstanceOf(WebAssembly.Module);
  await expect(compileCommand(moduleWith(addWithoutOperands))).rejects.toThrow("cannot run the program");
});
