// Your programs: what the user typed, dropped or edited, and the results of their searches.
import "./kept.css";
import type { JSX } from "preact";
import { earlierLimits, earlierVersions, keptPrograms, keptResults, mostKeptResults } from "../../state/index.ts";
import { Panel, Section } from "../../ui/index.ts";
import { ProgramRow } from "./program-row.tsx";
import { ResultRow } from "./result-row.tsx";
import { Rows } from "./rows.tsx";

export default function KeptPanel(): JSX.Element {
  const earlier = earlierVersions.value;
  return (
    <Panel>
      <Section
        title="Your programs"
        hint="Each program that you type, paste, drop or edit is kept in this browser, with its options and steps. Export one to keep it elsewhere."
      >
        {keptPrograms.value.length === 0 && (
          <p class="muted">None yet. Edit under Source, or paste or drop your code.</p>
        )}
        <Rows label="Your programs" items={keptPrograms.value} Row={ProgramRow} />
        {earlier.length > 0 && (
          <details>
            <summary>Earlier versions ({earlier.length})</summary>
            <p class="hint">From before a file was replaced or removed. The last {earlierLimits.count} are kept.</p>
            <Rows label="Earlier versions" items={earlier} Row={ProgramRow} />
          </details>
        )}
      </Section>
      {keptResults.value.length > 0 && (
        <Section
          title="Your results"
          hint={`Each algorithm's last ${mostKeptResults} results and its best, for each program and reward. Opening one brings back its program and settings.`}
        >
          <Rows label="Your results" items={keptResults.value} Row={ResultRow} />
        </Section>
      )}
    </Panel>
  );
}
