// Any of the engine's searches, with its best so far.
import { catalog, type SearchProgress, type SearchResult } from "phasewalk";
import type { JSX } from "preact";
import { SearchVerdict } from "../../programs/validation.tsx";
import { BestCurve } from "../../searching/curve.tsx";
import { SearchForm } from "../../searching/form.tsx";
import { BestSeen, LoadButton, StepNames } from "../../searching/parts.tsx";
import { TakeHome } from "../../searching/take-home.tsx";
import {
  algorithmNamed,
  reward,
  type SearchRun,
  searching,
  session,
  setting,
  shownSearch,
  startSearch,
  view,
} from "../../state/index.ts";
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

function Best({ run }: { run: SearchRun<unknown, SearchProgress, SearchResult> }): JSX.Element | null {
  const { progress, result } = run;
  if (!progress?.best) return null;
  const { best, evaluations, seconds } = progress;
  const oz = progress.baselines?.Oz ?? session.value?.baselines.value?.Oz;
  const verdict =
    oz === undefined ? "–" : formatAgainst(best.cost, oz, "-Oz", reward.value.unit).replace(/ (than|as) -Oz$/, "");
  const isTablesChoice = result?.table && !result.stopped;
  const isGuessed = isTablesChoice && result.greedyPath?.some(({ values }) => values.every((value) => value === null));
  const openTable = (): void => {
    view.value = "learning";
  };
  return (
    <>
      <Figures
        items={[
          [`${isTablesChoice ? "The table's choice" : "Best"}, in ${reward.value.unit}`, formatCount(best.cost)],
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
      {result && (
        <div class="section">
          <SearchVerdict result={result} />
        </div>
      )}
      <Section
        title={`${isTablesChoice ? "What the table chooses" : "The best sequence"}: ${plural(best.actions.length, "step")}`}
        hint={
          isGuessed
            ? "The table has never met some of these states. From the first of those on, the steps are random."
            : result?.best.verified && "A fresh replay from the start gave the same code."
        }
        actions={
          <>
            {result?.table && <Button onClick={openTable}>See the table</Button>}
            <LoadButton actions={best.actions} />
          </>
        }
      >
        <StepNames actions={best.actions} />
      </Section>
      {result && <TakeHome result={result} />}
      {result && <BestSeen result={result} />}
    </>
  );
}

export default function SearchPanel(): JSX.Element {
  const name = algorithm.value;
  // While one search runs it stays in sight, with its Stop, whichever is chosen for next time.
  const latest = searching.run.value;
  const run = latest?.isRunning ? latest : shownSearch(name);
  const choose = (chosen: string): void => {
    algorithm.value = chosen;
  };
  return (
    <Panel>
      <div class="section">
        <div class="row">
          <Segmented label="Algorithm" value={name} options={names} onChange={choose} />
          <p class="hint">{algorithmNamed(name).description}</p>
        </div>
        <SearchForm
          algorithm={name}
          main={[]}
          verb={name === "suggest" ? "Ask the policy" : "Search"}
          run={run}
          onStart={() => startSearch(name)}
          onStop={searching.stop}
        />
      </div>
      {run && <Best run={run} />}
      {!run && (
        <Empty title="No search yet">
          <p>A search starts from the program as loaded. Its best so far appears here, and Stop keeps it.</p>
        </Empty>
      )}
    </Panel>
  );
}
