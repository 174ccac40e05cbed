// The heuristic's eviction decisions on the corpus, as the live-range encoder reads them.
import { readFileSync } from "node:fs";
import { type Trace, traceDecisions } from "phasewalk";
import type { CorpusFile } from "./corpus.ts";

export async function* evictionTraces(files: CorpusFile[]): AsyncGenerator<Trace> {
  for (const { name, path } of files) {
    const program = { name: `${name}.bc`, data: readFileSync(path) };
    yield await traceDecisions({ program, problem: "regalloc", useDefs: true });
  }
}
