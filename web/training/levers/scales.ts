// Some training programs for one target, open in a native core, and what recipes make them weigh.
import { readFileSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import type { TargetInfo } from "phasewalk";
import { NativeCore } from "../../../tests/support/native.ts";
import { targetCorpusFiles } from "../corpus.ts";

export const oz = "clang<Oz>";

export interface Weight {
  bodies: string;
  /** It is absent if the bodies were as at -Oz, and that was asked about. */
  cost?: number;
  functions: Record<string, number>;
}

export interface Sample {
  id: string;
  bitcode: string;
  atOz: Weight & { cost: number };
}

/** An option with an extreme value can make a pass run for ever. */
const mostSeconds = 10;
const sizes = { least: 700, most: 4500 };

export class Scales {
  readonly samples: Sample[] = [];
  #core = new NativeCore("native", "ignore");

  /** `count` files, spread evenly over the training packages. */
  static async open(target: TargetInfo, count: number): Promise<Scales> {
    const files = (await targetCorpusFiles("training", target)).filter(
      ({ instructions }) => instructions >= sizes.least && instructions <= sizes.most,
    );
    const scales = new Scales();
    const stride = Math.max(1, files.length / count);
    for (let at = stride / 2; at < files.length; at += stride) {
      const { name, path } = files[Math.floor(at)] as (typeof files)[number];
      const request = { files: [{ name, data: readFileSync(path), isCompiled: false }], minsize: true };
      const { id, bitcode } = await scales.#core.call("prepare", request);
      await scales.#core.call("open", { bitcode }, id);
      scales.samples.push({ id, bitcode, atOz: (await scales.#weigh(id, { steps: [oz] })) as Sample["atOz"] });
    }
    return scales;
  }

  async #weigh(id: string, request: object): Promise<Weight> {
    const job = { kind: "WeighRequest", request: JSON.stringify({ ...request, cost: "CodeSizeBytes" }) };
    return JSON.parse(await this.#core.call("doJob", job, id));
  }

  /** Undefined if a step fails. With `ifBodiesChange`, no code is generated where they are as at -Oz. */
  async weigh({ id, atOz }: Sample, steps: string[], ifBodiesChange = false): Promise<Weight | undefined> {
    const watch = new AbortController();
    setTimeout(1000 * mostSeconds, undefined, watch).then(
      () => this.#core.kill(),
      () => {},
    );
    try {
      return await this.#weigh(id, { steps, ...(ifBodiesChange && { unlessBodies: atOz.bodies }) });
    } catch {
      // The step may have taken the process down.
      this.#core.kill();
      this.#core = new NativeCore("native", "ignore");
      for (const { id, bitcode } of this.samples) await this.#core.call("open", { bitcode }, id);
      return undefined;
    } finally {
      watch.abort();
    }
  }

  /** For each sample, the share of its bytes that the steps save. It is negative where they add bytes or fail. */
  async gainsOf(steps: string[], ifBodiesChange = false): Promise<number[]> {
    const gains: number[] = [];
    for (const sample of this.samples) {
      const weight = await this.weigh(sample, steps, ifBodiesChange);
      if (!weight) return this.samples.map(() => -1);
      gains.push(1 - (weight.cost ?? sample.atOz.cost) / sample.atOz.cost);
    }
    return gains;
  }

  close(): void {
    this.#core.close();
  }
}

/** What a search would gain on average, since it keeps a change only where that helps. */
export function meanGain(gains: number[]): number {
  return gains.reduce((sum, gain) => sum + Math.max(0, gain), 0) / gains.length;
}

export const optionStep = (setting: string): string => `option<${setting}>`;
