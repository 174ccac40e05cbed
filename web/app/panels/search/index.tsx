// Any of the engine's searches, with its best so far.
import { catalog, type SearchProgress, type SearchResult } from "phasewalk";
import type { JSX } from "preact";
import { BestCurve } from "../../searching/curve.tsx";
import { SearchForm } from "../../searching/form.tsx";
import { LoadButton, StepNames } from "../../searching/parts.tsx";
import { algorithmNamed, reward, searching, session, setting, startSearch, view } from "../../state/index.ts";
import {
  Button,
  Empty,
  Figures,
  formatAgainst,
  formatCount,
  Panel,
  plural,
  Section,
  Segmented,
} from "../../ui/index.ts";

const names = catalog.algorithms.filter(({ command }) => command === "search").map(({ name }) => name);
const algorithm = setting("algorithm", "auto", names);

function Best({
  progress,
  result,
}: {
  progress: SearchProgress;
  result: SearchResult | undefined;
}): JSX.Element | null {
  const { best, evaluations, seconds } = progress;
  if (!best) return null;
  const oz = progress.baselines?.Oz ?? session.value?.baselines.value?.Oz;
  const verdict = oz === undefined ? "–" : formatAgainst(best.cost, oz, "-Oz").replace(/ (than|as) -Oz$/, "");
  const openTable = (): void => {
    view.value = "learning";
  };
  return (
    <>
      <Figures
        items={[
          [`Best, in ${reward.value.unit}`, formatCount(best.cost)],
          [
            "Against -Oz",
            <span key="verdict" class={best.cost < (oz ?? 0) ? "good" : undefined}>
              {verdict}
            </span>,
          ],
          ["Evaluations", formatCount(evaluations)],
          ["Seconds", seconds.toFixed(1)],
        ]}
      />
      <BestCurve progress={progress} />
      <Section
        title={`${result?.table && !result.stopped ? "What the table chooses" : "The best sequence"}: ${plural(best.actions.length, "step")}`}
        hint={result?.best.verified && "A fresh replay from the start gave the same code."}
        actions={
          <>
            {result?.table && <Button onClick={openTable}>See the table</Button>}
            <LoadButton actions={best.actions} />
          </>
        }
      >
        <StepNames actions={best.actions} />
      </Section>
    </>
  );
}

export default function SearchPanel(): JSX.Element {
  const name = algorithm.value;
  // While one search runs it stays in sight, with its Stop, whichever is chosen for next time.
  const latest = searching.run.value;
  const run = latest?.isRunning || latest?.options.algorithm === name ? latest : undefined;
  const choose = (chosen: string): void => {
    algorithm.value = chosen;
  };
  return (
    <Panel toolbar={<Segmented label="Algorithm" value={name} options={names} onChange={choose} />}>
      <div class="section">
        <p class="hint">{algorithmNamed(name).description}</p>
        <SearchForm
          algorithm={name}
          main={[]}
          verb="Search"
          run={run}
          onStart={() => startSearch(name)}
          onStop={searching.stop}
        />
      </div>
      {run?.progress && <Best progress={run.progress} result={run.result} />}
      {!run && (
        <Empty title="No search yet">
          <p>A search starts from the program as loaded. Its best so far appears here, and Stop keeps it.</p>
        </Empty>
      )}
    </Panel>
  );
}
