// What LLVM says of the selected step: what it did, and what it declined to do and why.
import "./remarks.css";
import { collectRemarks, type Remark } from "phasewalk";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { selected, setting, shownBefore, steps } from "../../state/index.ts";
import { saveCsv } from "../../ui/csv.ts";
import { Await, Button, Empty, formatCount, Icon, Panel, Segmented, useAsync } from "../../ui/index.ts";

const kinds = {
  passed: { title: "Done", icon: "check" },
  missed: { title: "Declined", icon: "close" },
  analysis: { title: "Noted", icon: "info" },
} as const;
const kindNames = ["passed", "missed", "analysis"] as const;
const chosenKind = setting("remarks", "all", ["all", ...kindNames]);
const pageSize = 100;

function RemarkItem({ remark }: { remark: Remark }): JSX.Element {
  const { title, icon } = kinds[remark.kind];
  const place = [`${remark.pass}: ${remark.name}`, remark.function, remark.block, remark.location].filter(Boolean);
  return (
    <li class={`remark ${remark.kind}`}>
      <span class="remark-kind">
        <Icon name={icon} />
        {title}
      </span>
      <div>
        <p class="remark-message">{remark.message}</p>
        <p class="hint">{place.join(" · ")}</p>
      </div>
      {remark.count > 1 && <span class="badge">{formatCount(remark.count)} times</span>}
    </li>
  );
}

function RemarkList({ remarks }: { remarks: Remark[] }): JSX.Element {
  const [most, setMost] = useState(pageSize);
  if (remarks.length === 0) return <Empty title="No remark matches" />;
  return (
    <>
      <ul class="remarks" aria-label="Remarks">
        {remarks.slice(0, most).map((remark, index) => (
          <RemarkItem key={index} remark={remark} />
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
  const before = shownBefore.value;
  const step = steps.value[selected.value - 1];
  const name = step?.disabled ? undefined : step?.name;
  const remarks = useAsync(
    () =>
      before && name
        ? collectRemarks({ program: before.session.program, before: before.actions, step: name })
        : undefined,
    [before, name],
  );
  if (!name) {
    return (
      <Empty title={step ? "This step is disabled" : "No step is selected"}>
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
          ...kindNames.map((value) => ({ value, label: `${kinds[value].title} ${formatCount(ofKind(value).length)}` })),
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
