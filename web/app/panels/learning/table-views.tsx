// A learnt table: along its greedy path, and entry by entry.
import { catalog, type Learnt, type QTable } from "phasewalk";
import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import { LoadButton } from "../../searching/parts.tsx";
import { setSequence } from "../../state/index.ts";
import { type HeatCell, HeatGrid } from "../../ui/charts/heat-grid.tsx";
import { Button, formatCount, Note, plural, Section, Select, Table } from "../../ui/index.ts";

type Entry = QTable["entries"][number];

const pageSize = 50;
/** Beyond this, the path is read more easily in the entries. */
const mostSteps = 40;

export function formatValue(value: number): string {
  const size = Math.abs(value).toFixed(Math.abs(value) < 100 ? 3 : 0);
  return value < 0 && Number(size) > 0 ? `−${size}` : size;
}

/** In a state for which the table has no value, the engine takes a random action. That is not the table's choice. */
export function knownStart(path: Learnt["greedyPath"]): Learnt["greedyPath"] {
  const unknown = path.findIndex(({ values }) => values.every((value) => value === null));
  return unknown < 0 ? path : path.slice(0, unknown);
}

export function GreedyPath({ greedyPath, table }: Pick<Learnt, "greedyPath" | "table">): JSX.Element {
  const known = knownStart(greedyPath);
  if (known.length === 0) {
    return (
      <Note>
        This table has never met the state in which this program starts, so it has no path here. Learn more teaches it
        this program too.
      </Note>
    );
  }
  const path = known.slice(0, mostSteps);
  const taken = known.map(({ action }) => action);
  // Later steps have less left to gain, so each has its own scale.
  const scales = path.map(({ values }) => Math.max(...values.map((value) => Math.abs(value ?? 0))) || 1);
  function cell(row: number, step: number): HeatCell {
    const value = path[step]?.values[row] ?? null;
    const isOutlined = taken[step] === table.actions[row];
    const worth = value === null ? "was never tried" : `is worth ${formatValue(value)}`;
    return {
      text: value === null ? "" : formatValue(value),
      description: `${table.actions[row]} at step ${step + 1} ${worth}${isOutlined ? ", and is taken" : ""}`,
      heat: (value ?? 0) / (scales[step] as number),
      isOutlined,
    };
  }
  const cut = path.length < taken.length ? ` These are the first ${mostSteps} steps.` : "";
  const end = known.length < greedyPath.length ? " The path ends at a state that the table has never met." : "";
  return (
    <Section
      title="Along the greedy path"
      hint={`The reward that the table expects from each action onwards. The outlined one is taken, and a blank one was never tried. Click a cell to follow the path that far and take that action.${cut}${end}`}
      actions={<LoadButton actions={taken} />}
    >
      <HeatGrid
        label="Values along the greedy path"
        corner="action"
        rows={table.actions}
        columns={path.map((_, step) => `Step ${step + 1}`)}
        cell={cell}
        onPick={(row, step) => setSequence([...taken.slice(0, step), table.actions[row] as string])}
      />
    </Section>
  );
}

export function Entries({ table }: { table: QTable }): JSX.Element {
  const [step, setStep] = useState("");
  const [most, setMost] = useState(pageSize);
  const sorted = useMemo(() => table.entries.toSorted((a, b) => a.step - b.step || b.value - a.value), [table]);
  const steps = [...new Set(sorted.map((entry) => String(entry.step + 1)))];
  const rows = step ? sorted.filter((entry) => String(entry.step + 1) === step) : sorted;
  const features = table.featuresIndices.map((index, place) => ({
    title: catalog.autophaseFeatures[index]?.name ?? String(index),
    numeric: true,
    cell: (entry: Entry) => formatCount(entry.features[place] ?? 0),
  }));
  return (
    <Section
      title="The whole table"
      hint={`${plural(rows.length, "value")}, each for a step, the state's Autophase features and an action.`}
      actions={
        <Select label="Step" value={step} options={[{ value: "", label: "All" }, ...steps]} onChange={setStep} />
      }
    >
      <Table
        label="The table's entries"
        rows={rows.slice(0, most)}
        columns={[
          { title: "Step", cell: (entry) => entry.step + 1 },
          { title: "Action", cell: (entry) => <code>{table.actions[entry.action]}</code> },
          ...features,
          { title: "Value", numeric: true, cell: (entry) => entry.value.toFixed(5) },
        ]}
      />
      {rows.length > most && <Button onClick={() => setMost(most + pageSize)}>Show more</Button>}
    </Section>
  );
}
