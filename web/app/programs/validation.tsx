// The verdict on a sequence, for the Run view and for the result of a search.
import type { Validation } from "phasewalk";
import type { ComponentChildren, JSX } from "preact";
import { Note } from "../ui/index.ts";

const kinds = { passed: "info", failed: "error", "not-checked": "warning" } as const;

export function Verdict({ validation, actions }: { validation: Validation; actions?: ComponentChildren }): JSX.Element {
  const { status, summary, errors } = validation;
  return (
    <Note kind={kinds[status]} actions={actions}>
      <span data-testid="validation" data-status={status}>
        {[summary, ...errors].join("\n")}
      </span>
    </Note>
  );
}
