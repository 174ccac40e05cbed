// CompilerGym's leaderboard: checking its rows, and the score.
import {
  currentVersions,
  type Environment,
  type EpisodeState,
  make,
  PhasewalkError,
  size,
  type Validation,
} from "phasewalk";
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

/** An answer's size, as a share of that at -Oz. A program with no target has no bytes. */
interface Shares {
  instructions: number;
  bytes: number | undefined;
}

async function measureShares({ program }: Environment, state: EpisodeState): Promise<Shares> {
  const env = await make("llvm-v0", program.choice);
  try {
    await env.apply(state);
    const [count, atOz] = (await env.observe(["IrInstructionCount", "IrInstructionCountOz"])) as [number, number];
    const sizes = await size({ program: env.program, actions: env.actions }).catch(() => undefined);
    const shareOf = (own: number, baseline: number): number => Math.max(own, 1) / Math.max(baseline, 1);
    return { instructions: shareOf(count, atOz), bytes: sizes && shareOf(sizes.bytes, sizes.baseline) };
  } finally {
    await env.close();
  }
}

interface Row {
  state: EpisodeState & { reward: number };
  validation: Validation;
  shares: Shares;
}

function summarise(rows: Row[]) {
  const bytes = rows.flatMap(({ shares }) => shares.bytes ?? []);
  return {
    runs: rows.length,
    score: geometricMean(rows.map(({ state }) => state.reward)),
    instructions: geometricMean(rows.map(({ shares }) => shares.instructions)),
    bytes: bytes.length === rows.length ? geometricMean(bytes) : null,
    walltime: mean(rows.map(({ state }) => state.walltime)),
    checked: rows.filter(({ validation }) => validation.status === "passed").length,
    coverage: mean(rows.map(({ validation }) => validation.coverage)),
  };
}

export class Leaderboard {
  /** A program was left out for a cause that may pass. */
  lacksDownloads = false;
  readonly #rows: Row[] = [];
  readonly #failures: { program: string; error: string }[] = [];

  /** Runs one program's work. If that fails, it says why, and the others go on. */
  async attempt(program: string, work: () => Promise<void>): Promise<void> {
    await work().catch((error: Error) => {
      if (error instanceof OutputError) throw error;
      const { message } = error;
      this.lacksDownloads ||= error instanceof PhasewalkError && error.kind === "load";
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
      state: { ...state, ...(correction && currentVersions), reward: correction ? earned : claimed },
      validation,
      shares: await measureShares(env, state),
    });
  }

  /** Prints the result. The command fails if anything was left out. */
  report(reward: string, json: boolean | undefined): void {
    const [rows, failures] = [this.#rows, this.#failures];
    if (rows.length === 0) throw new PhasewalkError("There is nothing to score.");
    const groups = new Map(rows.map(({ state }): [string, Row[]] => [state.benchmark, []]));
    for (const row of rows) groups.get(row.state.benchmark)?.push(row);
    const programs = [...groups].map(([benchmark, some]) => ({ benchmark, ...summarise(some) }));
    const total = summarise(rows);
    // The first run of every program, then the second, and so on. They show how much the seed matters.
    const rounds = programs.reduce((fewest, { runs }) => Math.min(fewest, runs), rows.length);
    const byRun = Array.from({ length: rounds }, (_, round) =>
      summarise([...groups.values()].map((some) => some[round] as Row)),
    );

    if (json) {
      const [states, validations] = [rows.map(({ state }) => state), rows.map(({ validation }) => validation)];
      console.log(toJson({ reward, ...total, byRun, programs, states, validations, failures }));
    } else {
      const ofRuns = rounds > 1 ? byRun.map((row, round) => ({ benchmark: `run ${round + 1} of each`, ...row })) : [];
      const all = [...programs, ...ofRuns, { benchmark: "geometric mean", ...total }];
      const lines = all.map(({ benchmark, ...row }) => [
        benchmark.replace(/^benchmark:\/\/[^/]*\//, "").replaceAll("%2F", "/"),
        String(row.runs),
        row.score.toFixed(4),
        row.instructions.toFixed(3),
        row.bytes?.toFixed(3) ?? "",
        row.walltime.toFixed(1),
        `${row.checked} of ${row.runs}`,
        `${Math.floor(100 * row.coverage)}%`,
      ]);
      const shares = ["instructions ÷ -Oz", "bytes ÷ -Oz"];
      const heading = ["program", "runs", reward, ...shares, "mean seconds", "passed the check", "blocks run"];
      console.log(formatTable([heading, ...lines]));
    }
    if (failures.length > 0) throw new PhasewalkError(`The score leaves out ${failures.length} that failed.`);
  }
}
