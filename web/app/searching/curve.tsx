// The best cost so far against time, with -Oz as the line to cross.
import type { SearchProgress } from "phasewalk";
import type { JSX } from "preact";
import { reward, session } from "../state/index.ts";
import { Chart } from "../ui/charts/chart.tsx";
import { formatCount, Section } from "../ui/index.ts";

/** Unoptimized code is often twice the size. Showing all of that fall would flatten the part that matters. */
const headroom = 1.2;

export function BestCurve({ progress }: { progress: SearchProgress }): JSX.Element | null {
  const { curve = [], seconds } = progress;
  const [first, latest] = [curve[0], curve.at(-1)];
  if (!first || !latest) return null;
  const { unit } = reward.value;
  const oz = progress.baselines?.Oz ?? session.value?.baselines.value?.Oz;
  const points = [...curve, { seconds, cost: latest.cost }];
  const fall = `From ${formatCount(first.cost)} to ${formatCount(latest.cost)} ${unit}.`;
  return (
    <Section
      title="Best so far"
      hint={oz === undefined ? fall : `${fall} The dashed line is -Oz, at ${formatCount(oz)}.`}
    >
      <Chart
        label={`The best cost against time. ${fall}`}
        x={points.map((point) => point.seconds)}
        xLabel="seconds"
        yLabel={unit}
        height={190}
        series={[{ label: "best", values: points.map(({ cost }) => cost), stepped: true }]}
        levels={oz === undefined ? [] : [{ label: "-Oz", value: oz }]}
        ceiling={headroom * Math.max(latest.cost, oz ?? 0)}
      />
    </Section>
  );
}
