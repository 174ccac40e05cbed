// The page's side of a worker that lays out graphs. A layout cannot be interrupted, so one that is no
// longer wanted takes its worker with it.
import { browserWorker, ParallelWorkers } from "phasewalk";

const deadlineSeconds = 60;

/** The worker starts, and so Graphviz loads, at the first request. */
export function layOutWith<Request, Answer>(
  create: () => Worker,
): (request: Request, stop: AbortSignal) => Promise<Answer> {
  const workers = new ParallelWorkers(browserWorker<Request, { answer: Answer; error?: string }>(create), 1);
  return async (request, stop) => {
    stop.throwIfAborted();
    const outcome = await workers.run<Answer>(request, {
      deadline: deadlineSeconds,
      signal: stop,
      onNews: ({ answer, error }, task) => (error === undefined ? task.answer(answer) : task.fail(error)),
    });
    switch (outcome.kind) {
      case "answered":
        return outcome.answer;
      case "failed":
        throw new Error(`This graph could not be laid out: ${outcome.reason}`);
      case "died":
        throw new Error("Graphviz could not be loaded. Check your connection.");
      case "timeout":
        throw new Error(`This graph is too tangled: Graphviz did not lay it out in ${deadlineSeconds} seconds.`);
      case "cancelled":
        throw new Error("The graph is no longer wanted.");
    }
  };
}
