// Clang and the linker, which share a worker. They are downloaded when first needed.
import { PhasewalkError } from "./errors.ts";
import { startWorker, type WorkerHandle } from "./platform.ts";
import { Queue } from "./queue.ts";

export interface ToolRequest {
  tool: "clang" | "wasm-ld";
  args: string[];
  /** By path. */
  files: Record<string, string | Uint8Array>;
  withMusl?: boolean;
}

export interface ToolResult {
  succeeded: boolean;
  stdout: Uint8Array<ArrayBuffer>;
  stderr: string;
}

export type ToolNews = { loaded: number; total: number } | { started: true } | { unavailable: string } | ToolResult;

/** Told of the bytes of the download, until `loaded` is `total` or it has `failed`. */
export type CompilerListener = (progress: { loaded: number; total: number; failed?: true }) => void;

const toolSeconds = 300;
const listeners = new Set<CompilerListener>();
const queue = new Queue();
let worker: WorkerHandle<ToolRequest> | undefined;
let onNews: ((news: ToolNews | { died: string }) => void) | undefined;

/** Follows the loading of clang and the linker, whenever that comes. Returns the function that stops following. */
export function watchCompiler(listener: CompilerListener): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

function endWorker(): void {
  worker?.end();
  worker = undefined;
}

function ownWorker(): WorkerHandle<ToolRequest> {
  if (worker) return worker;
  const started: WorkerHandle<ToolRequest> = startWorker<ToolRequest, ToolNews>(
    (news) => worker === started && onNews?.(news),
    (died) => {
      if (worker !== started) return;
      endWorker();
      onNews?.({ died });
    },
    "toolchain-worker",
  );
  worker = started;
  return started;
}

function runNow(request: ToolRequest): Promise<ToolResult> {
  const handle = ownWorker();
  let timer: ReturnType<typeof setTimeout> | undefined;
  let latest: Parameters<CompilerListener>[0] | undefined;
  const tell = (progress: Parameters<CompilerListener>[0]): void => {
    latest = progress;
    for (const listener of listeners) listener(progress);
  };
  return new Promise<ToolResult>((resolve, reject) => {
    const fail = (error: PhasewalkError): void => {
      endWorker();
      if (latest && latest.loaded < latest.total) tell({ ...latest, failed: true });
      reject(error);
    };
    onNews = (news) => {
      if ("succeeded" in news) resolve(news);
      else if ("loaded" in news) tell(news);
      else if ("died" in news) fail(new PhasewalkError(`The compiler's worker died: ${news.died}.`, "load"));
      else if ("unavailable" in news)
        fail(new PhasewalkError(`Could not load the compiler: ${news.unavailable}.`, "load"));
      else {
        const message = `${request.tool} ran past the limit of ${toolSeconds} s, and was stopped.`;
        timer = setTimeout(() => fail(new PhasewalkError(message, "timeout")), toolSeconds * 1000);
      }
    };
    handle.setBusy(true);
    handle.send(request);
  }).finally(() => {
    clearTimeout(timer);
    onNews = undefined;
    handle.setBusy(false);
  });
}

export function runTool(request: ToolRequest): Promise<ToolResult> {
  return queue.run(() => runNow(request));
}
