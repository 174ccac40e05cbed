// The user's sequence on every bundled program, beside another sequence.
import "./suite.css";
import type { JSX } from "preact";
import { RivalChooser, rivalName, useRival } from "../../panel-parts/rival.tsx";
import { choice, passFiles, reward, sequence, targetOf } from "../../state/index.ts";
import { saveCsv } from "../../ui/csv.ts";
import { useGrowing } from "../../ui/hooks/use-growing.ts";
import {
  Await,
  Button,
  type Column,
  capitalised,
  Figures,
  formatAgainst,
  formatChange,
  formatCount,
  Note,
  Panel,
  Section,
  Table,
} from "../../ui/index.ts";
import { ratioOf, type Score, scoreAll } from "./score.ts";

/** Bars are logarithmic, so that half and twice are equally long. `reach` is the longest on each side. */
function Bar({ ratio, reach: [left = 0, right = 0] }: { ratio: number; reach: number[] }): JSX.Element {
  const percent = (length: number): string => `${(100 * length) / (left + right)}%`;
  const length = Math.log(ratio);
  const style = { left: percent(left + Math.min(0, length)), width: percent(Math.abs(length)) };
  return (
    <span class={`ratio ${ratio < 1 ? "good" : ratio > 1 ? "bad" : "muted"}`}>
      <span class="delta">{formatChange(100 * (ratio - 1), 1)}%</span>
      <span class="ratio-track">
        <span class="ratio-bar" style={style} />
        <span class="ratio-axis" style={{ left: percent(left) }} />
      </span>
    </span>
  );
}

function save(scores: Score[], own: string[], other: string[]): void {
  saveCsv("all-programs.csv", [
    [
      "program",
      "measure",
      "start_cost",
      "your_cost",
      "other_cost",
      "ratio",
      "your_sequence",
      "other_sequence",
      "error",
    ],
    ...scores.map((score) => {
      const { name, costs, error } = score;
      return [
        name,
        reward.peek().cost,
        costs?.start,
        costs?.own,
        costs?.other,
        ratioOf(score),
        own.join(),
        other.join(),
        error,
      ];
    }),
  ]);
}

function Scores({ scores, onSave }: { scores: Score[]; onSave: () => void }): JSX.Element {
  const name = rivalName.value;
  const lengths = scores.flatMap((score) => ratioOf(score) ?? []).map(Math.log);
  const reach = [-1, 1].map((side) => Math.max(0.02, ...lengths.map((length) => side * length)));
  const mean = Math.exp(lengths.reduce((sum, length) => sum + length, 0) / lengths.length);
  const done = scores.filter(({ costs, error }) => costs || error).length;
  const count = (sign: number): number => lengths.filter((length) => Math.sign(length) === sign).length;
  const costColumn = (title: string, key: "start" | "own" | "other"): Column<Score> => ({
    title,
    numeric: true,
    cell: ({ costs }) => (costs ? formatCount(costs[key]) : "–"),
  });
  function verdict(score: Score): JSX.Element | undefined {
    const ratio = ratioOf(score);
    if (score.error) return <span class="bad">Failed: {score.error}</span>;
    return ratio === undefined ? undefined : <Bar ratio={ratio} reach={reach} />;
  }
  return (
    <>
      {sequence.value.length === 0 && <Note>Your sequence is empty, so these are the programs as loaded.</Note>}
      <Figures
        items={[
          [
            `Geometric mean of ${lengths.length}`,
            lengths.length > 0 ? formatAgainst(mean, 1, name, reward.value.unit) : "–",
          ],
          ["Smaller", count(-1)],
          ["Equal", count(0)],
          ["Larger", count(1)],
        ]}
      />
      <Section
        title="Each bundled program"
        hint={`In ${reward.value.unit}. Less is better.`}
        actions={
          done < scores.length ? (
            <progress value={done} max={scores.length} aria-label="Programs scored" />
          ) : (
            <Button icon="download" title="Save the table as CSV" onClick={onSave}>
              CSV
            </Button>
          )
        }
      >
        <Table
          label="Each bundled program"
          rows={scores}
          columns={[
            { title: "Program", cell: (score) => <span class="program-name">{score.name}</span> },
            { title: `Yours against ${name}`, cell: verdict },
            costColumn("Yours", "own"),
            costColumn(capitalised(name), "other"),
            costColumn("As loaded", "start"),
          ]}
        />
      </Section>
    </>
  );
}

export default function SuitePanel(): JSX.Element {
  const rival = useRival("bundled programs");
  const [own, other] = [sequence.value, rival.value];
  const { minsize } = choice.value;
  const target = targetOf(choice.value);
  const program = passFiles.value.length > 0 ? passFiles.value : undefined;
  const { result, soFar } = useGrowing<Score[]>(
    (report, stop) =>
      other && scoreAll({ own, other, reward: reward.value.name, target, minsize, program }, report, stop),
    [own.join(), other, reward.value, target, minsize, program],
  );
  return (
    <Panel toolbar={<RivalChooser />}>
      {soFar && other ? (
        <Scores scores={soFar} onSave={() => save(soFar, own, other)} />
      ) : (
        <Await<unknown> result={other ? result : rival}>{() => null}</Await>
      )}
    </Panel>
  );
}
