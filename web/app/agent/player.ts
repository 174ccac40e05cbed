// An agent's file, running in a sandbox, as something to which the page gives problems.
import { mostReports, type Problem, type Report } from "../../agent/play.ts";
import type { Answer } from "../../agent/score.ts";
import { openSandbox, type Sandbox } from "./sandbox/index.ts";
import { type Failure, type FromAgent, type Line, longestLine } from "./sandbox/protocol.ts";
import { outlineOf } from "./syntax.ts";

export class AgentError extends Error {
  readonly line: number | undefined;

  constructor({ message, line }: Failure) {
    super(line ? `Line ${line}: ${message}` : message);
    this.line = line;
  }
}

export interface Listener {
  onLine(line: Line): void;
  onReport?(report: Report): void;
}

/** Stop, a limit and a failure all end the sandbox. This is what was left. */
export interface Played extends Answer {
  seconds: number;
  isCutShort: boolean;
}

export class Player {
  readonly #sandbox: Sandbox;
  readonly #listener: Listener;
  readonly #heard = new Set<FromAgent["kind"]>();
  #wake = (): void => {};
  #failure: AgentError | undefined;
  #isClosed = false;
  #steps: string[] | undefined;
  #reports = 0;

  constructor(code: string, listener: Listener, stop: AbortSignal) {
    this.#listener = listener;
    const { imports, refusal, firstErrorLine } = outlineOf(code);
    if (refusal) throw new AgentError(refusal);
    stop.throwIfAborted();
    stop.addEventListener("abort", () => this.close());
    this.#sandbox = openSandbox(code, imports, (message) => this.#hear(message, firstErrorLine));
  }

  get isClosed(): boolean {
    return this.#isClosed;
  }

  /** Whether the file calls runAgent. Any other script has ended by the time this resolves. */
  isAgent(): Promise<boolean> {
    return this.#until("ready");
  }

  /** The agent is stopped once it has played for `limit` seconds. */
  async play(problem: Problem, limit?: number): Promise<Played> {
    for (const kind of ["started", "answered"] as const) this.#heard.delete(kind);
    this.#steps = undefined;
    this.#reports = 0;
    this.#sandbox.send({ problem });
    await this.#until("started");
    const began = performance.now();
    const timer = limit === undefined ? undefined : setTimeout(() => this.close(), 1000 * limit);
    const isAnswered = await this.#until("answered").finally(() => clearTimeout(timer));
    return { steps: this.#steps, seconds: (performance.now() - began) / 1000, isCutShort: !isAnswered };
  }

  /** Lets the rest of the file run. */
  async finish(): Promise<void> {
    this.#sandbox.send({ isOver: true });
    await this.#until("ended");
  }

  close(): void {
    this.#isClosed = true;
    this.#sandbox.close();
    this.#wake();
  }

  /** False if the sandbox ended first. It rejects if the agent failed. */
  async #until(kind: FromAgent["kind"]): Promise<boolean> {
    while (!this.#heard.has(kind) && !this.#isClosed) await new Promise<void>((resolve) => (this.#wake = resolve));
    if (this.#failure) throw this.#failure;
    return this.#heard.has(kind);
  }

  /** The agent shares its worker with the code that sends these, so no field is taken on trust. */
  #hear(message: FromAgent, firstErrorLine: number | undefined): void {
    if (message.kind === "line") {
      const level = message.level === "warn" || message.level === "error" ? message.level : "log";
      this.#listener.onLine({ level, text: String(message.text).slice(0, longestLine + 1) });
      return;
    }
    if ("steps" in message && Array.isArray(message.steps)) this.#steps = message.steps.map(String);
    if (message.kind === "report") {
      if (++this.#reports <= mostReports) this.#listener.onReport?.({ reward: Number(message.reward) });
      return;
    }
    if (message.kind === "failed") {
      const text = String(message.message);
      const line = Number(message.line) || (text.startsWith("SyntaxError") ? firstErrorLine : undefined);
      this.#failure = new AgentError({ message: text, line });
    }
    this.#heard.add(message.kind);
    if (message.kind === "failed" || message.kind === "ended") this.close();
    this.#wake();
  }
}
