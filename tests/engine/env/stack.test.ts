// LLVM recurses as deep as its input is long, so it can run out of stack.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { catalog } from "phasewalk";
import { expect, test } from "vitest";
import { siteFolder } from "../../support/site.ts";

const compile = (files: string[]) =>
  WebAssembly.compile(Buffer.concat(files.map((file) => readFileSync(join(siteFolder, "engine/core", file)))));

test.each(catalog.backEnds)(
  "with $name the stack comes first in memory, so that it cannot grow over LLVM's data",
  async ({ files, rest }) => {
    const module = await compile(files);
    const anyFunction = new Proxy({}, { get: () => () => {} });
    const { exports } = await WebAssembly.instantiate(module, new Proxy({}, { get: () => anyFunction }));
    if (rest) await WebAssembly.instantiate(await compile(rest.files), { primary: exports });
    expect((exports.emscripten_stack_get_current as () => number)()).toBe(8 << 20);
  },
);
