// Running the selected state, and checking it against the unoptimised program.
import { type ExecuteOptions, type ExecuteResult, execute, type Validation, validate } from "phasewalk";
import type { JSX } from "preact";
import { useId, useState } from "preact/hooks";
import { Printed } from "../../panel-parts/step-output.tsx";
import { LoadErrorText } from "../../programs/load-error.tsx";
import { OptionField } from "../../programs/option-field.tsx";
import { Verdict } from "../../programs/validation.tsx";
import {
  allowRunning,
  applyEdits,
  editedChoice,
  editOptions,
  enabledNames,
  isHeld,
  isOpening,
  loadError,
  positionOfCulprit,
  retryLoading,
  reward,
  select,
  selected,
  session,
  shown,
  steps,
} from "../../state/index.ts";
import { Await, Button, Empty, Failure, formatCount, Note, Panel, plural, useAsync } from "../../ui/index.ts";

function Ran({ run }: { run: ExecuteResult }): JSX.Element {
  const { ending, summary, seconds, stdout, stderr } = run;
  return (
    <div class="stack">
      <Note kind={ending === "exit" ? "info" : ending === "stopped" ? "warning" : "error"}>
        {ending === "exit" ? `${summary} It took ${formatCount(Number((1000 * seconds).toPrecision(2)))} ms.` : summary}
      </Note>
      <Printed label="Standard output" text={stdout} />
      {stderr && <Printed label="Standard error" text={stderr} />}
    </div>
  );
}

function Checked({ validation }: { validation: Validation }): JSX.Element {
  const { culprit } = validation;
  const show = (): void => select(positionOfCulprit(validation));
  return <Verdict validation={validation} actions={culprit && <Button onClick={show}>Select that step</Button>} />;
}

interface Request {
  /** What it was made for. Its result is shown for nothing else. */
  choice: object;
  key: string;
  /** A failed validation holds of the steps up to its culprit too, so selecting that step keeps it in sight. */
  wrongKey?: string;
  stop: AbortController;
  start(signal: AbortSignal): Promise<ExecuteResult | Validation>;
}

export default function RunPanel(): JSX.Element {
  const inputId = useId();
  const choice = editedChoice.value;
  const actions = shown.value?.actions ?? enabledNames(steps.value.slice(0, selected.value));
  const keyOf = (steps: string[]): string => [reward.value.name, ...steps].join();
  const key = keyOf(actions);
  const [latest, setLatest] = useState<Request | undefined>(undefined);
  const isAsked = latest?.key === key || latest?.wrongKey === key;
  const request = latest?.choice === choice && isAsked ? latest : undefined;
  const result = useAsync(
    (left) => {
      left.addEventListener("abort", () => {
        request?.stop.abort();
        setLatest((now) => (now === request ? undefined : now));
      });
      return request?.start(request.stop.signal);
    },
    [request],
  );

  const ask = (call: (options: ExecuteOptions) => Promise<ExecuteResult | Validation>) => (): void => {
    allowRunning();
    applyEdits();
    const made: Request = {
      choice,
      key,
      stop: new AbortController(),
      async start(signal) {
        const outcome = await call({ ...choice, actions, reward: reward.peek().name, signal });
        if ("status" in outcome && outcome.culprit) made.wrongKey = keyOf(actions.slice(0, outcome.culprit.step));
        return outcome;
      },
    };
    setLatest(made);
  };
  const whyNot = session.value?.program.whyNotRunnable;
  const toolbar = (
    <>
      <Button kind="primary" icon="play" disabled={!!whyNot || isOpening.value} onClick={ask(execute)}>
        Run
      </Button>
      <Button icon="check" disabled={isOpening.value} onClick={ask(validate)}>
        Validate
      </Button>
      {request && result.status === "pending" && (
        <Button icon="stop" onClick={() => request.stop.abort()}>
          Stop
        </Button>
      )}
      <span class="hint">{actions.length > 0 ? `After ${plural(actions.length, "step")}` : "Before any pass"}</span>
    </>
  );
  return (
    <Panel toolbar={toolbar}>
      <div class="fields">
        <OptionField name="args" label="Arguments" placeholder="one 'two words'" />
        <OptionField name="runTimeout" label="Time limit in seconds" placeholder="5" />
        <div class="field wide">
          <label for={inputId}>Standard input</label>
          <textarea
            id={inputId}
            class="mono"
            rows={2}
            spellcheck={false}
            value={choice.stdin ?? ""}
            onInput={(event) => editOptions({ stdin: event.currentTarget.value || undefined })}
          />
        </div>
      </div>
      {request ? (
        <Await result={result} label="Running…">
          {(value) => ("status" in value ? <Checked validation={value} /> : <Ran run={value} />)}
        </Await>
      ) : loadError.value && !isHeld.value ? (
        <Failure error={<LoadErrorText />} retry={retryLoading} />
      ) : (
        <Empty title={whyNot ? "This program cannot run here" : "Nothing has run yet"}>
          <p>
            {whyNot
              ? `${whyNot} Validate still compares its functions with the original's, on inputs that it makes.`
              : "Run links the selected state and runs it in this tab, with no files and no network. Validate " +
                "checks that it computes, prints and exits as the unoptimised program does."}
          </p>
          {!whyNot && isHeld.value && <p>This program came in a link, so it waits for your click.</p>}
        </Empty>
      )}
    </Panel>
  );
}
