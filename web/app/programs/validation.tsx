// The verdict on a sequence, for the timeline, the Run view and the result of a search.
import "./validation.css";
import { batch } from "@preact/signals";
import type { SearchResult, Validation } from "phasewalk";
import type { ComponentChildren, JSX } from "preact";
import { changeSetting, positionOfCulprit, reward, rules, select } from "../state/index.ts";
import { formatCount, Note } from "../ui/index.ts";
import { LabelledTexts } from "../ui/labelled-texts.tsx";
import { showView } from "../ui/show-view.ts";

const kinds = { passed: "info", failed: "error", "not-checked": "warning" } as const;

/** The function, the input and both results. What running `main` found is told in sentences. */
export function Difference({ validation: { difference, errors } }: { validation: Validation }): JSX.Element | null {
  if (rules.value.hidesCounterexample) return <p>In this lesson, the input is yours to find.</p>;
  if (!difference) return errors.length > 0 ? <p>{errors.join("\n")}</p> : null;
  const rows = [
    ["Function", difference.function],
    ["Input", difference.input],
    ["Before", difference.before],
    ["After", difference.after],
  ];
  return <LabelledTexts class="difference" rows={rows} />;
}

/** For a verdict on the page's own sequence. The view starts on an input that the selected step gets wrong. */
export function WrongStep({ validation }: { validation: Validation }): JSX.Element {
  const stepThrough = (): void =>
    batch(() => {
      select(positionOfCulprit(validation));
      for (const key of ["walk-of", "walk-input", "walk-arguments"]) changeSetting(key, undefined);
      showView("walk");
    });
  return (
    <Note kind="error">
      <b>This step changes what the program does.</b>
      <Difference validation={validation} />
      {validation.difference?.input && !rules.value.hidesCounterexample && (
        <button type="button" class="link-button" onClick={stepThrough}>
          Step through both runs
        </button>
      )}
    </Note>
  );
}

export function Verdict({ validation, actions }: { validation: Validation; actions?: ComponentChildren }): JSX.Element {
  return (
    <Note kind={kinds[validation.status]} actions={actions}>
      <div data-testid="validation" data-status={validation.status}>
        {validation.summary}
        <Difference validation={validation} />
      </div>
    </Note>
  );
}

export function SearchVerdict({ result: { validation, rejected = [] } }: { result: SearchResult }): JSX.Element {
  if (!validation) return <Note kind="warning">Not checked. This answer may be wrong code.</Note>;
  return (
    <>
      <Verdict validation={validation} />
      {rejected.map(({ cost, culprit, reason }) => (
        <details key={culprit} class="rejected">
          <summary>
            An answer of {formatCount(cost)} {reward.value.unit} was rejected, for its step <code>{culprit}</code>.
          </summary>
          <p class="hint">{reason}</p>
        </details>
      ))}
    </>
  );
}
