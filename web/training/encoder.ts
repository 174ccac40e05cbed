// `npm run encoder` makes the shipped live-range encoder again. `npm run bench -- encoder` measures it.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Trace, trainEncoder } from "phasewalk";
import { announce, checkout, runScript } from "../../wasm/toolchain/shell.ts";
import { encoderFile } from "../build/encoder.ts";
import { corpusFiles } from "./corpus.ts";
import { evictionTraces } from "./evictions.ts";

/** Csmith's programs are nearly all dead code. The page and the tests score it on the bundled ones. */
const leftOut = ["csmith", "benchmarks-small"];

runScript(async () => {
  const files = (await corpusFiles("training")).filter((file) => !leftOut.includes(file.package));
  announce(`tracing ${files.length} files`);
  const traces: Trace[] = [];
  for await (const trace of evictionTraces(files)) traces.push(trace);
  const { model } = await trainEncoder(traces, {
    onProgress({ history }) {
      for (const { epoch, losses } of history.slice(-1)) {
        announce(`epoch ${epoch.toFixed(1)}: loss ${losses.total.toFixed(2)}`);
      }
    },
  });
  writeFileSync(join(checkout, encoderFile), model);
});
