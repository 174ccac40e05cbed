// The user's own policies for each problem, and their training, which goes on while another view is open.
import { computed, signal } from "@preact/signals";
import {
  evaluatePolicy,
  nameOfProgram,
  type Policy,
  type ProblemName,
  type ProgramChoice,
  type TrainingProgress,
  trainPolicy,
} from "phasewalk";
import { codeDigest, digestOf, messageOf, newKey, type Setting, setting } from "../state/index.ts";
import { type OwnPolicy, ownPolicies, policies } from "./policies.ts";
import { programFor } from "./replays.ts";

const mostFileBytes = 4 << 20;

/** A resumed run continues the curves of the one before it. */
function continued(before: TrainingProgress | undefined, now: TrainingProgress): TrainingProgress {
  if (!before) return now;
  const later = now.evolution.map((point) => ({ ...point, seconds: before.seconds + point.seconds }));
  return {
    ...now,
    seconds: before.seconds + now.seconds,
    compilations: before.compilations + now.compilations,
    cloning: before.cloning,
    evolution: [...before.evolution, ...later],
  };
}

class Trainer {
  readonly problem: ProblemName;
  readonly error = signal<string | undefined>(undefined);
  /** The latest first. */
  readonly kept = computed(() => ownPolicies.value.filter(({ problem }) => problem === this.problem));
  /** The key of the policy that this tab trained, opened or chose. Without one, it has the latest. */
  readonly chosen: Setting;
  readonly own = computed(() => this.kept.value.find(({ key }) => key === this.chosen.value) ?? this.kept.value[0]);
  readonly policy = computed(() => this.own.value?.policy);
  /** Whose advice the problem's view shows. */
  readonly adviser: Setting<"bundled" | "own">;
  readonly advice = computed(() => (this.adviser.value === "own" && this.policy.value) || "bundled");
  readonly #control = signal<AbortController | undefined>(undefined);
  readonly isRunning = computed(() => this.#control.value !== undefined);
  readonly #live = signal<TrainingProgress | undefined>(undefined);
  readonly progress = computed(() => (this.isRunning.value ? this.#live.value : this.own.value?.progress));
  #runs = 0;

  constructor(problem: ProblemName) {
    this.problem = problem;
    this.chosen = setting(`${problem}.own`, "");
    this.adviser = setting(`${problem}.policy`, "bundled", ["bundled", "own"]);
  }

  /** On the bundled programs, or `only` on the open one. */
  async start(resumes: boolean, only?: ProgramChoice): Promise<void> {
    const control = new AbortController();
    const from = resumes ? this.own.value : undefined;
    const trainedOn = only && codeDigest(only);
    // The curves of one set of programs say nothing of another.
    const before = from?.trainedOn === trainedOn ? from?.progress : undefined;
    const origin = only ? nameOfProgram(only.program) || (only.benchmark ?? "") : "the bundled programs";
    const key = newKey();
    this.#control.value = control;
    this.#live.value = before;
    this.error.value = undefined;
    let latest: Policy | undefined;
    const onProgress = (now: TrainingProgress, isLast = false): void => {
      const progress = continued(before, now);
      this.#live.value = progress;
      if (!now.policy || (now.policy === latest && !isLast)) return;
      // To go on with the same programs makes a later version, which takes the place of the one that it came from.
      if (from && before && !latest) void policies.set(from.key, undefined);
      latest = now.policy;
      this.#keep(key, { policy: now.policy, origin, trainedOn, progress });
    };
    try {
      const programs = only && [{ program: await programFor(this.problem) }];
      const options = { problem: this.problem, programs, resume: from?.policy, seed: this.#runs++ };
      onProgress(await trainPolicy({ ...options, signal: control.signal, onProgress: (now) => onProgress(now) }), true);
    } catch (error) {
      this.error.value = messageOf(error);
    }
    this.#control.value = undefined;
  }

  stop(): void {
    this.#control.value?.abort();
  }

  /** A file that the engine refuses changes nothing. */
  async open(file: File): Promise<void> {
    try {
      if (file.size > mostFileBytes)
        throw new Error(`It is over the limit of ${mostFileBytes >> 20} MiB for a policy.`);
      const policy = await file.text();
      await evaluatePolicy({ benchmark: "gcd", problem: this.problem, policy });
      if (this.isRunning.value) throw new Error("Stop the training first.");
      this.error.value = undefined;
      this.#keep(digestOf(policy), { policy, origin: file.name });
    } catch (error) {
      this.error.value = `${file.name}: ${messageOf(error)}`;
    }
  }

  #keep(key: string, own: Omit<OwnPolicy, "problem" | "time">): void {
    void policies.set(key, { ...own, problem: this.problem, time: Date.now() });
    this.chosen.value = key;
  }
}

export const trainers: Record<ProblemName, Trainer> = {
  inlining: new Trainer("inlining"),
  regalloc: new Trainer("regalloc"),
};
