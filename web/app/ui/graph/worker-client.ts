// The page's side of a worker that lays out graphs. A layout cannot be interrupted, so one that is no
// longer wanted takes its worker with it.
const deadlineSeconds = 60;

/** The worker starts, and so Graphviz loads, at the first request. */
export function layOutWith<Request, Answer>(
  start: () => Worker,
): (request: Request, stop: AbortSignal) => Promise<Answer> {
  let idle: Worker | undefined;
  return (request, stop) =>
    new Promise((resolve, reject) => {
      stop.throwIfAborted();
      const worker = idle ?? start();
      idle = undefined;
      const timer = setTimeout(
        () => fail(`This graph is too tangled: Graphviz did not lay it out in ${deadlineSeconds} seconds.`),
        1000 * deadlineSeconds,
      );
      const abort = (): void => fail("The graph is no longer wanted.");
      function release(): void {
        clearTimeout(timer);
        stop.removeEventListener("abort", abort);
      }
      function fail(message: string): void {
        release();
        worker.terminate();
        reject(new Error(message));
      }
      stop.addEventListener("abort", abort);
      worker.onerror = () => fail("Graphviz could not be loaded. Check your connection.");
      worker.onmessage = ({ data }: MessageEvent<{ answer: Answer; error?: string }>) => {
        if (data.error !== undefined) return fail(`This graph could not be laid out: ${data.error}`);
        release();
        idle?.terminate();
        idle = worker;
        resolve(data.answer);
      };
      worker.postMessage(request);
    });
}
