// `npm run encoder` makes the shipped live-range encoder again. `npm run bench -- encoder` measures it.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Trace, trainEncoder } from "phasewalk";
import { announce, checkout, runScript } from "../../wasm/toolchain/shell.ts";
import { encoderFile } from "../build/encoder.ts";
import { evictionTraces } from "./evictions.ts";
import { sampleOf } from "./samples.ts";

runScript(async () => {
  // Small programs seldom run out of registers.
  const uris = await sampleOf("train", { count: 240, smallest: 500 });
  announce(`tracing ${uris.length} programs`);
  const traces: Trace[] = [];
  for await (const trace of evictionTraces(uris.map((benchmark) => ({ benchmark })))) traces.push(trace);
  const { model } = await trainEncoder(traces, {
    onProgress({ history }) {
      for (const { epoch, losses } of history.slice(-1)) {
        announce(`epoch ${epoch.toFixed(1)}: loss ${losses.total.toFixed(2)}`);
      }
    },
  });
  writeFileSync(join(checkout, encoderFile), model);
});
