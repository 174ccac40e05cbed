// CompilerGym's leaderboard: checking its rows, and the score.
import { currentVersions, type Environment, type EpisodeState, PhasewalkError, type Validation } from "phasewalk";
import { formatTable, note, toJson } from "./output.ts";
import { OutputError } from "./output-files.ts";

/** 0 if any reward is not above 0. */
function geometricMean(rewards: number[]): number {
  if (rewards.some((reward) => reward <= 0)) return 0;
  return Math.exp(mean(rewards.map(Math.log)));
}

function mean(values: number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}

export class Leaderboard {
  readonly #rows: (EpisodeState & { reward: number; validation: Validation })[] = [];
  readonly #failures: { program: string; error: string }[] = [];

  /** Runs one program's work. If that fails, it says why, and the others go on. */
  async attempt(program: string, work: () => Promise<void>): Promise<void> {
    await work().catch((error: Error) => {
      if (error instanceof OutputError) throw error;
      const { message } = error;
      note(`${program} is left out: ${message}`);
      this.#failures.push({ program, error: message });
    });
  }

  /**
   * Counts a row if its replay in `env` earns what it claims, and does what the original does. Where a correction has
   * changed the figure since the row was written, what the replay earns is counted.
   */
  async enter(
    env: Environment,
    state: EpisodeState,
    checks: { run: boolean; excusesWrongCode?: boolean },
  ): Promise<void> {
    const { reward: claimed, benchmark } = state;
    if (claimed === undefined) throw new PhasewalkError("Its row has no reward.");
    const found = await env.validate(state, { run: checks.run });
    const { validation, correction, earned = claimed } = found;
    const isClaimFalse = found.reward_validation_failed && !correction;
    const isCodeWrong = found.benchmark_semantics_validation_failed && !checks.excusesWrongCode;
    if (!validation || isClaimFalse || isCodeWrong) throw new PhasewalkError(found.errors.join(" "));
    if (correction) note(`${benchmark} claims ${claimed}, and counts as the ${earned} of its replay. ${correction}`);
    if (validation.status !== "passed") note(`${benchmark}: ${validation.summary}`);
    this.#rows.push({
      ...state,
      ...(correction && currentVersions),
      reward: correction ? earned : claimed,
      validation,
    });
  }

  /** Prints the result. The command fails if anything was left out. */
  report(reward: string, json: boolean | undefined): void {
    const [rows, failures] = [this.#rows, this.#failures];
    if (rows.length === 0) throw new PhasewalkError("There is nothing to score.");
    const summarise = (some: typeof rows) => ({
      runs: some.length,
      score: geometricMean(some.map((row) => row.reward)),
      walltime: mean(some.map((row) => row.walltime)),
      checked: some.filter((row) => row.validation.status === "passed").length,
      coverage: mean(some.map((row) => row.validation.coverage)),
    });
    const groups = new Map(rows.map(({ benchmark }): [string, typeof rows] => [benchmark, []]));
    for (const row of rows) groups.get(row.benchmark)?.push(row);
    const programs = [...groups].map(([benchmark, some]) => ({ benchmark, ...summarise(some) }));
    const total = summarise(rows);

    if (json) {
      const states = rows.map(({ validation: _, ...state }) => state);
      const validations = rows.map(({ validation }) => validation);
      console.log(toJson({ reward, ...total, programs, states, validations, failures }));
    } else {
      const lines = [...programs, { benchmark: "geometric mean", ...total }].map(({ benchmark, ...row }) => [
        benchmark.replace(/^benchmark:\/\/[^/]*\//, "").replaceAll("%2F", "/"),
        String(row.runs),
        row.score.toFixed(4),
        row.walltime.toFixed(1),
        `${row.checked} of ${row.runs}`,
        `${Math.floor(100 * row.coverage)}%`,
      ]);
      console.log(
        formatTable([["program", "runs", reward, "mean seconds", "passed the check", "blocks run"], ...lines]),
      );
    }
    if (failures.length > 0) throw new PhasewalkError(`The score leaves out ${failures.length} that failed.`);
  }
}
