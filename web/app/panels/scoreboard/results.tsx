// One board: the standings, and each player's cost on each program.
import type { JSX } from "preact";
import { costOf, isComplete, lowestCost, type Row, standings } from "../../../agent/score.ts";
import { type Board, type Entry, joinEntries, removeEntry } from "../../agent/boards.ts";
import { contest } from "../../agent/runs.ts";
import { offerUndo } from "../../state/index.ts";
import { saveCsv } from "../../ui/csv.ts";
import { Button, type Column, formatAgainst, formatCount, Note, plural, Section, Table } from "../../ui/index.ts";

function save(rows: Row[], among: string[]): void {
  saveCsv("scoreboard.csv", [
    ["program", "Oz", ...among, "agent_seconds", "agent_steps", "note"],
    ...rows.map((row) => {
      const { oz, seconds, actions, note } = row.agent ?? {};
      return [row.program, oz, ...among.map((name) => costOf(row, name)), seconds?.toFixed(2), actions?.join(), note];
    }),
  ]);
}

function remove(entry: Entry): void {
  if (contest.peek()?.file === entry.file) contest.value = undefined;
  offerUndo(`Deleted the scores of ${entry.file}.`, removeEntry(entry));
}

interface ResultsProps {
  board: Board;
  /** What was played, in words. */
  terms: string;
  isRunning: boolean;
}

export function Results({ board: { entries }, terms, isRunning }: ResultsProps): JSX.Element {
  const [latest] = entries;
  const { rows, among } = joinEntries(entries);
  const titleOf = (player: string): string => (player === "agent" ? latest.file : player);
  const played = rows.filter((row) => among.every((player) => costOf(row, player) !== undefined)).length;
  const costColumn = (player: string): Column<Row> => ({
    title: titleOf(player),
    numeric: true,
    cell(row) {
      const cost = costOf(row, player);
      if (cost === undefined) return "–";
      const isBest = isComplete(row) && cost === lowestCost(row, among);
      return isBest ? <b class="agent-best">{formatCount(cost)}</b> : formatCount(cost);
    },
  });
  function nameCell(player: string): JSX.Element | string {
    const entry = entries.find(({ file }) => file === titleOf(player));
    if (!entry) return player;
    return (
      <span class="row">
        <b>{entry.file} (yours)</b>
        {!isRunning && (
          <Button once icon="trash" label={`Delete the scores of ${entry.file}`} onClick={() => remove(entry)} />
        )}
      </span>
    );
  }
  const notes = rows.flatMap(({ program, agent }) => (agent?.note ? [`${program}: ${agent.note}`] : []));
  const cut = played < rows.length ? ` Only the ${plural(played, "program")} that all have played count.` : "";
  return (
    <>
      {played > 0 && (
        <Section title="Standings" hint={`${terms}.${cut} A shared best is a win for each.`}>
          <Table
            label="Standings"
            rows={standings(rows, among)}
            columns={[
              { title: "Player", cell: ({ player }) => nameCell(player) },
              { title: "Geometric mean", cell: ({ ratio }) => formatAgainst(ratio, 1, "-Oz", latest.unit) },
              { title: "Wins", numeric: true, cell: ({ wins }) => wins },
            ]}
          />
        </Section>
      )}
      <Section
        title="Each program"
        hint={`In ${latest.unit}, by replaying each answer. Less is better, and the best is bold.`}
        actions={
          isRunning ? (
            <progress value={rows.filter(isComplete).length} max={rows.length} aria-label="Programs played" />
          ) : (
            <Button icon="download" title="Save the table as CSV" onClick={() => save(rows, among)}>
              CSV
            </Button>
          )
        }
      >
        <Table
          label="Each program"
          rows={rows}
          columns={[
            { title: "Program", cell: ({ program }) => program },
            { title: "-Oz", numeric: true, cell: ({ agent }) => (agent ? formatCount(agent.oz) : "–") },
            ...among.map(costColumn),
            {
              title: entries.length > 1 ? `Seconds of ${latest.file}` : "Your seconds",
              numeric: true,
              cell: ({ agent }) => agent?.seconds.toFixed(1) ?? "–",
            },
          ]}
        />
        {notes.length > 0 && <Note kind="warning">{notes.join("\n")}</Note>}
      </Section>
    </>
  );
}
