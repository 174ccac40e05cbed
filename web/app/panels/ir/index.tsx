// The whole module in the selected state, as IR or as assembly.
import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import { functionStarts } from "../../diff/parts.ts";
import { CodeFormChoice, codeForm, codeOf } from "../../panel-parts/code-form.tsx";
import { marksOf, usePassReport } from "../../panel-parts/step-output.tsx";
import { selected, session } from "../../state/index.ts";
import { CodeView } from "../../ui/editor/code-view.tsx";
import { Await, Button, Panel, Select, saveFile, stemOf, useShown } from "../../ui/index.ts";

export default function CodePanel(): JSX.Element {
  const form = codeForm.value;
  const code = useShown((state) => codeOf(state, form), [form]);
  const [wanted, setWanted] = useState("");
  const lines = useMemo(() => functionStarts(code.value ?? "", form), [code]);
  const report = usePassReport(selected.value).value;
  const marks = useMemo(() => (report && report.ir === code.value ? marksOf(report) : undefined), [report, code]);
  const file = `${stemOf(session.value?.program.name ?? "")}.${form === "ir" ? "ll" : "s"}`;
  return (
    <Panel
      fill
      toolbar={
        <>
          <Select
            label="Go to"
            value={lines.has(wanted) ? wanted : ""}
            options={[{ value: "", label: "the top" }, ...lines.keys()]}
            onChange={setWanted}
          />
          <span class="spacer" />
          <CodeFormChoice />
          <Button
            icon="download"
            label={`Download ${file}`}
            disabled={code.value === undefined}
            onClick={() => saveFile(file, code.value ?? "", "text/plain")}
          />
        </>
      }
    >
      <Await result={code}>
        {(text) => (
          <CodeView
            label={form === "ir" ? "IR" : "Assembly"}
            language={form}
            text={text}
            marks={marks}
            line={lines.get(wanted) ?? 1}
          />
        )}
      </Await>
    </Panel>
  );
}
