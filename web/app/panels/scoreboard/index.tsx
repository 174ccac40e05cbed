// The user's agent against the built-in searches, on the bundled programs.
import { catalog } from "phasewalk";
import type { JSX } from "preact";
import { scoreboardSeconds } from "../../../agent/play.ts";
import { costOf, isComplete, lowestCost, players, type Row, standings } from "../../../agent/score.ts";
import { Console, RunControls, RunStatus } from "../../agent/parts.tsx";
import { type ContestRun, contest, graceSeconds, runContest } from "../../agent/runs.ts";
import { setting } from "../../state/index.ts";
import { saveCsv } from "../../ui/csv.ts";
import {
  Button,
  type Column,
  Empty,
  formatAgainst,
  formatCount,
  Note,
  Panel,
  plural,
  Section,
  Select,
  Table,
} from "../../ui/index.ts";

const seconds = setting("scoreboard.seconds", String(scoreboardSeconds));
const sizes = ["2", "6", "12", "all"] as const;
const size = setting("scoreboard.programs", "6", sizes);

/** An even spread, from the smallest program upwards. */
function chosenPrograms(): string[] {
  const names = catalog.benchmarks.map(({ name }) => name);
  const stride = Math.floor(names.length / (Number(size.value) || names.length));
  return names.filter((_, index) => index % stride === 0).slice(0, Number(size.value) || undefined);
}

function save({ rows }: ContestRun): void {
  saveCsv("scoreboard.csv", [
    ["program", "Oz", ...players, "agent_seconds", "agent_steps", "note"],
    ...rows.map((row) => {
      const { oz, seconds, actions, note } = row.agent ?? {};
      return [row.program, oz, ...players.map((name) => costOf(row, name)), seconds?.toFixed(2), actions?.join(), note];
    }),
  ]);
}

function Results({ run }: { run: ContestRun }): JSX.Element {
  const titleOf = (player: string): string => (player === "agent" ? run.file : player);
  const played = run.rows.filter(isComplete).length;
  const costColumn = (player: string): Column<Row> => ({
    title: titleOf(player),
    numeric: true,
    cell(row) {
      const cost = costOf(row, player);
      if (cost === undefined) return "–";
      return isComplete(row) && cost === lowestCost(row) ? (
        <b class="agent-best">{formatCount(cost)}</b>
      ) : (
        formatCount(cost)
      );
    },
  });
  const notes = run.rows.flatMap(({ program, agent }) => (agent?.note ? [`${program}: ${agent.note}`] : []));
  return (
    <>
      {played > 0 && (
        <Section title="Standings" hint={`Over ${plural(played, "program")}. A shared best is a win for each.`}>
          <Table
            label="Standings"
            rows={standings(run.rows)}
            columns={[
              { title: "Player", cell: ({ player }) => (player === "agent" ? <b>{run.file} (yours)</b> : player) },
              { title: "Geometric mean", cell: ({ ratio }) => formatAgainst(ratio, 1, "-Oz") },
              { title: "Wins", numeric: true, cell: ({ wins }) => wins },
            ]}
          />
        </Section>
      )}
      <Section
        title="Each program"
        hint={`In ${run.unit}, by replaying each answer. Less is better, and the best is bold.`}
        actions={
          run.status === "running" ? (
            <progress value={played} max={run.rows.length} aria-label="Programs played" />
          ) : (
            <Button icon="download" title="Save the table as CSV" onClick={() => save(run)}>
              CSV
            </Button>
          )
        }
      >
        <Table
          label="Each program"
          rows={run.rows}
          columns={[
            { title: "Program", cell: ({ program }) => program },
            { title: "-Oz", numeric: true, cell: ({ agent }) => (agent ? formatCount(agent.oz) : "–") },
            ...players.map(costColumn),
            { title: "Your seconds", numeric: true, cell: ({ agent }) => agent?.seconds.toFixed(1) ?? "–" },
          ]}
        />
        {notes.length > 0 && <Note kind="warning">{notes.join("\n")}</Note>}
      </Section>
    </>
  );
}

export default function ScoreboardPanel(): JSX.Element {
  const run = contest.value;
  const toolbar = (
    <>
      <RunControls run={run} seconds={seconds} onRun={() => runContest(chosenPrograms(), seconds.value)} />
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
      {!run && (
        <Empty title="Your agent against the built-in searches">
          <p>
            Each player gets the same seconds on each bundled program, and your agent is stopped {graceSeconds} s after
            its time. The searches' results are remembered, so a second run is quicker.
          </p>
        </Empty>
      )}
      {run?.error && <Note kind="error">{run.error.message}</Note>}
      {run && run.rows.length > 0 && <Results run={run} />}
      {run && run.lines.length > 0 && (
        <details>
          <summary>Console</summary>
          <Console lines={run.lines} />
        </details>
      )}
    </Panel>
  );
}
