// The user's own policy for each problem, and its training, which goes on while another view is open.
import { computed, signal } from "@preact/signals";
import {
  evaluatePolicy,
  type Policy,
  type ProblemName,
  type ProgramChoice,
  type TrainingProgress,
  trainPolicy,
} from "phasewalk";
import { get, set } from "../state/database.ts";
import { messageOf } from "../state/index.ts";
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
  readonly policy = signal<Policy | undefined>(undefined);
  readonly progress = signal<TrainingProgress | undefined>(undefined);
  readonly error = signal<string | undefined>(undefined);
  /** False if the browser refuses to keep the policy, which then lasts as long as the page. */
  readonly isStored = signal(true);
  /** Whose advice the problem's view shows. */
  readonly adviser = signal<"bundled" | "own">("bundled");
  readonly advice = computed(() => (this.adviser.value === "own" && this.policy.value) || "bundled");
  readonly #control = signal<AbortController | undefined>(undefined);
  readonly isRunning = computed(() => this.#control.value !== undefined);
  #runs = 0;
  /** The curves of one set of programs say nothing of another. */
  #trainedOn: ProgramChoice | undefined;

  constructor(problem: ProblemName) {
    this.problem = problem;
    get<Policy>(`policy-${problem}`).then(
      (stored) => (this.policy.value ??= stored),
      () => (this.isStored.value = false),
    );
  }

  /** On the bundled programs, or `only` on the open one. */
  async start(resumes: boolean, only?: ProgramChoice): Promise<void> {
    const control = new AbortController();
    const before = resumes && this.#trainedOn === only ? this.progress.value : undefined;
    this.#trainedOn = only;
    this.#control.value = control;
    this.progress.value = before;
    this.error.value = undefined;
    const onProgress = (now: TrainingProgress): void => {
      this.progress.value = continued(before, now);
      if (now.policy) this.#keep(now.policy);
    };
    const train = async (): Promise<TrainingProgress> =>
      trainPolicy({
        problem: this.problem,
        programs: only && [{ program: await programFor(this.problem) }],
        resume: resumes ? this.policy.value : undefined,
        seed: this.#runs++,
        signal: control.signal,
        onProgress,
      });
    await train().then(onProgress, (error: unknown) => {
      this.error.value = messageOf(error);
    });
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
      this.progress.value = this.error.value = undefined;
      this.#keep(policy);
    } catch (error) {
      this.error.value = `${file.name}: ${messageOf(error)}`;
    }
  }

  #keep(policy: Policy): void {
    if (policy === this.policy.value) return;
    this.policy.value = policy;
    set(`policy-${this.problem}`, policy).then(
      () => (this.isStored.value = true),
      () => (this.isStored.value = false),
    );
  }
}

export const trainers: Record<ProblemName, Trainer> = {
  inlining: new Trainer("inlining"),
  regalloc: new Trainer("regalloc"),
};
