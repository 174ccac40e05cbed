// Diffs are made on a worker, since one large function can take a second.
import { browserWorker, SupervisedWorker } from "phasewalk";
import type { Comparison, PartDiff } from "./compare.ts";
import type { DiffLanguage } from "./parts.ts";

export type { DiffLanguage, PartDiff };

/** Enough to fill the screen, while the rest is being worked out. */
export interface BegunComparison {
  first: PartDiff[];
  whole: Promise<Comparison>;
}

const worker = new SupervisedWorker(
  browserWorker<[string, string, DiffLanguage], Partial<Comparison>>(
    () => new Worker(new URL("./worker.ts", import.meta.url), { type: "module" }),
  ),
);
worker.warmUp();

export function compareOnWorker(before: string, after: string, language: DiffLanguage): Promise<BegunComparison> {
  return new Promise((begin, fail) => {
    let parts: PartDiff[] = [];
    const comparing = worker.run<Comparison>([before, after, language], {
      onNews({ parts: more = [], unchangedFunctions }, task) {
        parts = parts.concat(more);
        begin({ first: parts, whole });
        if (unchangedFunctions !== undefined) task.answer({ parts, unchangedFunctions });
      },
    });
    const whole: Promise<Comparison> = comparing.then((outcome) => {
      if (outcome.kind === "answered") return outcome.answer;
      throw new Error(`The diff could not be made: ${outcome.kind === "died" ? outcome.cause : "it was stopped"}.`);
    });
    whole.catch(fail);
  });
}
