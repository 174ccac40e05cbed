// The cost and the reward along the sequence.
import type { JSX } from "preact";
import { reward, select, selected, session, steps, trace, whyPassedOver } from "../../state/index.ts";
import { Chart } from "../../ui/charts/chart.tsx";
import { saveCsv } from "../../ui/csv.ts";
import { Button, capitalised, Delta, formatCount, Panel, Section, stemOf, Table } from "../../ui/index.ts";

/** Of a long sequence, the steps this far from the selected one are in the table. */
const reach = 100;

export default function CostPanel(): JSX.Element {
  const { unit, name: rewardName, description } = reward.value;
  const rows = trace.value.map(({ state }, position, all) => {
    const before = all[position - 1]?.state ?? state;
    return {
      position,
      name: steps.value[position - 1]?.name ?? "Start",
      cost: state.cost,
      change: state.cost - before.cost,
      reward: state === before ? 0 : state.reward,
      total: state.totalReward,
    };
  });
  const save = (): void =>
    saveCsv(`${stemOf(session.value?.program.name ?? "")}-steps.csv`, [
      ["step", "action", unit, "change", "reward", "total_reward"],
      ...rows.filter(({ position }) => !whyPassedOver(position)).map((row) => Object.values(row)),
    ]);
  const Unit = capitalised(unit);
  return (
    <Panel>
      <Section title={`${Unit} after each step`} hint="Lower is better. The dashed lines are LLVM's own levels.">
        <Chart
          label={`${Unit} against step. The table below has the figures.`}
          x={rows.map(({ position }) => position)}
          xLabel="Step"
          yLabel={Unit}
          wholeX
          series={[{ label: "Your sequence", values: rows.map(({ cost }) => cost), points: rows.length <= 60 }]}
          levels={Object.entries(session.value?.baselines.value ?? {}).map(([level, value]) => ({
            label: `-${level}`,
            value,
          }))}
          marked={selected.value}
          onPick={select}
        />
      </Section>
      <Section
        title={`Reward: ${rewardName}`}
        hint={description}
        actions={
          <Button icon="download" onClick={save}>
            CSV
          </Button>
        }
      >
        <Table
          label="Cost and reward of each step"
          rows={rows.slice(Math.max(0, selected.value - reach), selected.value + reach)}
          columns={[
            { title: "Step", cell: ({ position, name }) => (position ? `${position}. ${name}` : name) },
            { title: Unit, numeric: true, cell: ({ cost }) => formatCount(cost) },
            {
              title: "Change",
              numeric: true,
              cell: ({ position, change }) => position > 0 && (whyPassedOver(position) ?? <Delta change={change} />),
            },
            {
              title: "Reward",
              numeric: true,
              cell: (row) => row.position > 0 && !whyPassedOver(row.position) && formatCount(row.reward),
            },
            { title: "Total reward", numeric: true, cell: ({ total }) => formatCount(total) },
          ]}
        />
      </Section>
    </Panel>
  );
}
