// The methods of the core's Service (core/service/methods.h), with their requests and results.

import type { CommandlineSpace, CoreCatalog } from "./catalog-types.ts";
import type { ControlFlow, Remark } from "./inspect-types.ts";
import type { MlgoMethods } from "./mlgo-core.ts";
import type { SearchProgress, SearchResult } from "./search-types.ts";
import type { Validation } from "./validation.ts";
import type { Value } from "./values.ts";

/** core/env/episode.h. The engine only holds it and hands it back. */
export interface Episode {
  length: number;
  observationSpace: string | null;
  rewardSpace: string | null;
  reward: number;
  failed: boolean;
}

export type Wrapper = { timeLimit: number } | { constrained: string[] } | { terminalAction: true };

export interface StepRequest {
  episode: Episode;
  wrappers: Wrapper[];
  actions: (string | number)[];
  observations?: string[] | undefined;
  rewards?: string[] | undefined;
  history?: string[];
}

export interface Transition {
  episode: Episode;
  steps: string[];
  indices: (number | null)[];
  observations: Value[];
  rewards: number[];
  rewardNoise: number | null;
  changed: boolean;
  done: boolean;
  truncated: boolean | null;
  terminal: boolean;
}

export interface Prepared {
  /** A hash of the prepared module. */
  id: string;
  triple: string;
  instructions: number;
  /** What loading changed that the user should know of. */
  notes: string[];
  /** Whether exported commands must start from `bitcode` and not from the input. */
  differsFromInput: boolean;
  isPositionIndependent: boolean;
  /** A sentence, if the module alone shows that it cannot be run. */
  whyNotRunnable: string | null;
  /** The prepared module. */
  bitcode: Uint8Array;
}

export interface ExportedLine {
  /** Text for LLVM 19's `opt -passes=`. */
  pipeline: string;
  /** The whole command, quoted for a shell. */
  command: string;
  /** Whether running the line afresh gave the same code as the steps. */
  verified: boolean;
}

export interface Job {
  ticket: number;
  method: string;
  request: string;
}

export interface Batch {
  worker: number;
  /** On the way back, a job without a reply is one that the worker did not reach. */
  jobs: (Job | { ticket: number; reply: string })[];
}

export interface Turn {
  log: string[];
  /** The algorithm is running: the baselines are known, and the final replay has not begun. */
  isSearching: boolean;
  /** The coordinator has work of its own, and should be called again at once. */
  wantsTurn: boolean;
  batches?: { worker: number; jobs: Job[] }[];
  progress?: SearchProgress;
  result?: SearchResult;
}

export interface Methods extends MlgoMethods {
  catalog(request: object): CoreCatalog;
  prepare(request: {
    names: string[];
    /** Those that the front end made. */
    compiled: string[];
    minsize: boolean;
    exports: string[];
    cpu: string | undefined;
    features: string[];
    /** Anything else that tells this program from another. */
    context: string;
  }): Prepared;
  emitFile(request: { steps: string[]; form: string }): Uint8Array<ArrayBuffer>;
  quoteCommands(request: { commands: string[][] }): string[];
  parse(request: { text: string }): string[];
  /** `unsplit` has each pasted `-passes=` as one step. */
  parseWithNotes(request: { text: string }): { steps: string[]; unsplit: string[]; notes: string[] };
  export(request: { steps: string[]; expected: string; tryShortForm: boolean; input: string }): ExportedLine;
  configure(request: {
    episode?: Episode | undefined;
    observationSpace: string | null;
    rewardSpace: string | null;
    observationIsDerived?: boolean;
    rewardIsDerived?: boolean;
  }): { episode: Episode };
  wrap(request: {
    actions?: string | undefined;
    timeLimit?: number | undefined;
    terminalAction?: boolean | undefined;
  }): {
    wrappers: Wrapper[];
    actionSpace: CommandlineSpace;
  };
  caveat(request: { rewardSpace: string }): string | null;
  commandline(request: { steps: string[] }): string;
  evaluate(request: { steps: string[]; cost: string }): { cost: number };
  check(request: { steps: string[] }): Validation;
  checkReward(request: { claimed: number; earned: number }): string | null;
  /** Its operations are typed in spaces.ts. */
  space(request: { operation: string; space: unknown; isSerialized?: boolean }): unknown;
  step(request: StepRequest): Transition;
  fail(request: StepRequest): Transition;
  controlFlow(request: { before: string[]; after: string[]; function?: string | undefined }): ControlFlow;
  remarks(request: { before: string[]; step: string }): Remark[];
  startSearch(request: { id: number; algorithm: string; options: object; workers: number }): null;
  exchange(request: {
    id: number;
    seconds: number;
    workers: number;
    idle: number[];
    finished: Batch[];
    stop: boolean;
    wantsProgress: boolean;
  }): Turn;
  endSearch(request: { id: number }): null;
  /** The worker's own: the size of its WebAssembly memory. */
  memory(request: object): number;
}

export type Request<Name extends keyof Methods> = Parameters<Methods[Name]>[0];
export type Result<Name extends keyof Methods> = ReturnType<Methods[Name]>;
