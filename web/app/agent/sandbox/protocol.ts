// The messages between the page and the sandbox.
import type { Problem, Report } from "../../../agent/play.ts";

/** A module's name in an agent's code, quotes included. */
export interface Import {
  from: number;
  to: number;
  name: string;
}

/** A worker's first message. Its first port leads to the engine's files, and an agent's second to the page. */
export type Opening = { runtime: string } & ({ code: string; imports: Import[] } | { engineScript: string });

export type ToAgent = { problem: Problem } | { isOver: true };

export interface Line {
  text: string;
  level: "log" | "warn" | "error";
}

export interface Failure {
  message: string;
  /** In the agent's file, from 1. */
  line?: number | undefined;
}

export type FromAgent =
  | ({ kind: "line" } & Line)
  | ({ kind: "report" } & Report)
  | ({ kind: "failed" } & Failure)
  // "ready": it has called runAgent. "ended": it has nothing left to do, where Node would exit.
  | { kind: "ready" | "started" | "ended" }
  | { kind: "answered"; steps: string[] | undefined };

export const modules = ["phasewalk", "phasewalk/agent"];
export const mostLines = 2000;
export const longestLine = 10_000;
