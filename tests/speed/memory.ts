// WebAssembly memory never shrinks, so this section has a process of its own.
import { run } from "../../wasm/toolchain/shell.ts";

export function measure(): Promise<void> {
  return run(process.execPath, ["--expose-gc", "--import", "tsx", "tests/speed/memory-run.ts"]);
}
