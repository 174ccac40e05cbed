// Passes two at a time from the selected state: which enables which, and where the order matters.
import "./pairs.css";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { sequence, setting, shown } from "../../state/index.ts";
import { type HeatCell, HeatGrid } from "../../ui/charts/heat-grid.tsx";
import { saveCsv } from "../../ui/csv.ts";
import { useGrowing } from "../../ui/hooks/use-growing.ts";
import { Await, Button, Empty, Panel, Section, Segmented, Select, stemOf } from "../../ui/index.ts";
import { enabling, ordering } from "./cells.ts";
import { Orders } from "./orders.tsx";
import { isScored, type Survey, surveyPairs } from "./survey.ts";

const matrices = {
  enables: {
    cell: enabling,
    title: "Which pass enables which",
    hint: "How the row's pass changes what the column's does to the cost: −9 saves 9 more than alone. An outline means that alone it does nothing, and × that nothing is left for it to do.",
  },
  order: {
    cell: ordering,
    title: "Where the order matters",
    hint: "The cost of the row's pass and then the column's, less that of the other order. = is the same code either way, and ≠ other code at the same cost.",
  },
};
const matrix = setting("pairs", "order", ["order", "enables"]);
const scope = setting("pairs-of", "12", ["12", "24", "all", "mine"]);

function Matrix({ survey }: { survey: Survey }): JSX.Element {
  const [[first = "", second = ""], setPicked] = useState<string[]>([]);
  const { title, hint, cell } = matrices[matrix.value];
  const rows = survey.firsts;
  const columns = matrix.value === "enables" ? [...rows, ...survey.woken] : rows;
  const cells = rows.map((row) => columns.map((column) => cell(survey, row, column)));
  const hottest = cells.flat().reduce((most, { heat }) => Math.max(most, Math.abs(heat)), 1);
  return (
    <>
      <Section title={title} hint={`${hint} Click a cell to see both orders.`}>
        <HeatGrid
          label={title}
          corner="first ↓ then →"
          rows={rows}
          columns={columns}
          upright
          cell={(row, column) => {
            const content = cells[row]?.[column] as HeatCell;
            return { ...content, heat: content.heat / hottest };
          }}
          picked={[rows.indexOf(first), columns.indexOf(second)]}
          onPick={(row, column) => setPicked([rows[row] ?? "", columns[column] ?? ""])}
        />
      </Section>
      {first && <Orders from={survey.from} first={first} second={second} />}
    </>
  );
}

function save({ from, alone, pairs }: Survey): void {
  const rows = [...pairs].flatMap(([first, row]) =>
    [...row].map(([second, result]) => {
      const results = [from, alone.get(first), alone.get(second), result, pairs.get(second)?.get(first)];
      return [first, second, ...results.map((each) => (isScored(each) ? each.cost : undefined))];
    }),
  );
  const heading = ["first", "second", "cost_now", "after_first", "after_second", "after_both", "after_swapped"];
  saveCsv(`${stemOf(from.session.program.name)}-pairs.csv`, [heading, ...rows]);
}

export default function PairsPanel(): JSX.Element {
  const from = shown.value;
  const own = scope.value === "mine" ? sequence.value : [];
  const { result, soFar } = useGrowing<Survey>(
    (report, stop) => from && surveyPairs(from, scope.value, own, report, stop),
    [from, scope.value, own.join()],
  );
  const toolbar = (
    <>
      <Segmented
        label="Matrix"
        value={matrix.value}
        options={[
          { value: "order", label: "Order" },
          { value: "enables", label: "Enabling" },
        ]}
        onChange={(value) => (matrix.value = value)}
      />
      <Select
        label="Passes"
        value={scope.value}
        options={[
          { value: "12", label: "The best 12" },
          { value: "24", label: "The best 24" },
          { value: "all", label: "All that do something" },
          { value: "mine", label: "Those in your sequence" },
        ]}
        onChange={(value) => (scope.value = value)}
      />
      <span class="spacer" />
      {result.status === "pending" && soFar && (
        <progress value={soFar.pairs.size} max={soFar.firsts.length} aria-label="Rows tried" />
      )}
      {result.value && (
        <Button icon="download" title="Save every pair as CSV" onClick={() => save(result.value)}>
          CSV
        </Button>
      )}
    </>
  );
  return (
    <Panel toolbar={toolbar}>
      {!soFar || result.status === "failed" ? (
        <Await result={result} label="Trying each pass alone…">
          {() => null}
        </Await>
      ) : soFar.firsts.length > 0 ? (
        <Matrix survey={soFar} />
      ) : (
        <Empty title={scope.value === "mine" ? "Your sequence is empty" : "No pass changes this state"}>
          There are no pairs to try.
        </Empty>
      )}
    </Panel>
  );
}
