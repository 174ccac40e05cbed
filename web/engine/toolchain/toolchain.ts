// Clang and the linker, which share a worker. They are downloaded when first needed.

import { PhasewalkError } from "../base/errors.ts";
import { engineWorker } from "../base/platform.ts";
import { type RequestOutcome, SupervisedWorker } from "../base/supervised-worker.ts";

export interface ToolRequest {
  tool: "clang" | "wasm-ld";
  args: string[];
  /** The files that the tool can read, by their paths. */
  files: Record<string, string | Uint8Array>;
  /** The archive of C headers that it needs, which is downloaded on first use. */
  headers?: string | undefined;
}

export interface ToolResult {
  succeeded: boolean;
  stdout: Uint8Array<ArrayBuffer>;
  stderr: string;
  /** The paths that it opened, or tried to. */
  opened: string[];
}

export type ToolNews = { loaded: number; total: number } | { started: true } | { unavailable: string } | ToolResult;

/** Called with the bytes downloaded so far, until `loaded` is `total` or it has `failed`. */
export type CompilerListener = (progress: { loaded: number; total: number; failed?: true }) => void;

const toolSeconds = 300;
const listeners = new Set<CompilerListener>();
const worker = new SupervisedWorker(engineWorker<ToolRequest, ToolNews>("toolchain-worker"));

/** Follows the loading of clang and the linker, whenever that comes. Returns the function that stops following. */
export function watchCompiler(listener: CompilerListener): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

function errorOf(outcome: RequestOutcome<unknown>, tool: string): PhasewalkError {
  if (outcome.kind === "died") return new PhasewalkError(`The compiler's worker died: ${outcome.cause}.`, "load");
  if (outcome.kind === "failed") return new PhasewalkError(`Could not load the compiler: ${outcome.reason}.`, "load");
  return new PhasewalkError(`${tool} ran past the limit of ${toolSeconds} s, and was stopped.`, "timeout");
}

export async function runTool(request: ToolRequest): Promise<ToolResult> {
  let latest: Parameters<CompilerListener>[0] | undefined;
  const tell = (progress: Parameters<CompilerListener>[0]): void => {
    latest = progress;
    for (const listener of listeners) listener(progress);
  };
  const outcome = await worker.run<ToolResult>(request, {
    onNews(news, task) {
      if ("succeeded" in news) task.answer(news);
      else if ("loaded" in news) tell(news);
      else if ("unavailable" in news) task.fail(news.unavailable);
      // The deadline begins when the tool does, since the download may take any time.
      else task.setDeadline(toolSeconds);
    },
  });
  if (outcome.kind === "answered") return outcome.answer;
  if (latest && latest.loaded < latest.total) tell({ ...latest, failed: true });
  throw errorOf(outcome, request.tool);
}
