// Each feature over the steps. A cell is as dark as its share of the row's largest value.
import "./heat-map.css";
import type { JSX } from "preact";
import { type State, select, selected, steps, trace } from "../../state/index.ts";
import { Await, Empty, formatCount, Section, useAsync } from "../../ui/index.ts";
import { featureSet, featureSets, vectorsOf } from "./vectors.ts";

const mostColumns = 20;

export function HeatMap({ hidesSteady }: { hidesSteady: boolean }): JSX.Element {
  const set = featureSet.value;
  const all = trace.value
    .map(({ state }, position) => ({ state, position }))
    .filter(({ state, position }) => position === 0 || (state.changed && state !== trace.value[position - 1]?.state));
  const current = all.findLastIndex(({ position }) => position <= selected.value);
  const first = Math.max(0, Math.min(current - mostColumns / 2, all.length - mostColumns));
  const columns = all.slice(first, first + mostColumns);
  const states: State[] = columns.map(({ state }) => state);
  const result = useAsync((stop) => vectorsOf(states, set, stop), [set, states.at(-1), states.length]);
  if (all.length < 2) {
    return <Empty title="No changes yet">Run a few passes to see how each feature rises and falls.</Empty>;
  }
  const window = all.length > mostColumns ? `These are the ${mostColumns} around the selected step.` : "";
  return (
    <Section
      title="Features over the steps"
      hint={`Stronger colour is a larger value within its row, and bold is a change. Steps that change nothing are left out. ${window}`}
    >
      <Await result={result}>
        {(vectors) => (
          <div class="table-frame">
            <table class="heat-map" aria-label={`${set} over the steps`}>
              <thead>
                <tr>
                  <td />
                  {columns.map(({ position }) => (
                    <th key={position} scope="col">
                      <button
                        type="button"
                        aria-current={position === all[current]?.position}
                        onClick={() => select(position)}
                      >
                        {position ? `${position}. ${steps.value[position - 1]?.name}` : "Start"}
                      </button>
                    </th>
                  ))}
                </tr>
              </thead>
              <tbody>
                {featureSets[set].map(({ name, description }, feature) => {
                  const values = vectors.map((vector) => vector[feature] as number);
                  if (hidesSteady && new Set(values).size === 1) return null;
                  const most = Math.max(1, ...values);
                  return (
                    <tr key={name}>
                      <th scope="row" title={description}>
                        {name}
                      </th>
                      {values.map((value, at) => (
                        <td
                          key={at}
                          class={at > 0 && value !== values[at - 1] ? "moved" : undefined}
                          style={{ "--heat": `${Math.round((45 * value) / most)}%` }}
                        >
                          {formatCount(value)}
                        </td>
                      ))}
                    </tr>
                  );
                })}
              </tbody>
            </table>
          </div>
        )}
      </Await>
    </Section>
  );
}
