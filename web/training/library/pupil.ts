// A training program, open in a native core of its own, which caches its states.
import { readFileSync } from "node:fs";
import { loadProgram, type Program, type Validation } from "phasewalk";
import { NativeCore } from "../../../tests/support/native.ts";
import type { CorpusFile } from "../corpus.ts";

/** An answer must be one that `opt` can run, so it may hold this level, and not clang's. */
export const oz = "default<Oz>";

/** In ordinary steps. A search has seconds, so what is slow must gain more to be worth its place. */
const slowSteps: Record<string, number> = { [oz]: 40, "scc-oz-module-inliner": 20, iroutliner: 4 };

export function workOf(steps: string[]): number {
  return steps.reduce((work, step) => work + (slowSteps[step] ?? 1), 0);
}

export class Pupil {
  /** The best sequence so far, and its score. */
  best = { steps: [] as string[], score: Infinity };
  #core = new NativeCore();
  #ozCost = 0;

  readonly #program: Program;
  readonly #cost: string;

  private constructor(program: Program, cost: string) {
    this.#program = program;
    this.#cost = cost;
  }

  static async open({ name, path }: CorpusFile, cost: string): Promise<Pupil> {
    const program = { name: `${name}.bc`, data: readFileSync(path) };
    const pupil = new Pupil(await loadProgram({ program, minsize: cost === "CodeSizeBytes" }), cost);
    await pupil.#core.open(pupil.#program);
    pupil.#ozCost = await pupil.#costOf(["clang<Oz>"]);
    return pupil;
  }

  /** Undefined if a pass failed. */
  async #call<Result>(method: string, request: object): Promise<Result | undefined> {
    try {
      return await this.#core.call(method, request, this.#program.id);
    } catch {
      // The pass may have taken the process down.
      this.#core.close();
      this.#core = new NativeCore();
      await this.#core.open(this.#program);
      return undefined;
    }
  }

  async #costOf(steps: string[]): Promise<number> {
    const request = { steps, cost: this.#cost, isEstimate: true, willExpand: true };
    return (await this.#call<{ cost: number }>("evaluate", request))?.cost ?? Infinity;
  }

  /** What is left of the steps once they pass the check, as in a search. */
  async rightPartOf(steps: string[]): Promise<string[]> {
    const verdict = await this.#call<Validation>("check", { steps, needsEvidence: true });
    const culprit = verdict?.culprit?.action;
    if (!verdict) return [];
    return culprit === undefined ? steps : this.rightPartOf(steps.filter((step) => step !== culprit));
  }

  /** The logarithm of the cost over that of -Oz, squashed so that one odd program cannot decide. Lower is better. */
  async score(steps: string[]): Promise<number> {
    const reach = 0.2;
    return reach * Math.tanh(Math.log((await this.#costOf(steps)) / this.#ozCost) / reach);
  }

  async offer(given: string[]): Promise<void> {
    const steps = await this.rightPartOf(given);
    const score = await this.score(steps);
    if (score < this.best.score) this.best = { steps, score };
  }

  close(): void {
    this.#core.close();
  }
}
