// The user's sequence beside another, on this program.
import "./compare.css";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { DiffView } from "../../diff/diff-view.tsx";
import { RivalChooser, rivalName, useRival } from "../../panel-parts/rival.tsx";
import { last, pathTo, type State, setSequence } from "../../state/index.ts";
import { Chart } from "../../ui/charts/chart.tsx";
import { saveCsv } from "../../ui/csv.ts";
import {
  Await,
  Button,
  type Column,
  capitalised,
  Delta,
  Empty,
  Figures,
  formatAgainst,
  formatCount,
  Note,
  Panel,
  Section,
  Segmented,
  stemOf,
  Table,
  useAsync,
} from "../../ui/index.ts";

interface Pair {
  own: State;
  other: State;
}

const pageSize = 200;

function columnsFor(title: string, path: State[]): Column<number>[] {
  const cost = (state: State | undefined) =>
    state && (
      <>
        {state.parent && <Delta change={state.cost - state.parent.cost} />} &nbsp;{formatCount(state.cost)}
      </>
    );
  return [
    {
      title: capitalised(title),
      cell: (step) => (step === 0 ? "as loaded" : <code>{path[step]?.actions.at(-1)}</code>),
    },
    { title: `Cost of ${title}`, numeric: true, cell: (step) => cost(path[step]) },
  ];
}

function Costs({ own, other }: Pair): JSX.Element {
  const [most, setMost] = useState(pageSize);
  const { reward, program } = own.session;
  const [mine, theirs] = [pathTo(own), pathTo(other)];
  const numbers = Array.from({ length: Math.max(mine.length, theirs.length) }, (_, step) => step);
  const name = rivalName.value;
  const cells = (state: State | undefined) => [state?.actions.at(-1), state?.cost];
  const save = (): void =>
    saveCsv(`${stemOf(program.name)}-comparison.csv`, [
      ["step", "your_action", "your_cost", "other_action", "other_cost"],
      ...numbers.map((step) => [step, ...cells(mine[step]), ...cells(theirs[step])]),
    ]);
  const verdict =
    own.fingerprint === other.fingerprint
      ? `the same code as ${name}`
      : formatAgainst(own.cost, other.cost, name, reward.unit);
  return (
    <>
      <Figures
        items={[
          [`Yours, in ${reward.unit}`, formatCount(own.cost)],
          [capitalised(name), formatCount(other.cost)],
          ["Yours is", verdict],
        ]}
      />
      <Chart
        label={`The cost after each step of both sequences. Yours is ${verdict}.`}
        x={numbers}
        xLabel="step"
        yLabel={reward.unit}
        wholeX
        series={Object.entries({ yours: mine, [name]: theirs }).map(([label, path]) => ({
          label,
          values: numbers.map((step) => path[step]?.cost ?? null),
          points: numbers.length < 60,
        }))}
        levels={theirs.length < mine.length ? [{ label: name.replace("the ", ""), value: other.cost }] : []}
      />
      <Section
        title="Step by step"
        actions={
          <>
            <Button onClick={() => setSequence(other.actions)}>Make {name} yours</Button>
            <Button icon="download" title="Save the table as CSV" onClick={save}>
              CSV
            </Button>
          </>
        }
      >
        <Table
          label="Both sequences, step by step"
          rows={numbers.slice(0, most)}
          columns={[{ title: "Step", cell: String }, ...columnsFor("yours", mine), ...columnsFor(name, theirs)]}
        />
        {numbers.length > most && <Button onClick={() => setMost(most + pageSize)}>Show more</Button>}
      </Section>
    </>
  );
}

function Code({ own, other }: Pair): JSX.Element {
  const texts = useAsync(() => Promise.all([other, own].map((state) => state.session.ir(state))), [own, other]);
  if (own.fingerprint === other.fingerprint) return <Empty title="Both sequences give the same code" />;
  const label = `From the code of ${rivalName.value} to yours`;
  return (
    <Await result={texts}>
      {([before = "", after = ""]) => (
        <>
          <p class="diff-caption hint">{label}</p>
          <DiffView label={label} language="ir" before={before} after={after} />
        </>
      )}
    </Await>
  );
}

export default function ComparePanel(): JSX.Element {
  const [shows, setShows] = useState<"Costs" | "Code">("Costs");
  const rival = useRival("open program");
  const own = last.value;
  const pair = useAsync(
    (stop) => rival.value && own?.session.stateAfter(rival.value, stop).then((other) => ({ own, other })),
    [own, rival.value],
  );
  const toolbar = (
    <>
      <RivalChooser />
      <Segmented label="What to compare" value={shows} options={["Costs", "Code"]} onChange={setShows} />
    </>
  );
  return (
    <Panel fill={shows === "Code"} toolbar={toolbar}>
      {rival.status === "failed" ? (
        <Note kind="error">{rival.error}</Note>
      ) : (
        <Await result={pair}>{(both) => (shows === "Code" ? <Code {...both} /> : <Costs {...both} />)}</Await>
      )}
    </Panel>
  );
}
