// The heuristic's eviction decisions, as the live-range encoder reads them.
import { type ProgramChoice, type Trace, traceDecisions } from "phasewalk";

export async function* evictionTraces(programs: ProgramChoice[]): AsyncGenerator<Trace> {
  for (const program of programs) yield await traceDecisions({ ...program, problem: "regalloc", useDefs: true });
}
