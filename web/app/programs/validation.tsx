// The verdict on a sequence, for the Run view and for the result of a search.
import { type SearchResult, type Validation, validate } from "phasewalk";
import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";
import { allowRunning, choice, hasCompiler, isHeld, reward, session } from "../state/index.ts";
import { Button, Note, useAsync } from "../ui/index.ts";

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

/** A check outlives the view that began it. */
const checks = new WeakMap<SearchResult, Promise<Validation>>();

function check(result: SearchResult): Promise<Validation> {
  const begun =
    checks.get(result) ?? validate({ ...choice.peek(), reward: reward.peek().name, actions: result.best.actions });
  checks.set(result, begun);
  begun.catch(() => checks.delete(result));
  return begun;
}

/** Why the check needs a click, if it does. */
function reasonToWait(): string | undefined {
  if (session.value?.program.whyNotRunnable) return undefined;
  if (isHeld.value) return "This program came in a link, so it runs only after your click.";
  return hasCompiler.value || choice.value.program
    ? undefined
    : "Validate runs the program before and after these steps. The first time, it downloads a linker.";
}

/** Validates the best sequence of a search of today's program and reward. */
export function SearchVerdict({ result }: { result: SearchResult }): JSX.Element {
  const [clicks, setClicks] = useState(0);
  const wait = checks.has(result) ? undefined : reasonToWait();
  const verdict = useAsync(() => (wait ? undefined : check(result)), [result, wait, clicks]);
  if (verdict.status === "done") return <Verdict validation={verdict.value} />;
  if (!wait && verdict.status === "pending") return <Note>Not final yet. Running the program before and after…</Note>;

  const start = (): void => {
    allowRunning();
    void check(result);
    setClicks(clicks + 1);
  };
  const summary = `Not checked yet. ${verdict.status === "failed" ? verdict.error : wait}`;
  return (
    <Verdict
      validation={{ status: "not-checked", summary, errors: [] }}
      actions={
        <Button icon="check" onClick={start}>
          Validate
        </Button>
      }
    />
  );
}
