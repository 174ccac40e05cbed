// Judging passes that students wrote, on each of an assignment's programs.
//
// Each program is loaded once, with all the passes among its files. Making the checker's inputs is most of the work of
// a first check, and this way a whole class shares them.
import { HeldError, PhasewalkError, type Program, validate, watchStep } from "phasewalk";
import { type Assignment, fileOfPass, type PassTask, rewardOf, stepsOfPass, targetOf } from "./assignment.ts";
import { ReplayBench } from "./bench.ts";
import { goalsOf, type Verdict } from "./check.ts";
import { type Attempt, checkGoal, type Goal, type GoalOutcome, solutionPass, startPass } from "./goals.ts";
import { measure, spelt } from "./measures.ts";
import { nameOfStored, type StoredProgram } from "./program.ts";

interface Subject {
  name: string;
  bench: ReplayBench;
  isHidden: boolean;
}

/** One program's costs: after the steps before the pass, after the pass, and after LLVM's own in its place. */
export interface CostRow {
  program: string;
  before: number;
  own: number | undefined;
  rival: number | undefined;
}

/** These goals do not depend on the student's pass, so they are judged even if it fails. */
const isAboutAnswers = ({ kind }: Goal): boolean => kind === "question" || kind === "counterexample";

const showsNumberedValue = (text: string): boolean => /%\d/.test(text);

/** Why the last step fails, in the names that the student sees. The run that counts has numbers in their place. */
async function faultWithNames(program: Program, steps: string[]): Promise<string | undefined> {
  const step = steps.at(-1) ?? "";
  const { fault } = await watchStep({ program, before: steps.slice(0, -1), step });
  return fault && `${step} failed: ${fault}`;
}

export class PassBench {
  readonly #assignment: Assignment;
  readonly #task: PassTask;
  readonly #codes: string[];
  readonly #subjects: Subject[] = [];

  private constructor(assignment: Assignment, task: PassTask, codes: string[]) {
    this.#assignment = assignment;
    this.#task = task;
    this.#codes = codes;
  }

  /** `codes` are all the passes that will be judged. */
  static async open(assignment: Assignment, codes: string[], hidden: StoredProgram[] = []): Promise<PassBench> {
    const task = assignment.pass as PassTask;
    const opened = new PassBench(assignment, task, codes);
    const named = [
      ...codes.map((code, index) => [`_${index}`, code]),
      [solutionPass, assignment.solution?.code],
      [startPass, task.start],
    ];
    const files = named.map(([name, data = ""]) => ({ name: `${name}.pass.js`, data }));
    const visible = [assignment.program, ...task.programs];
    try {
      for (const [index, program] of [...visible, ...hidden].entries()) {
        const bench = await ReplayBench.open({ ...assignment, program }, files);
        opened.#subjects.push({ name: nameOfStored(program), bench, isHidden: index >= visible.length });
        await bench.after(task.before);
      }
    } catch (error) {
      await opened.close();
      throw error;
    }
    return opened;
  }

  #stepsOf(code = ""): string[] {
    return stepsOfPass(this.#task, `_${this.#codes.indexOf(code)}`);
  }

  async #costAfter({ bench }: Subject, steps: string[]): Promise<number> {
    return measure(await bench.after(steps), rewardOf(this.#assignment).cost);
  }

  /** The cost, or why the pass does not count on this program. */
  async #try(subject: Subject, steps: string[]): Promise<number | string> {
    try {
      // The check comes first, since wrong code has no speed and the replay would only say that.
      const { program } = await subject.bench.after([]);
      const { culprit, difference, errors } = await validate({ program, actions: steps, run: false });
      if (!culprit) return await this.#costAfter(subject, steps);
      const fault = errors.join(" ");
      if (difference) return `${culprit.action} changes what the program does. ${fault}`;
      return (showsNumberedValue(fault) && (await faultWithNames(program, steps))) || fault;
    } catch (error) {
      if (!(error instanceof PhasewalkError) || error instanceof HeldError || error.kind === "load") throw error;
      return error.message;
    }
  }

  /** Gives the pass the name that its author knows. */
  #describeFault({ name, isHidden }: Subject, message: string): string {
    const own = message.replace(/pass<_\d+>/g, "the pass").replace(/_\d+\.pass\.js/g, fileOfPass(this.#task));
    return `On ${isHidden ? "the hidden program " : ""}${name}, ${own}`;
  }

  /** A goal that compares with the solution must hold on every program, and any other on the first. */
  async #check(goal: Goal, attempt: Attempt): Promise<GoalOutcome> {
    let outcome = { met: true, detail: "" };
    for (const { name, bench } of goal.kind === "reference" ? this.#subjects : this.#subjects.slice(0, 1)) {
      outcome = await checkGoal(goal, attempt, bench);
      if (!outcome.met)
        return goal.kind === "reference" ? { ...outcome, detail: `on ${name}, ${outcome.detail}` } : outcome;
    }
    return outcome;
  }

  /** A pass that fails on one program is tried on no more, and scores as if it had done nothing. */
  async judge(given: Attempt): Promise<Verdict> {
    const attempt = { ...given, passes: this.#stepsOf(given.code) };
    const costs = { cost: 0, hiddenCost: 0, reward: 0 };
    let fault: string | undefined;
    for (const subject of this.#subjects) {
      const tried = await this.#try(subject, attempt.passes);
      if (typeof tried === "string") {
        fault = this.#describeFault(subject, tried);
        break;
      }
      costs[subject.isHidden ? "hiddenCost" : "cost"] += tried;
      costs.reward += ((await subject.bench.after(attempt.passes)).episodeReward ?? 0) / this.#subjects.length;
    }
    if (fault) costs.cost = (await this.rows()).reduce((sum, { before }) => sum + before, 0);

    const goals: GoalOutcome[] = [];
    for (const goal of this.#assignment.goals) {
      goals.push(fault && !isAboutAnswers(goal) ? { met: false, detail: "" } : await this.#check(goal, attempt));
    }
    if (goals.length < goalsOf(this.#assignment).length) {
      const met = !fault && costs.cost <= Number(targetOf(this.#assignment));
      goals.push({ met, detail: fault ? "" : `now ${spelt(costs.cost)}` });
    }
    return { ...costs, goals, fault, passed: !fault && goals.every(({ met }) => met) };
  }

  /** The visible programs' costs. `code` is a pass that was judged to have no fault. */
  async rows(code?: string): Promise<CostRow[]> {
    const { before, rival } = this.#task;
    const rows: CostRow[] = [];
    for (const subject of this.#subjects.filter(({ isHidden }) => !isHidden)) {
      rows.push({
        program: subject.name,
        before: await this.#costAfter(subject, before),
        own: code === undefined ? undefined : await this.#costAfter(subject, this.#stepsOf(code)),
        rival: rival === undefined ? undefined : await this.#costAfter(subject, [...before, rival]),
      });
    }
    return rows;
  }

  async close(): Promise<void> {
    for (const { bench } of this.#subjects) await bench.close();
  }
}

/** Judges one attempt, and gives its costs beside those of LLVM's own pass. */
export async function judgePass(
  assignment: Assignment,
  attempt: Attempt,
  hidden?: StoredProgram[],
): Promise<{ verdict: Verdict; rows: CostRow[] }> {
  const bench = await PassBench.open(assignment, [attempt.code ?? ""], hidden);
  try {
    const verdict = await bench.judge(attempt);
    return { verdict, rows: await bench.rows(verdict.fault ? undefined : attempt.code) };
  } finally {
    await bench.close();
  }
}
