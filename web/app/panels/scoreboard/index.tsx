// The user's agent against the built-in searches, on the bundled programs.
import { signal } from "@preact/signals";
import { catalog } from "phasewalk";
import type { JSX } from "preact";
import { scoreboardSeconds } from "../../../agent/play.ts";
import { type Board, boardKeyOf, boards } from "../../agent/boards.ts";
import { Console, RunControls, RunStatus } from "../../agent/parts.tsx";
import { type ContestRun, contest, forOpenFile, graceSeconds, runContest } from "../../agent/runs.ts";
import { setting } from "../../state/index.ts";
import { Empty, Note, Panel, plural, Select } from "../../ui/index.ts";
import { Results } from "./results.tsx";

const seconds = setting("scoreboard.seconds", String(scoreboardSeconds));
const sizes = ["2", "6", "12", "all"] as const;
const size = setting("scoreboard.programs", "6", sizes);
const chosenBoard = signal("");

/** An even spread, from the smallest program upwards. */
function chosenPrograms(): string[] {
  const names = catalog.benchmarks.map(({ name }) => name);
  const stride = Math.floor(names.length / (Number(size.value) || names.length));
  return names.filter((_, index) => index % stride === 0).slice(0, Number(size.value) || undefined);
}

function start(): void {
  chosenBoard.value = "";
  void runContest(chosenPrograms(), seconds.value);
}

function describeBoard({ entries: [{ terms }] }: Board): string {
  const { programs, seconds, reward, options } = terms;
  const parts = [
    plural(programs.length, "program"),
    `${seconds} s`,
    reward,
    options.target,
    options.minsize && "minsize",
  ];
  return parts.filter(Boolean).join(", ");
}

/** While a contest is under way, or if it was cut short, its rows stand in for its agent's kept ones. */
function boardOf(run: ContestRun | undefined): Board | undefined {
  const chosen = boards.value.find(({ key }) => key === chosenBoard.value);
  if (!run?.terms || chosen) return chosen ?? boards.value[0];
  const { terms, unit, file, rows, status } = run;
  const key = boardKeyOf(terms);
  const kept = boards.value.find((board) => board.key === key);
  if (status === "finished") return kept ?? boards.value[0];
  const others = kept?.entries.filter((entry) => entry.file !== file) ?? [];
  return { key, entries: [{ terms, unit, file, rows, time: Date.now() }, ...others] };
}

export default function ScoreboardPanel(): JSX.Element {
  const run = forOpenFile(contest.value);
  const board = boardOf(run);
  const isRunning = run?.status === "running";
  const toolbar = (
    <>
      <RunControls run={run} seconds={seconds} onRun={start} />
      <Select
        label="Programs"
        value={size.value}
        options={sizes.map((value) => ({ value, label: value === "all" ? `All ${catalog.benchmarks.length}` : value }))}
        onChange={(value) => {
          size.value = value;
        }}
      />
      <RunStatus run={run} />
    </>
  );
  return (
    <Panel toolbar={toolbar}>
      {!run && !board && (
        <Empty title="Your agent against the built-in searches">
          <p>
            Each player gets the same seconds on each bundled program, and your agent is stopped {graceSeconds} s after
            its time. The searches' results are remembered, so a second run is quicker. Agents that play on the same
            terms are ranked together.
          </p>
        </Empty>
      )}
      {run?.error && <Note kind="error">{run.error.message}</Note>}
      {board && !isRunning && boards.value.length > 1 && (
        <Select
          label="Results of"
          value={board.key}
          options={boards.value.map((kept) => ({ value: kept.key, label: describeBoard(kept) }))}
          onChange={(key) => (chosenBoard.value = key)}
        />
      )}
      {board && <Results board={board} terms={describeBoard(board)} isRunning={isRunning} />}
      {run && run.lines.length > 0 && (
        <details>
          <summary>Console</summary>
          <Console lines={run.lines} />
        </details>
      )}
    </Panel>
  );
}
