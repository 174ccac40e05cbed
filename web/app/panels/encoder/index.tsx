// The live-range encoder: what it makes of this program's evictions, and how its training went.
import "../../mlgo/mlgo.css";
import {
  describeEncoder,
  type EncoderDescription,
  type EncoderEvaluation,
  encodeLiveRanges,
  evaluateEncoder,
  traceDecisions,
} from "phasewalk";
import type { JSX } from "preact";
import { NoDecisions } from "../../mlgo/game.tsx";
import { programFor } from "../../mlgo/replays.ts";
import { session } from "../../state/index.ts";
import { Chart } from "../../ui/charts/chart.tsx";
import { Await, formatCount, Panel, plural, Section, Table, useAsync } from "../../ui/index.ts";
import { EncodingMap } from "./map.tsx";

/** Each takes about 5 ms. */
const mostDecisions = 1000;

async function study() {
  const trace = await traceDecisions({ program: await programFor("regalloc"), problem: "regalloc", useDefs: true });
  const decisions = trace.decisions.slice(0, mostDecisions);
  if (decisions.length === 0) return undefined;
  const hasNext = decisions.some(({ key }, index) => key === decisions[index + 1]?.key);
  const encodings = await encodeLiveRanges(decisions);
  return { decisions, encodings, scores: hasNext ? await evaluateEncoder([{ decisions }]) : undefined };
}

function Heads({ model, scores }: { model: EncoderDescription; scores: EncoderEvaluation }): JSX.Element {
  const percent = (shares: Record<string, number | undefined>, name: string): string =>
    shares[name] === undefined ? "–" : `${(100 * shares[name]).toFixed(1)}%`;
  return (
    <Section
      title="Its five heads on this program"
      hint={`Over ${plural(scores.decisions, "decision")}. The encoder learnt from none of the bundled programs. “Majority” is the score of always giving the commonest answer.`}
    >
      <Table
        label="Heads"
        rows={model.heads}
        columns={[
          {
            title: "Head",
            cell: ({ name, description }) => (
              <>
                <code>{name}</code>
                <p class="hint">{description}</p>
              </>
            ),
          },
          { title: "Weight", numeric: true, cell: ({ weight }) => weight },
          { title: "Loss", numeric: true, cell: ({ name }) => scores.losses[name].toFixed(3) },
          { title: "Accuracy", numeric: true, cell: ({ name }) => percent(scores.accuracy, name) },
          { title: "Majority", numeric: true, cell: ({ name }) => percent(scores.majority, name) },
        ]}
      />
    </Section>
  );
}

function Curves({ model: { history, decisions, parameters } }: { model: EncoderDescription }): JSX.Element {
  const curves = (title: string, yLabel: string, kind: "losses" | "accuracy", names: string[]): JSX.Element => (
    <Chart
      label={title}
      x={history.map(({ epoch }) => epoch)}
      xLabel="Epoch"
      yLabel={yLabel}
      height={200}
      series={names.map((label) => ({
        label,
        values: history.map((point) => (point[kind] as Record<string, number>)[label] ?? null),
      }))}
    />
  );
  const classifiers = ["action", "next_action", "mlm"];
  return (
    <Section
      title="Its training"
      hint={`${formatCount(parameters)} weights, on ${plural(decisions, "decision")} in the training split of debian-v1.`}
    >
      <div class="charts">
        {curves("The losses of the heads that classify", "Cross-entropy", "losses", classifiers)}
        {curves("The losses of the heads that predict features", "Mean squared error", "losses", [
          "state",
          "next_state",
        ])}
        {curves("The accuracy of the heads that classify", "Accuracy", "accuracy", classifiers)}
      </div>
    </Section>
  );
}

export default function EncoderPanel(): JSX.Element {
  const description = useAsync(() => describeEncoder(), []);
  const studied = useAsync(study, [session.value?.choice]);
  const lead =
    "A transformer reads the instructions that use each candidate for eviction, and sums them up in 16 numbers.";
  return (
    <Panel toolbar={<span class="toolbar-title hint">{lead}</span>}>
      <Await result={description}>
        {(model) => (
          <>
            <Await result={studied} label="Encoding this program's live ranges…">
              {(found) =>
                found ? (
                  <div class="charts">
                    <EncodingMap decisions={found.decisions} encodings={found.encodings} />
                    {found.scores && <Heads model={model} scores={found.scores} />}
                  </div>
                ) : (
                  <NoDecisions problem="regalloc" />
                )
              }
            </Await>
            <Curves model={model} />
          </>
        )}
      </Await>
    </Panel>
  );
}
