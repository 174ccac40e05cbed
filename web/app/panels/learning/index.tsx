// Tabular Q-learning: its curve, and the table that it learns.
import type { QTable, SearchOptions, SearchProgress, SearchResult } from "phasewalk";
import type { JSX } from "preact";
import { BestCurve } from "../../searching/curve.tsx";
import { SearchForm } from "../../searching/form.tsx";
import { BestSeen } from "../../searching/parts.tsx";
import {
  algorithmNamed,
  optionText,
  searching,
  session,
  setOptionText,
  shownSearch,
  startSearch,
} from "../../state/index.ts";
import { Chart } from "../../ui/charts/chart.tsx";
import {
  Button,
  Figures,
  FileButton,
  formatCount,
  Panel,
  Section,
  saveFile,
  stemOf,
  useAsync,
} from "../../ui/index.ts";
import { Entries, formatValue, GreedyPath, knownStart } from "./table-views.tsx";

const algorithm = "tabular-q";

/** A table goes only with the actions and features that it was learnt with. */
function optionsFor({ actions, featuresIndices, entries }: QTable): SearchOptions {
  const lastStep = entries.reduce((last, { step }) => Math.max(last, step), -1);
  return { actions, featuresIndices, ...(lastStep >= 0 && { episodeLength: lastStep + 1 }) };
}

/** Follows a saved table's greedy path on this program, and learns nothing. */
async function load(file: File): Promise<void> {
  const table = await file.text();
  let options: SearchOptions = {};
  try {
    const parsed = JSON.parse(table);
    options = optionsFor(parsed.table ?? parsed);
  } catch {
    // The engine reads it too, and says what is wrong with it.
  }
  const result = await startSearch(algorithm, { ...options, table: table || "null", episodes: 0 });
  if (result && optionText(algorithm, "episodeLength")) {
    setOptionText(algorithm, "episodeLength", String(options.episodeLength ?? ""));
  }
}

/** With the table's own episode length, unless one is typed. */
function learnMore(table: QTable): void {
  const { episodeLength, ...fixed } = optionsFor(table);
  const isTyped = optionText(algorithm, "episodeLength").trim() !== "";
  void startSearch(algorithm, { ...fixed, ...(!isTyped && { episodeLength }), table });
}

function Curve({ progress }: { progress: SearchProgress }): JSX.Element {
  const { episodes = 0, learning: points = [] } = progress;
  const { table, greedyPath = [], best, bestSeen = best } = progress as Partial<SearchResult>;
  const open = session.value;
  const oz = useAsync(() => open?.stateAfter([open.baselineStep("Oz")]), [open]).value?.totalReward;
  const isGreedy = table && greedyPath.map(({ action }) => action).join() === best?.actions.join();
  const isGuessed = knownStart(greedyPath).length < greedyPath.length;
  const greedy = isGuessed ? undefined : isGreedy ? best?.reward : points.at(-1)?.reward;
  return (
    <>
      <Figures
        items={[
          ["Episodes", formatCount(episodes)],
          ["Entries", formatCount(table?.entries.length ?? points.at(-1)?.entries ?? 0)],
          ["Greedy path's reward", greedy === undefined ? "–" : formatValue(greedy)],
          ["Best reward seen", bestSeen ? formatValue(bestSeen.reward) : "–"],
        ]}
      />
      {points.length > 0 && (
        <Section title="Learning curve" hint="The reward of following the table greedily, as it learns.">
          <Chart
            label={`The greedy path's reward over ${formatCount(episodes)} episodes`}
            x={points.map(({ episode }) => episode)}
            xLabel="episode"
            yLabel="reward"
            wholeX
            levels={oz === undefined ? [] : [{ label: "-Oz", value: oz }]}
            height={190}
            series={[{ label: "reward", values: points.map(({ reward }) => reward), points: points.length < 50 }]}
          />
        </Section>
      )}
    </>
  );
}

export default function LearningPanel(): JSX.Element {
  const run = shownSearch(algorithm);
  const result = run?.result;
  const progress = result ?? run?.progress;
  const { table, greedyPath = [] } = result ?? {};
  const name = `${stemOf(session.value?.program.name ?? "")}-q-table.json`;
  return (
    <Panel>
      <Section title="Tabular Q" hint={algorithmNamed(algorithm).description}>
        <SearchForm
          algorithm={algorithm}
          main={["episodes", "episodeLength", "learningRate", "epsilon"]}
          verb="Learn"
          run={run}
          onStart={() => startSearch(algorithm)}
          onStop={searching.stop}
        >
          {table && (
            <Button title="Go on from this table" onClick={() => learnMore(table)}>
              Learn more
            </Button>
          )}
          <FileButton label="Table to open" accept=".json" onFiles={([file]) => load(file)}>
            Open a table
          </FileButton>
          {table && (
            <Button icon="download" onClick={() => saveFile(name, JSON.stringify(table), "application/json")}>
              Save the table
            </Button>
          )}
        </SearchForm>
      </Section>
      {progress && <Curve progress={progress} />}
      {table && greedyPath.length > 0 && <GreedyPath greedyPath={greedyPath} table={table} />}
      {result && <BestSeen result={result} />}
      {progress && <BestCurve progress={progress} />}
      {table && <Entries table={table} />}
    </Panel>
  );
}
