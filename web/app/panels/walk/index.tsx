// One run of a function in the checker's interpreter, before and after the selected step. The interpreter contains the
// program, so this needs no click even for a program that came in a link.
import "./walk.css";
import { batch } from "@preact/signals";
import { stepThrough, type WalkedRun } from "phasewalk";
import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { setting, shown, shownBefore } from "../../state/index.ts";
import { useLatest } from "../../ui/hooks/use-latest.ts";
import { Await, Note, Panel, Select, useAsync } from "../../ui/index.ts";
import { RunPane } from "./run-pane.tsx";

const chosenFunction = setting("walk-of", "");
const chosenInput = setting("walk-input", "");
const typedArguments = setting("walk-arguments", "");

function Runs({ walk, step }: { walk: WalkedRun; step: string | undefined }): JSX.Element {
  const { before, after, differs } = walk;
  // A new key starts the panes at the beginning of a new run.
  const key = useMemo(() => ({}), [walk]);
  return (
    <>
      {differs && (
        <Note kind="error">
          On this input, {step} changes what the function does. Both runs are shown where that is first seen.
        </Note>
      )}
      {step && !after && (
        <Note>
          After {step}, this function is gone or may rely on its callers. Choose one that calls it to see both runs.
        </Note>
      )}
      <div class="walk-panes" key={key}>
        <RunPane title={step ? "Before the step," : "In this state,"} run={before} startsAtEnd={differs} />
        {after && <RunPane title="After the step," run={after} startsAtEnd={differs} />}
      </div>
    </>
  );
}

export default function WalkPanel(): JSX.Element {
  const state = shown.value;
  const earlier = shownBefore.value ?? state;
  const step = earlier === state ? undefined : state?.actions.at(-1);
  const [name, input, typed] = [chosenFunction.value, chosenInput.value, typedArguments.value];
  const result = useAsync(
    () =>
      state &&
      stepThrough({
        program: state.session.program,
        before: earlier?.actions,
        step,
        function: name || undefined,
        input: /^\d{1,4}$/.test(input) ? Number(input) : undefined,
        arguments: typed.trim() ? typed.replaceAll("−", "-").split(",") : [],
      }),
    [state, earlier, name, input, typed],
  );
  const latest = useLatest(result.value);
  const choose = (changes: [name: string, input: string, typed: string]): void =>
    batch(() => {
      [chosenFunction.value, chosenInput.value, typedArguments.value] = changes;
    });
  const current = latest?.function ?? name;
  const toolbar = (
    <>
      <Select
        label="Function"
        value={current}
        options={(latest?.functions ?? []).map((each) => ({ value: each.name, label: each.label }))}
        onChange={(other) => choose([other, "", ""])}
      />
      <Select
        label="Input"
        value={String(latest?.input ?? "")}
        options={(latest?.inputs ?? []).map((label, index) => ({ value: String(index), label }))}
        onChange={(other) => choose([current, other, ""])}
      />
      <label class="inline-field">
        <span class="muted">Own arguments</span>
        <input
          type="text"
          size={10}
          placeholder="12, 18"
          spellcheck={false}
          key={typed}
          defaultValue={typed}
          onChange={(event) => choose([current, input, event.currentTarget.value])}
        />
      </label>
    </>
  );
  return (
    <Panel fill toolbar={toolbar}>
      <Await result={result} label="Running it in the interpreter…">
        {(walk) => <Runs walk={walk} step={step} />}
      </Await>
    </Panel>
  );
}
