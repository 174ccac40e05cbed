// LLVM recurses as deep as its input is long, so it can run out of stack.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { siteFolder } from "../support/site.ts";

test("the stack comes first in memory, so that it cannot grow over LLVM's data", async () => {
  const module = await WebAssembly.compile(readFileSync(join(siteFolder, "engine/phasewalk.wasm")));
  const anyFunction = new Proxy({}, { get: () => () => {} });
  const { exports } = await WebAssembly.instantiate(module, new Proxy({}, { get: () => anyFunction }));
  expect((exports.emscripten_stack_get_current as () => number)()).toBe(8 << 20);
});
