// What the selected step changed, or how its state differs from any other.
import { baselineStep } from "phasewalk";
import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { ComparisonView } from "../../diff/diff-view.tsx";
import { compareOnWorker } from "../../diff/index.ts";
import { CodeFormChoice, codeForm, codeOf } from "../../panel-parts/code-form.tsx";
import { describeStep } from "../../panel-parts/describe-step.ts";
import { marksOf, NamesWarning, Printed, usePassReport } from "../../panel-parts/step-output.tsx";
import { type State, selected, session, setting, shown, steps, trace } from "../../state/index.ts";
import { CodeView } from "../../ui/editor/code-view.tsx";
import { Await, Empty, formatCount, Loading, Note, Panel, Select, useAsync } from "../../ui/index.ts";
import { Welcome } from "./welcome.tsx";

/** A position in the sequence, one of LLVM's levels, or nothing for the state before the step. */
const from = setting("from", "");
const levels = ["Oz", "O3"];
/** Of a long sequence, the steps this far from the selected one are offered. */
const reach = 250;

function Difference({ state, other }: { state: State; other: State | string }): JSX.Element {
  const language = codeForm.value;
  const result = useAsync(
    async (stop) => {
      // Machine code is compared with clang's, even where instructions are compared with those of opt.
      const stepOf = (level: string): string =>
        language === "asm" ? baselineStep(level) : state.session.baselineStep(level);
      const earlier = typeof other === "string" ? await state.session.stateAfter([stepOf(other)]) : other;
      const [before, after] = await Promise.all([codeOf(earlier, language), codeOf(state, language)]);
      stop.throwIfAborted();
      return compareOnWorker(before, after, language);
    },
    [state, other, language],
  );
  return (
    <Await result={result}>
      {(comparison) => <ComparisonView label="Difference" comparison={comparison} language={language} />}
    </Await>
  );
}

export default function ChangesPanel(): JSX.Element {
  const position = selected.value;
  const state = shown.value;
  const options = [
    { value: "", label: "the state before" },
    { value: "0", label: "the start" },
    ...levels.map((level) => ({ value: level, label: `-${level}` })),
    ...steps.value
      .map(({ name }, index) => ({ value: String(index + 1), label: `${index + 1}. ${name}`, group: "After step" }))
      .filter(({ value }) => Math.abs(Number(value) - position) < reach || value === from.value),
  ];
  const chosen = options.find(({ value }) => value === from.value)?.value ?? "";
  const report = usePassReport(position).value;
  const marks = useMemo(() => report && marksOf(report), [report]);
  const showsStart = state && position === 0 && (chosen === "" || chosen === "0");
  if (showsStart || !session.value) return <Welcome start={state} />;

  const step = steps.value[position - 1];
  const other = levels.includes(chosen) ? chosen : trace.value[chosen ? Number(chosen) : position - 1]?.state;
  const description = step && describeStep(step.name);
  const error = trace.value[position]?.error;
  const hasRun = !error && !step?.disabled;
  const output = chosen === "" ? (report?.output ?? (hasRun ? state?.output : "")) : "";

  function content(): JSX.Element | null {
    if (!state || !other) return <Loading label="Running the passes…" />;
    if (chosen !== "") return <Difference state={state} other={other} />;
    if (step?.disabled) return <Empty title="This step is off">Enable it to see what it changes.</Empty>;
    if (report?.ir !== undefined && (report.fault || !state.changed)) {
      return (
        <>
          {report.fault && <Note kind="error">The pass left {report.fault}</Note>}
          <CodeView label="IR after the pass" language="ir" text={report.ir} marks={marks} reveal={marks?.[0]} />
        </>
      );
    }
    if (error) return <Empty title="This step failed">{error}</Empty>;
    if (state.changed) return <Difference state={state} other={other} />;
    if (output) return null;
    return (
      <Empty title="This step changed nothing">
        <p>It found nothing to do here. After other passes it may: try moving it.</p>
      </Empty>
    );
  }

  return (
    <Panel
      fill
      toolbar={
        <>
          <p class="toolbar-title">
            <b class="mono">{step?.name ?? "Start"}</b>{" "}
            {state?.changed && state !== other && chosen === "" && (
              <span class="hint">reward {formatCount(state.reward)}</span>
            )}
            {description && <span class="hint toolbar-subtitle">{description}</span>}
          </p>
          <Select
            label="Against"
            value={chosen}
            options={options}
            onChange={(value) => {
              from.value = value;
            }}
          />
          <CodeFormChoice />
        </>
      }
    >
      <NamesWarning report={report} />
      {output && (
        <div class="step-output">
          <Printed label="What the step printed" text={output} />
        </div>
      )}
      {content()}
    </Panel>
  );
}
