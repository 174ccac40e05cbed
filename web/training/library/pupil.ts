// A training program, open in a native core of its own, which caches its states.
import { readFileSync } from "node:fs";
import { loadProgram, type Program } from "phasewalk";
import { NativeCore } from "../../../tests/support/native.ts";
import type { CorpusFile } from "../corpus.ts";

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
    pupil.#ozCost = await pupil.#costOf([oz]);
    return pupil;
  }

  async #costOf(steps: string[]): Promise<number> {
    try {
      const request = { steps, cost: this.#cost, isEstimate: true, willExpand: true };
      return (await this.#core.call("evaluate", request, this.#program.id)).cost;
    } catch {
      // The pass may have taken the process down.
      this.#core.close();
      this.#core = new NativeCore();
      await this.#core.open(this.#program);
      return Infinity;
    }
  }

  /** The logarithm of the cost over that of -Oz, squashed so that one odd program cannot decide. Lower is better. */
  async score(steps: string[]): Promise<number> {
    const reach = 0.2;
    return reach * Math.tanh(Math.log((await this.#costOf(steps)) / this.#ozCost) / reach);
  }

  async offer(steps: string[]): Promise<void> {
    const score = await this.score(steps);
    if (score < this.best.score) this.best = { steps, score };
  }

  close(): void {
    this.#core.close();
  }
}
