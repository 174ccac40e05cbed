// The source, the IR and the assembly of the selected state. Pointing at a line of one lights the others.
import "./lines.css";
import { cpp } from "@codemirror/lang-cpp";
import { EditorView } from "@codemirror/view";
import { type LineMap, mapLines, type Remark } from "phasewalk";
import type { ComponentChildren, JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import { chosenLine, lineOf, useRemarks } from "../../panel-parts/remarks.tsx";
import { setting, steps } from "../../state/index.ts";
import { CodeView, type RowMark } from "../../ui/editor/code-view.tsx";
import { sourceColours } from "../../ui/editor/source-colours.ts";
import { useLatest } from "../../ui/hooks/use-latest.ts";
import { Await, Checkbox, Empty, formatCount, Note, Panel, plural, Select, useShown } from "../../ui/index.ts";
import { headlineOf } from "./headlines.ts";
import { LineDetails, TryLevels } from "./line-details.tsx";
import { bytesByLine, chainOf, isSamePlace, marksIn, type Place, placeOf, textOfFile, tonesFor } from "./linking.ts";

const showsBytes = setting("bytes", "on", ["on", "off"]);
const asSource = [cpp(), sourceColours, EditorView.lineWrapping];

type Pane = "source" | "ir" | "assembly";

function Frame({
  pane,
  title,
  children,
}: {
  pane: Pane;
  title: ComponentChildren;
  children: ComponentChildren;
}): JSX.Element {
  return (
    <div class={`lines-pane lines-${pane}`}>
      <div class="lines-head">{title}</div>
      {children}
    </div>
  );
}

function placeIn({ files }: LineMap, text: string): Place | undefined {
  const [, name, line] = /^(?:(.*):)?([1-9]\d{0,8})$/.exec(text) ?? [];
  const file = name === undefined ? 0 : files.findIndex((each) => each.name === name);
  return line && files[file] ? { file, line: Number(line) } : undefined;
}

/** The remarks on each line of a file. */
function remarksIn(file: string, remarks: Remark[] = []): Map<number, Remark[]> {
  const byLine = new Map<number, Remark[]>();
  for (const remark of remarks.filter((each) => lineOf(each).startsWith(`${file}:`))) {
    const line = Number(lineOf(remark).slice(file.length + 1));
    (byLine.get(line) ?? byLine.set(line, []).get(line))?.push(remark);
  }
  return byLine;
}

function Linked({ map }: { map: LineMap }): JSX.Element {
  const { step, remarks } = useRemarks();
  /** `origin` is there if the row is one of IR or assembly. */
  const [hovered, setHovered] = useState<{ place: Place | undefined; origin?: number }>();
  const [pickedIn, setPickedIn] = useState<{ pane: Pane; line: string }>();
  const chosen = useMemo(() => placeIn(map, chosenLine.value), [map, chosenLine.value]);
  const file =
    chosen?.file ??
    Math.max(
      0,
      map.files.findIndex(({ text }) => text !== undefined),
    );
  const { name = "", text: ownText } = map.files[file] ?? {};

  const pointed = hovered?.place ?? chosen;
  const tones = useMemo(() => tonesFor(map, pointed), [map, pointed?.file, pointed?.line]);
  const marks = useMemo(() => ({ ir: marksIn(map.ir, tones), assembly: marksIn(map.assembly, tones) }), [tones]);
  const ofChosen = useMemo(() => {
    const own = tonesFor(map, chosen);
    const rows = { ir: marksIn(map.ir, own), assembly: marksIn(map.assembly, own) };
    return { ...rows, first: { source: chosen && { line: chosen.line }, ir: rows.ir[0], assembly: rows.assembly[0] } };
  }, [chosen]);
  // The pane in which the user picked the line stays where it is.
  const revealIn = (pane: Pane) =>
    pickedIn?.pane === pane && pickedIn.line === chosenLine.value ? undefined : ofChosen.first[pane];

  const byLine = useMemo(() => remarksIn(name, remarks.value), [name, remarks.value]);
  const sourceMarks = useMemo((): RowMark[] => {
    const calls = chainOf(map, hovered?.origin ?? 0).filter(
      (call) => call.file === file && !isSamePlace(call, pointed),
    );
    return [
      ...[...byLine].map(([line, own]) => ({ line, below: headlineOf(own) })),
      ...calls.map(({ line }) => ({ line, tone: "near" as const })),
      ...(pointed?.file === file ? [{ line: pointed.line, tone: "lit" as const }] : []),
    ];
  }, [byLine, tones, hovered?.origin]);
  const bytes = useMemo(() => bytesByLine(map, file), [map, file]);
  const margin = useMemo(() => new Map([...bytes].map(([line, count]) => [line, `${formatCount(count)} B`])), [bytes]);

  const pointingIn = (pane: Pane) => {
    const at = (line: number) => {
      const origin = pane === "source" ? undefined : (map[pane].origins[line - 1] ?? 0);
      return { place: origin === undefined ? { file, line } : placeOf(map, origin), origin };
    };
    return {
      reveal: revealIn(pane),
      onHover(line: number | undefined): void {
        const next = line === undefined ? undefined : at(line);
        if (!isSamePlace(next?.place, hovered?.place) || next?.origin !== hovered?.origin) setHovered(next);
      },
      onPick(line: number): void {
        const { place } = at(line);
        if (!place) return;
        chosenLine.value = `${map.files[place.file]?.name}:${place.line}`;
        setPickedIn({ pane, line: chosenLine.value });
        setHovered(undefined);
      },
    };
  };

  const summary = `${plural(ofChosen.ir.length, "row")} of IR${map.whyNoAssembly ? "" : `, ${plural(bytes.get(chosen?.line ?? 0) ?? 0, "byte")}`}`;
  const readable = map.files.filter((each) => each.text !== undefined || each.name === name || ownText === undefined);
  const sourceTitle = (
    <>
      {readable.length > 1 ? (
        <Select
          label="File"
          hideLabel
          value={name}
          options={readable.map((each) => each.name)}
          onChange={(other) => (chosenLine.value = `${other}:1`)}
        />
      ) : (
        <b>{name}</b>
      )}
      {ownText === undefined && <span class="hint">The program does not have this file's text.</span>}
      <span class="spacer" />
      <Checkbox
        label="Bytes"
        checked={showsBytes.value === "on"}
        onChange={(isOn) => (showsBytes.value = isOn ? "on" : "off")}
      />
    </>
  );
  const firstRowWithLine = useMemo(() => map.ir.origins.findIndex((origin) => origin > 0) + 1, [map]);
  const isIrText = /\.(ll|bc)$/i.test(name);
  return (
    <div class="lines-panes">
      <Frame pane="source" title={sourceTitle}>
        <CodeView
          label="Source"
          text={useMemo(() => textOfFile(map, file), [map, file])}
          language={isIrText ? "ir" : "text"}
          extension={isIrText ? [] : asSource}
          marks={sourceMarks}
          margin={showsBytes.value === "on" ? margin : undefined}
          {...pointingIn("source")}
        />
      </Frame>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: The keyboard must be able to scroll it. */}
      <section class="line-details" aria-label="The selected line" tabIndex={0}>
        {chosen ? (
          <LineDetails
            file={name}
            line={chosen.line}
            summary={summary}
            step={step}
            remarks={byLine.get(chosen.line) ?? []}
          />
        ) : (
          <>
            <p class="hint">
              Point at a line in any of the three texts to light its code. Click it to see its history.
            </p>
            {steps.value.length === 0 && <TryLevels />}
          </>
        )}
      </section>
      <Frame pane="ir" title={<b>IR</b>}>
        <CodeView
          label="IR"
          text={map.ir.text}
          language="ir"
          line={chosen ? undefined : firstRowWithLine}
          marks={marks.ir}
          {...pointingIn("ir")}
        />
      </Frame>
      <Frame pane="assembly" title={<b>Assembly</b>}>
        {map.whyNoAssembly ? (
          <Empty title="There is no machine code">{map.whyNoAssembly}</Empty>
        ) : (
          <CodeView
            label="Assembly"
            text={map.assembly.text}
            language="asm"
            marks={marks.assembly}
            {...pointingIn("assembly")}
          />
        )}
      </Frame>
    </div>
  );
}

export default function LinesPanel(): JSX.Element {
  const result = useShown(({ session, actions }) => mapLines({ program: session.program, actions }));
  // The last map stays while the next is made, so that the source keeps its place from step to step.
  const map = useLatest(result.value);
  if (!map || result.status === "failed") {
    return (
      <Panel>
        <Await result={result} label="Replaying the steps with line tables…">
          {() => null}
        </Await>
      </Panel>
    );
  }
  return (
    <Panel fill>
      {map.difference && <Note kind="warning">{map.difference}</Note>}
      <div class="lines" aria-busy={result.status === "pending"}>
        <Linked map={map} />
      </div>
    </Panel>
  );
}
