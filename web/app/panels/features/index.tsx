// The counts that a learning agent sees: what each means, and how the steps move them.
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { notify, session, setting, shownBefore, steps, trace, whyPassedOver } from "../../state/index.ts";
import { saveCsv } from "../../ui/csv.ts";
import {
  Await,
  Button,
  Checkbox,
  Empty,
  formatChange,
  formatCount,
  Panel,
  Segmented,
  stemOf,
  Table,
  useShown,
} from "../../ui/index.ts";
import { HeatMap } from "./heat-map.tsx";
import { featureSet, featureSets, vectorsOf } from "./vectors.ts";

const form = setting("show", "table", ["table", "heat"]);

function FeatureTable({ hidesSteady }: { hidesSteady: boolean }): JSX.Element {
  const set = featureSet.value;
  const earlier = shownBefore.value;
  const result = useShown((state) => vectorsOf([earlier ?? state, state], set), [set, earlier]);
  return (
    <Await result={result}>
      {([before, after]) => {
        const rows = featureSets[set]
          .map((feature, at) => ({
            ...feature,
            value: Number(after?.[at]),
            change: Number(after?.[at]) - Number(before?.[at]),
          }))
          .filter(({ change }) => !hidesSteady || change !== 0);
        if (rows.length === 0) return <Empty title="No feature changed at this step" />;
        return (
          <Table
            label={`${set} features`}
            rows={rows}
            columns={[
              { title: "Feature", cell: ({ name }) => <code>{name}</code> },
              { title: "Value", numeric: true, cell: ({ value }) => formatCount(value) },
              { title: "Change", numeric: true, cell: ({ change }) => change !== 0 && <b>{formatChange(change)}</b> },
              { title: "Meaning", cell: ({ description }) => <span class="muted prose">{description}</span> },
            ]}
          />
        );
      }}
    </Await>
  );
}

async function saveAllSteps(): Promise<void> {
  const set = featureSet.value;
  const names = ["", ...steps.peek().map(({ name }) => name)];
  const ran = names.map((_, position) => !whyPassedOver(position));
  const file = `${stemOf(session.peek()?.program.name ?? "")}-${set}.csv`;
  const vectors = await vectorsOf(
    trace.peek().map(({ state }) => state),
    set,
  );
  saveCsv(file, [
    ["step", "action", ...featureSets[set].map(({ name }) => name)],
    ...vectors.flatMap((vector, position) => (ran[position] ? [[position, names[position], ...vector]] : [])),
  ]);
}

export default function FeaturesPanel(): JSX.Element {
  const [hidesSteady, setHidesSteady] = useState(false);
  return (
    <Panel
      toolbar={
        <>
          <Segmented
            label="Set of features"
            value={featureSet.value}
            options={["Autophase", "InstCount"]}
            onChange={(set) => {
              featureSet.value = set;
            }}
          />
          <Segmented
            label="Form"
            value={form.value}
            options={[
              { value: "table", label: "This step" },
              { value: "heat", label: "Heat map" },
            ]}
            onChange={(value) => {
              form.value = value;
            }}
          />
          <Checkbox label="Only those that change" checked={hidesSteady} onChange={setHidesSteady} />
          <span class="spacer" />
          <Button icon="download" title="These features after every step" onClick={() => saveAllSteps().catch(notify)}>
            CSV
          </Button>
        </>
      }
    >
      {form.value === "table" ? <FeatureTable hidesSteady={hidesSteady} /> : <HeatMap hidesSteady={hidesSteady} />}
    </Panel>
  );
}
