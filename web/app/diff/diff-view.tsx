// Two texts of IR or assembly, compared. It fills a `<Panel fill>`, or any column that has a height.
import "./diff-view.css";
import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import { setting } from "../state/index.ts";
import { Segmented, Select } from "../ui/controls.tsx";
import { formatCount, plural } from "../ui/format.tsx";
import { useAsync } from "../ui/hooks/use-async.ts";
import { LongList } from "../ui/lists/long-list.tsx";
import { followMedia } from "../ui/media.ts";
import { Await, Empty, Loading, Note } from "../ui/status.tsx";
import { type BegunComparison, compareOnWorker, type DiffLanguage, type PartDiff } from "./index.ts";
import { CodeLine } from "./line.tsx";

type Which = "before" | "after";
type Item = { part: PartDiff; row: number } & (
  | { kind: "title" }
  | { kind: "fold"; length: number }
  | { kind: "line"; sides: Which[] }
);

const contextLines = 3;
const isRoomy = followMedia("(min-width: 1200px)");
const chosenLayout = setting("diff", "", ["", "split", "inline"]);
const layout = (): "split" | "inline" => chosenLayout.value || (isRoomy.value ? "split" : "inline");

const foldKey = (part: PartDiff, row: number): string => `${row} ${part.title}`;

function listItems(parts: PartDiff[], isSplit: boolean, unfolded: Set<string>): Item[] {
  const items: Item[] = [];
  for (const part of parts) {
    const addLines = (from: number, to: number, sides: Which[]): void => {
      const indices = sides[0] === "before" ? part.left : part.right;
      for (let row = from; row < to; row++) {
        if (isSplit || indices[row] !== -1) items.push({ kind: "line", part, row, sides });
      }
    };
    const both: Which[] = isSplit ? ["before", "after"] : ["after"];
    items.push({ kind: "title", part, row: 0 });
    for (const { 0: run, index: from } of part.kinds.matchAll(/=+|[^=]+/g)) {
      const to = from + run.length;
      const foldFrom = from === 0 ? 0 : from + contextLines;
      const foldTo = to === part.kinds.length ? to : to - contextLines;
      if (run.startsWith("=") && foldTo - foldFrom > 2 && !unfolded.has(foldKey(part, foldFrom))) {
        addLines(from, foldFrom, both);
        items.push({ kind: "fold", part, row: foldFrom, length: foldTo - foldFrom });
        addLines(foldTo, to, both);
        continue;
      }
      if (!isSplit && !run.startsWith("=")) addLines(from, to, ["before"]);
      addLines(from, to, both);
    }
  }
  return items;
}

function Cell({ part, row, side, language }: { part: PartDiff; row: number; side: Which; language: DiffLanguage }) {
  const indices = { before: part.left[row] as number, after: part.right[row] as number };
  const text = part[side].texts[indices[side]];
  if (text === undefined) return <div class="diff-cell absent" />;
  const otherSide = side === "before" ? "after" : "before";
  const other = part.kinds[row] === "~" ? part[otherSide].texts[indices[otherSide]] : undefined;
  const change = part.kinds[row] === "=" ? "same" : side === "before" ? "removed" : "added";
  return (
    <div class={`diff-cell ${change}`}>
      <span class="diff-number">{part[side].numbers[indices[side]]}</span>
      <span class="diff-sign">{{ same: "", removed: "−", added: "+" }[change]}</span>
      <CodeLine text={text} other={other} language={language} />
    </div>
  );
}

function Title({ part }: { part: PartDiff }): JSX.Element {
  const fate = part.before.texts.length === 0 ? "new" : part.after.texts.length === 0 ? "removed" : undefined;
  return (
    <div class="diff-title">
      <h2 class={part.isFunction ? "mono" : undefined}>{part.title}</h2>
      {part.isFunction && fate && <span class="badge">{fate}</span>}
      <span class="hint">
        −{formatCount(part.removed)} +{formatCount(part.added)} lines
      </span>
    </div>
  );
}

function Lines({ label, parts, language }: { label: string; parts: PartDiff[]; language: DiffLanguage }): JSX.Element {
  const [unfolded, setUnfolded] = useState(new Set<string>());
  const isSplit = layout() === "split";
  const items = useMemo(() => listItems(parts, isSplit, unfolded), [parts, isSplit, unfolded]);
  const unfold = (event: MouseEvent, key: string): void => {
    // The button is about to go, and the keyboard should stay here.
    (event.currentTarget as HTMLElement).closest("section")?.focus({ preventScroll: true });
    setUnfolded(new Set(unfolded).add(key));
  };
  return (
    <LongList key={isSplit} label={label} class="diff" items={items} itemHeight={24}>
      {({ part, row, ...item }) =>
        item.kind === "title" ? (
          <Title part={part} />
        ) : item.kind === "fold" ? (
          <button type="button" class="diff-fold" onClick={(event) => unfold(event, foldKey(part, row))}>
            Show {formatCount(item.length)} unchanged lines
          </button>
        ) : (
          <div class="diff-row">
            {item.sides.map((side) => (
              <Cell key={side} part={part} row={row} side={side} language={language} />
            ))}
          </div>
        )
      }
    </LongList>
  );
}

interface ComparisonProps {
  label: string;
  comparison: BegunComparison;
  language: DiffLanguage;
}

const afterPaint = (): Promise<void> => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));

const onlyPart = setting("part", "");

/** A comparison that `compareOnWorker` has made. */
export function ComparisonView({ label, comparison, language }: ComparisonProps): JSX.Element {
  // The rest waits until the start has been painted.
  const whole = useAsync(() => afterPaint().then(() => comparison.whole), [comparison]);
  const { parts, unchangedFunctions } = whole.value ?? { parts: comparison.first, unchangedFunctions: 0 };
  const only = parts.find(({ title }) => title === onlyPart.value);
  const listed = useMemo(() => (only ? [only] : parts), [only, parts]);
  if (whole.status === "failed") return <Note kind="error">{whole.error}</Note>;
  if (!whole.value && onlyPart.value && !only) return <Loading />;
  if (parts.length === 0) return <Empty title="No difference">The code is the same, apart from its numbering.</Empty>;
  const functions = parts.filter((part) => part.isFunction);
  const fresh = functions.filter((part) => part.before.texts.length === 0).length;
  const changed = functions.length - fresh;
  const all = changed + unchangedFunctions;
  return (
    <>
      <div class="toolbar diff-bar" aria-busy={!whole.value}>
        <Select
          label="Changes to show"
          hideLabel
          value={only?.title ?? ""}
          options={[{ value: "", label: "All changes" }, ...parts.map(({ title }) => title)]}
          onChange={(title) => {
            onlyPart.value = title;
          }}
        />
        <span class="hint spacer">
          {whole.value && all + fresh > 0 && `${formatCount(changed)} of ${plural(all, "function")} changed`}
          {whole.value && fresh > 0 && `, and ${formatCount(fresh)} new`}
        </span>
        <Segmented
          label="Layout"
          value={layout()}
          options={[
            { value: "split", label: "Side by side" },
            { value: "inline", label: "Inline" },
          ]}
          onChange={(value) => {
            chosenLayout.value = value;
          }}
        />
      </div>
      <Lines key={only ?? comparison} label={label} parts={listed} language={language} />
    </>
  );
}

interface DiffViewProps {
  label: string;
  before: string;
  after: string;
  language: DiffLanguage;
}

export function DiffView({ label, before, after, language }: DiffViewProps): JSX.Element {
  const result = useAsync(() => compareOnWorker(before, after, language), [before, after, language]);
  return (
    <Await result={result}>
      {(comparison) => <ComparisonView label={label} comparison={comparison} language={language} />}
    </Await>
  );
}
