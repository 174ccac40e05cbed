// Taking the place of the greedy register allocator's eviction heuristic, on x86-64.
import "./eviction.css";
import type { AssemblyLine, EvictionScene, FeatureSpec, Vector } from "phasewalk";
import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import { Game, type Turn } from "../../mlgo/game.tsx";
import { evictNothing, problemOf, words } from "../../mlgo/problems.ts";
import { Question } from "../../mlgo/turn-parts.tsx";
import { setting } from "../../state/index.ts";
import { CodeView } from "../../ui/editor/code-view.tsx";
import { clip } from "../../ui/graph/scene.ts";
import { Button, Checkbox, formatCount, Note, Panel, plural, Segmented, Table } from "../../ui/index.ts";
import { Ranges } from "./ranges.tsx";

const detail = setting("regalloc.shows", "Assembly", ["Assembly", "Features"]);
const extent = setting("ranges", "near", ["near", "whole"]);

const DetailChoice = (): JSX.Element => (
  <Segmented
    label="Details"
    value={detail.value}
    options={["Assembly", "Features"]}
    onChange={(value) => (detail.value = value)}
  />
);

/** LLVM sets its comments far to the right, where the word "Spill" would be out of sight. */
function narrowed(lines: AssemblyLine[] = []): AssemblyLine[] {
  return lines
    .filter(({ text }) => !/^\s+#/.test(text))
    .map((line) => ({ ...line, text: line.text.replace(/ {2,}#/, "  #") }));
}

function Assembly({ listing }: { listing: AssemblyLine[] | undefined }): JSX.Element {
  const lines = useMemo(() => narrowed(listing), [listing]);
  const [visits, setVisits] = useState(0);
  const marks = useMemo(
    () =>
      lines.flatMap(({ mark }, index) =>
        mark ? [{ line: index + 1, tone: mark === "spill" ? ("bad" as const) : ("warning" as const) }] : [],
      ),
    [lines],
  );
  const count = (kind: string): string => plural(lines.filter(({ mark }) => mark === kind).length, kind);
  const toolbar = (
    <>
      <DetailChoice />
      <span class="spacer" />
      <Button
        kind="quiet"
        title="Go to the next spill or reload"
        disabled={marks.length === 0}
        onClick={() => setVisits(visits + 1)}
      >
        Next mark
      </Button>
    </>
  );
  return (
    <Panel fill toolbar={toolbar}>
      <CodeView
        label="Assembly"
        language="asm"
        text={lines.map(({ text }) => text).join("\n")}
        line={Math.max(1, (marks[visits % marks.length]?.line ?? 0) - 4)}
        marks={marks}
      />
      <p class="panel-lead hint">
        In the end: {count("spill")} and {count("reload")}.
      </p>
    </Panel>
  );
}

function Features({ turn, scene }: { turn: Turn; scene: EvictionScene }): JSX.Element {
  const valueAt = (name: string, position: number): number => {
    const value = turn.question.features[name] as number | Vector;
    return typeof value === "number" ? value : Number(value[position]);
  };
  return (
    <Panel toolbar={<DetailChoice />}>
      <Table<FeatureSpec>
        label="Features"
        rows={problemOf("regalloc").features}
        columns={[
          { title: "Feature", cell: ({ name, description }) => <code title={description}>{name}</code> },
          ...[{ position: evictNothing, register: scene.range.name }, ...scene.candidates].map((candidate) => ({
            title: candidate.register,
            numeric: true,
            cell: ({ name }: FeatureSpec) => formatCount(valueAt(name, candidate.position)),
          })),
        ]}
      />
    </Panel>
  );
}

function isTie({ question, outcomes }: Turn): boolean {
  const costs = question.legal.map((action) => outcomes[action]);
  return costs.every((cost) => cost !== undefined) && new Set(costs.map(words.regalloc.format)).size === 1;
}

function Eviction({ turn }: { turn: Turn }): JSX.Element {
  const scene = turn.asked.scene as EvictionScene;
  return (
    <div class="game-panes eviction">
      <div class="game-pane eviction-question">
        <div class="row">
          <Question turn={turn}>
            In <code>{clip(scene.function)}</code>, which register shall <code>{scene.range.name}</code> take?
          </Question>
          <Checkbox
            label="Whole function"
            checked={extent.value === "whole"}
            onChange={(isOn) => (extent.value = isOn ? "whole" : "near")}
          />
        </div>
        <Ranges turn={turn} scene={scene} isWhole={extent.value === "whole"} />
        {isTie(turn) && (
          <Note>Every answer to this question ends in the same score. Other questions may matter more.</Note>
        )}
        <p class="hint">
          The first row is the range that wants a register, and each other row is what its register holds now. Whichever
          you choose must find another, be split or be spilled. A tick above a bar is a read, and one below is a write.
          Blocks that run more often are darker, and ranges that are used there weigh more.
        </p>
      </div>
      <div class="game-pane">
        {detail.value === "Assembly" ? (
          <Assembly key={turn.question.key} listing={turn.whole.assembly?.[turn.question.key]} />
        ) : (
          <Features turn={turn} scene={scene} />
        )}
      </div>
    </div>
  );
}

export default function EvictionPanel(): JSX.Element {
  return (
    <Game
      problem="regalloc"
      lead="You allocate x86-64's registers at -O3. The score counts the copies, loads and stores that run: less is better."
    >
      {(turn) => <Eviction turn={turn} />}
    </Game>
  );
}
