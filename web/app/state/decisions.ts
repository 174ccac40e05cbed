// The decisions that the user has made inside the inliner and the register allocator. The link holds them:
//
//   inlining.decisions=1,0,1   the first decisions; LLVM's heuristic makes the rest
//   inlining.at=2              the one that is shown, from 1, unless it is the next
//   inlining.fp=…              the start of the result's fingerprint
import { batch, computed, effect, signal } from "@preact/signals";
import { type ProblemName, readDecisions } from "phasewalk";
import { taskRules } from "./rules.ts";
import { type Setting, setting, settings } from "./settings.ts";
import { choice } from "./work.ts";

const fingerprintDigits = 8;

export class Decisions {
  readonly problem: ProblemName;
  readonly #text: Setting;
  readonly #at: Setting;
  readonly #fingerprint: Setting;
  readonly #past = signal<{ text: string; at: string }[]>([]);

  /** Undefined if the link holds something else than numbers. */
  readonly made = computed(() => readDecisions(this.#text.value));
  /** An index. It may lie beyond the last decision. */
  readonly shown = computed(() =>
    /^\s*[1-9]\d*\s*$/.test(this.#at.value) ? Number(this.#at.value) - 1 : (this.made.value?.length ?? 0),
  );
  readonly canUndo = computed(() => this.#past.value.length > 0);

  constructor(problem: ProblemName) {
    this.problem = problem;
    this.#text = setting(`${problem}.decisions`, "");
    this.#at = setting(`${problem}.at`, "");
    this.#fingerprint = setting(`${problem}.fp`, "");

    // A lesson's solution changes the text alone, whereas a link brings its own fingerprint.
    let signed = { text: "", fingerprint: "" };
    effect(() => {
      const before = signed;
      signed = { text: this.#text.value, fingerprint: this.#fingerprint.value };
      if (signed.text !== before.text && signed.fingerprint === before.fingerprint) this.#fingerprint.value = "";
    });
  }

  show(index: number): void {
    this.#at.value = index === this.made.value?.length ? "" : String(index + 1);
  }

  make(decisions: number[], shown = decisions.length): void {
    batch(() => {
      this.#past.value = [...this.#past.value, { text: this.#text.value, at: this.#at.value }];
      this.#write(decisions.join(), "");
      this.show(shown);
    });
  }

  undo(): void {
    const earlier = this.#past.value.at(-1);
    if (!earlier) return;
    this.#past.value = this.#past.value.slice(0, -1);
    this.#write(earlier.text, earlier.at);
  }

  /** Puts a result's fingerprint in the link, unless it came with one. */
  sign(fingerprint: string): void {
    if (this.#text.value) this.#fingerprint.value ||= fingerprint.slice(0, fingerprintDigits);
  }

  agreesWith(fingerprint: string): boolean {
    return fingerprint.startsWith(this.#fingerprint.value.trim().toLowerCase());
  }

  leaveProgram(keepsDecisions: boolean): void {
    this.#past.value = [];
    if (!keepsDecisions) this.#write("", "");
  }

  #write(text: string, at: string): void {
    batch(() => {
      this.#text.value = text;
      this.#at.value = at;
      this.#fingerprint.value = "";
    });
  }
}

export const decisions: Record<ProblemName, Decisions> = {
  inlining: new Decisions("inlining"),
  regalloc: new Decisions("regalloc"),
};

let seen = { choice: choice.peek(), settings: settings.peek() };
effect(() => {
  const before = seen;
  seen = { choice: choice.value, settings: settings.value };
  if (seen.choice === before.choice) return;
  // Decisions mean nothing for another program. They stay if a link brought both, or if they answer a lesson.
  const keeps = seen.settings !== before.settings || taskRules.peek() !== undefined;
  for (const list of Object.values(decisions)) list.leaveProgram(keeps);
});
