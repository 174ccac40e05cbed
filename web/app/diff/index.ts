// Diffs are made on a worker, since one large function can take a second.
import type { Comparison, PartDiff } from "./compare.ts";
import type { DiffLanguage } from "./parts.ts";

export type { DiffLanguage, PartDiff };

/** Enough to fill the screen, while the rest is being worked out. */
export interface BegunComparison {
  first: PartDiff[];
  whole: Promise<Comparison>;
}

const waiting = new Set<(error: Error) => void>();

function startWorker(): Worker {
  const started = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
  started.onerror = ({ message }) => {
    started.terminate();
    worker = undefined;
    for (const reject of waiting)
      reject(new Error(`The diff could not be made: ${message ?? "its script did not load"}.`));
    waiting.clear();
  };
  return started;
}

let worker: Worker | undefined = startWorker();

export function compareOnWorker(before: string, after: string, language: DiffLanguage): Promise<BegunComparison> {
  const { port1, port2 } = new MessageChannel();
  worker ??= startWorker();
  worker.postMessage([before, after, language], [port2]);
  return new Promise((begin, fail) => {
    let parts: PartDiff[] = [];
    const whole = new Promise<Comparison>((resolve, reject) => {
      waiting.add(reject);
      port1.onmessage = ({ data }: MessageEvent<Partial<Comparison>>) => {
        parts = parts.concat(data.parts ?? []);
        begin({ first: parts, whole });
        if (data.unchangedFunctions === undefined) return;
        waiting.delete(reject);
        port1.close();
        resolve({ parts, unchangedFunctions: data.unchangedFunctions });
      };
    });
    whole.catch(fail);
  });
}
