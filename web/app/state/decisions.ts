// The decisions that the user has made inside the inliner and the register allocator. They are part of the work,
// and the link holds them:
//
//   inlining.decisions=1,0,1   the first decisions; LLVM's heuristic makes the rest
//   inlining.at=2              the one that is shown, from 1, unless it is the next
//   inlining.fp=…              the start of the result's fingerprint
import { batch, computed } from "@preact/signals";
import { type ProblemName, readDecisions } from "phasewalk";
import { type Setting, setting } from "./base/settings.ts";
import { edit, onChange, selected, work } from "./document/work.ts";

const fingerprintDigits = 8;

export class Decisions {
  readonly problem: ProblemName;
  readonly #text = computed(() => work.value.decisions[this.problem]);
  readonly #at: Setting;
  readonly #fingerprint: Setting;

  /** Undefined if the link holds something else than numbers. */
  readonly made = computed(() => readDecisions(this.#text.value));
  /** An index. It may lie beyond the last decision. */
  readonly shown = computed(() =>
    /^\s*[1-9]\d*\s*$/.test(this.#at.value) ? Number(this.#at.value) - 1 : (this.made.value?.length ?? 0),
  );

  constructor(problem: ProblemName) {
    this.problem = problem;
    this.#at = setting(`${problem}.at`, "");
    this.#fingerprint = setting(`${problem}.fp`, "");
    // Both belong to one list of decisions. A link sets its own after this.
    onChange(({ before, after }) => {
      if (before.decisions[problem] !== after.decisions[problem]) this.#at.value = this.#fingerprint.value = "";
    });
  }

  show(index: number): void {
    this.#at.value = index === this.made.value?.length ? "" : String(index + 1);
  }

  make(decisions: number[], shown = decisions.length): void {
    batch(() => {
      edit({ decisions: { ...work.peek().decisions, [this.problem]: decisions.join() } }, selected.peek());
      this.show(shown);
    });
  }

  /** Puts a result's fingerprint in the link, unless it came with one. */
  sign(fingerprint: string): void {
    if (this.#text.value) this.#fingerprint.value ||= fingerprint.slice(0, fingerprintDigits);
  }

  agreesWith(fingerprint: string): boolean {
    return fingerprint.startsWith(this.#fingerprint.value.trim().toLowerCase());
  }
}

export const decisions: Record<ProblemName, Decisions> = {
  inlining: new Decisions("inlining"),
  regalloc: new Decisions("regalloc"),
};
