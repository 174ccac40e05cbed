// What LLVM says of the selected step: what it did, and what it declined to do and why.
import type { Remark } from "phasewalk";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { chosenLine, RemarkItem, remarkKinds, useRemarks } from "../../panel-parts/remarks.tsx";
import { selected, setting, view } from "../../state/index.ts";
import { saveCsv } from "../../ui/csv.ts";
import { Await, Button, Empty, formatCount, Panel, Segmented } from "../../ui/index.ts";

const kindNames = ["passed", "missed", "analysis"] as const;
const chosenKind = setting("remarks", "all", ["all", ...kindNames]);
const pageSize = 100;

function openLine(line: string): void {
  chosenLine.value = line;
  view.value = "lines";
}

function RemarkList({ remarks }: { remarks: Remark[] }): JSX.Element {
  const [most, setMost] = useState(pageSize);
  if (remarks.length === 0) return <Empty title="No remark matches" />;
  return (
    <>
      <ul class="remarks" aria-label="Remarks">
        {remarks.slice(0, most).map((remark, index) => (
          <RemarkItem key={index} remark={remark} onLine={openLine} />
        ))}
      </ul>
      {remarks.length > most && (
        <div class="row">
          <Button onClick={() => setMost(most + pageSize)}>Show more</Button>
          <span class="hint">{`${formatCount(most)} of ${formatCount(remarks.length)}`}</span>
        </div>
      )}
    </>
  );
}

function save(step: string, remarks: Remark[]): void {
  const columns = ["kind", "pass", "name", "function", "block", "location", "message", "count"] as const;
  saveCsv(`${step}-remarks.csv`, [[...columns], ...remarks.map((remark) => columns.map((column) => remark[column]))]);
}

export default function RemarksPanel(): JSX.Element {
  const [query, setQuery] = useState("");
  const { step: name, remarks } = useRemarks();
  if (!name) {
    return (
      <Empty title={selected.value > 0 ? "This step is disabled" : "No step is selected"}>
        <p>Select a step to read what LLVM did in it, and what it declined to do. Try inline, licm or gvn.</p>
      </Empty>
    );
  }

  const words = query.toLowerCase().split(/\s+/);
  const matching = (remarks.value ?? []).filter((remark) => {
    const text = `${remark.pass} ${remark.name} ${remark.function} ${remark.block} ${remark.location} ${remark.message}`;
    return !query || words.every((word) => text.toLowerCase().includes(word));
  });
  const ofKind = (kind: string): Remark[] => matching.filter((remark) => kind === "all" || remark.kind === kind);
  const toolbar = !!remarks.value?.length && (
    <>
      <Segmented
        label="Kind of remark"
        value={chosenKind.value}
        options={[
          { value: "all", label: "All" },
          ...kindNames.map((value) => ({
            value,
            label: `${remarkKinds[value].title} ${formatCount(ofKind(value).length)}`,
          })),
        ]}
        onChange={(kind) => (chosenKind.value = kind)}
      />
      <input
        type="search"
        aria-label="Filter the remarks"
        placeholder="Function, pass or word"
        value={query}
        onInput={(event) => setQuery(event.currentTarget.value)}
      />
      <span class="spacer" />
      <Button icon="download" title="Save these remarks as CSV" onClick={() => save(name, ofKind(chosenKind.value))}>
        CSV
      </Button>
    </>
  );
  return (
    <Panel toolbar={toolbar}>
      <Await result={remarks} label="Running the step again, with remarks on…">
        {(all) =>
          all.length > 0 ? (
            <RemarkList key={`${chosenKind.value} ${query}`} remarks={ofKind(chosenKind.value)} />
          ) : (
            <Empty title={`${name} made no remarks`}>
              <p>Many passes never do. Those that explain themselves include inline, licm, gvn and the vectorizers.</p>
            </Empty>
          )
        }
      </Await>
    </Panel>
  );
}
