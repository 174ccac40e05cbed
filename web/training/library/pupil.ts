// A training program, open in a native core, which caches its states.
import { catalog, type Program, type Validation } from "phasewalk";
import type { SharedCore } from "../cores.ts";

/** An answer must be one that `opt` can run, so it may hold this level, and not clang's. */
export const oz = "default<Oz>";
/** The baseline. An opening that holds it serves only answers of the form `any`. */
export const clangOz = "clang<Oz>";

/** In ordinary steps. A search has seconds, so what is slow must gain more to be worth its place. */
const slowSteps: Record<string, number> = { [oz]: 40, [clangOz]: 40, "scc-oz-module-inliner": 20, iroutliner: 4 };

export function workOf(steps: string[]): number {
  return steps.reduce((work, step) => work + (slowSteps[step] ?? 1), 0);
}

export class Pupil {
  /** The best sequence so far, and its score. */
  best = { steps: [] as string[], score: Infinity };
  #ozCost = 0;

  readonly #core: SharedCore;
  readonly #program: Program;
  readonly #cost: string;

  private constructor(core: SharedCore, program: Program, cost: string) {
    this.#core = core;
    this.#program = program;
    this.#cost = cost;
  }

  static async open(core: SharedCore, program: Program, cost: string): Promise<Pupil> {
    const pupil = new Pupil(core, program, cost);
    pupil.#ozCost = await pupil.#costOf([clangOz]);
    return pupil;
  }

  /** Undefined if a pass failed. */
  #call<Result>(method: string, request: object): Promise<Result | undefined> {
    return this.#core.call(method, request, this.#program);
  }

  async autophaseAfter(steps: string[]): Promise<number[]> {
    const request = { steps, cost: this.#cost, features: [...catalog.autophaseFeatures.keys()] };
    return (await this.#call<{ features: number[] }>("evaluate", request))?.features ?? [];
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
}
