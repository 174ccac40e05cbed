// Exhaustive and beam exploration, with its statistics as they grow.
import type { EdgeKind, ExploreProgress, ExploreResult } from "phasewalk";
import type { JSX } from "preact";
import { SearchVerdict } from "../../programs/validation.tsx";
import { BestCurve } from "../../searching/curve.tsx";
import { SearchForm } from "../../searching/form.tsx";
import { LoadButton, StepNames } from "../../searching/parts.tsx";
import { algorithmNamed, exploration, reward, shownExploration, startExploration } from "../../state/index.ts";
import { type Column, capitalised, Figures, formatCount, Panel, Section, Table } from "../../ui/index.ts";

const edgeTitles: Record<EdgeKind, string> = {
  unpruned: "New",
  self_pruned: "No change",
  cross_pruned: "Same depth",
  back_pruned: "Earlier depth",
  dropped: "Off the beam",
};

type Counts = { label: string; counts: Record<EdgeKind, number | null> };

function CountsTable({ label, title, rows }: { label: string; title: string; rows: Counts[] }): JSX.Element {
  const kinds = Object.entries(edgeTitles).map(
    ([kind, title]): Column<Counts> => ({
      title,
      numeric: true,
      cell: ({ counts: { [kind as EdgeKind]: count } }) => (count === null ? "too many" : formatCount(count)),
    }),
  );
  return <Table label={label} rows={rows} columns={[{ title, cell: (row) => row.label }, ...kinds]} />;
}

/** More would not be read, and would slow each redrawing. */
const mostRows = 100;

function Results({ progress, result }: { progress: ExploreProgress; result: ExploreResult | undefined }): JSX.Element {
  const { states = 0, evaluations, seconds, top = [], depths = [], statistics = [] } = progress;
  const { unit } = reward.value;
  return (
    <>
      <Figures
        items={[
          ["Distinct states", formatCount(states)],
          ["Evaluations", formatCount(evaluations)],
          ["Seconds", seconds.toFixed(1)],
        ]}
      />
      <Section title="Best sequences">
        <Table
          label="Best sequences"
          rows={top.slice(0, mostRows)}
          columns={[
            { title: "Steps", cell: ({ actions }) => <StepNames actions={actions} /> },
            {
              title: capitalised(unit),
              numeric: true,
              cell: ({ cost }) => formatCount(cost),
            },
            { title: "Reward", numeric: true, cell: (row) => formatCount(row.reward) },
            { title: "Open", numeric: true, cell: ({ actions }) => <LoadButton actions={actions} /> },
          ]}
        />
        {result && <SearchVerdict result={result} />}
      </Section>
      <BestCurve progress={progress} />
      <Section title="Where each step led" hint="Only a new state is explored further. The rest were seen before.">
        <CountsTable
          label="Edges by depth"
          title="Depth"
          rows={depths.map((counts, index) => ({ label: String(index + 1), counts })).slice(-mostRows)}
        />
        <CountsTable label="Statistics" title="Statistics" rows={statistics} />
      </Section>
    </>
  );
}

export default function ExplorePanel(): JSX.Element {
  const run = shownExploration.value;
  return (
    <Panel>
      <Section title="Explore" hint={algorithmNamed("explore").description}>
        <SearchForm
          algorithm="explore"
          main={["actions", "episodeLength", "topn"]}
          verb="Explore"
          run={run}
          onStart={startExploration}
          onStop={exploration.stop}
        />
      </Section>
      {run?.progress && <Results progress={run.progress} result={run.result} />}
    </Panel>
  );
}
