// Where the bytes went: the selected state's symbols, beside those of clang -Oz.
import "./size.css";
import { batch } from "@preact/signals";
import { type SizeReport, type SymbolSizes, size } from "phasewalk";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { codeForm } from "../../panel-parts/code-form.tsx";
import { changeSetting, view } from "../../state/index.ts";
import {
  Await,
  Button,
  type Column,
  Delta,
  Figures,
  formatAgainst,
  formatCount,
  Panel,
  Section,
  Table,
  useShown,
} from "../../ui/index.ts";
import { Treemap } from "./treemap.tsx";

const firstRows = 100;

function openDiff({ name }: SymbolSizes): void {
  batch(() => {
    codeForm.value = "asm";
    changeSetting("from", "Oz");
    changeSetting("part", name);
    view.value = "changes";
  });
}

const columns: Column<SymbolSizes>[] = [
  {
    title: "Symbol",
    cell: (symbol) =>
      symbol.isFunction ? (
        <button type="button" class="link-button mono symbol-name" onClick={() => openDiff(symbol)}>
          {symbol.label}
        </button>
      ) : (
        <span class={symbol.name ? "mono symbol-name" : "muted"}>{symbol.label}</span>
      ),
  },
  { title: "Bytes", numeric: true, cell: ({ bytes }) => (bytes > 0 ? formatCount(bytes) : "–") },
  { title: "At -Oz", numeric: true, cell: ({ baseline }) => (baseline > 0 ? formatCount(baseline) : "–") },
  {
    title: "Change",
    numeric: true,
    cell: ({ bytes, baseline }) => bytes !== baseline && <Delta change={bytes - baseline} />,
  },
];

function Report({ report }: { report: SizeReport }): JSX.Element {
  const [showsAll, setShowsAll] = useState(false);
  const { bytes, baseline, symbols } = report;
  const rest = { ...report.rest, name: "", label: "Unwind tables, padding and unnamed constants", isFunction: false };
  const changeOf = (symbol: SymbolSizes): number => Math.abs(symbol.bytes - symbol.baseline);
  const sorted = symbols.toSorted((a, b) => changeOf(b) - changeOf(a));
  return (
    <>
      <Figures
        items={[
          ["Bytes", formatCount(bytes)],
          ["At clang -Oz", formatCount(baseline)],
          ["Against -Oz", formatAgainst(bytes, baseline, "-Oz").replace(/ (than|as) -Oz$/, "")],
        ]}
      />
      <Section
        title="Where the bytes are"
        hint="Green is smaller than at -Oz, and red is larger. Click a function to compare its assembly."
      >
        <Treemap symbols={[...symbols, rest].toSorted((a, b) => b.bytes - a.bytes)} onOpen={openDiff} />
      </Section>
      <Section
        title="Symbols"
        hint="The largest change is first. A dash means that the symbol is absent, as when it was inlined."
      >
        <Table label="Symbols" columns={columns} rows={[...(showsAll ? sorted : sorted.slice(0, firstRows)), rest]} />
        {!showsAll && sorted.length > firstRows && (
          <div>
            <Button onClick={() => setShowsAll(true)}>Show all {formatCount(sorted.length)}</Button>
          </div>
        )}
      </Section>
    </>
  );
}

export default function SizePanel(): JSX.Element {
  const report = useShown(({ session, actions }) => size({ program: session.program, actions }));
  return (
    <Panel>
      <Await result={report} label="Generating code…">
        {(value) => <Report report={value} />}
      </Await>
    </Panel>
  );
}
