// What stands in a view's place while it is empty, loading or broken.
import type { ComponentChildren, JSX } from "preact";
import { Button } from "./controls.tsx";
import type { Async } from "./hooks/use-async.ts";
import { Icon } from "./icons.tsx";

export function Empty({ title, children }: { title: string; children?: ComponentChildren }): JSX.Element {
  return (
    <div class="placeholder">
      <p class="placeholder-title">{title}</p>
      {children}
    </div>
  );
}

/** It fades in late, so that a short wait shows nothing. `share` runs from 0 to 1. */
export function Loading({ label = "Working…", share }: { label?: string; share?: number | undefined }): JSX.Element {
  return (
    <div class="placeholder loading" role="status">
      {share === undefined ? <span class="spinner" /> : <progress value={share} aria-label={label} />}
      <p>{label}</p>
    </div>
  );
}

interface NoteProps {
  kind?: "info" | "warning" | "error";
  children: ComponentChildren;
  /** Buttons at its end. */
  actions?: ComponentChildren;
}

export function Note({ kind = "info", children, actions }: NoteProps): JSX.Element {
  return (
    <div class={`note ${kind}`}>
      <Icon name={kind === "info" ? "info" : "warning"} />
      <div class="note-text" role={kind === "error" ? "alert" : "status"}>
        {children}
      </div>
      {actions}
    </div>
  );
}

/** `retry` is for an error that need not come again, such as a download that broke off or a worker that ran out of memory. */
export function Failure({ error, retry }: { error: ComponentChildren; retry: (() => void) | undefined }): JSX.Element {
  return (
    <Note kind="error" actions={retry && <Button onClick={retry}>Try again</Button>}>
      {error}
    </Note>
  );
}

interface AwaitProps<Value> {
  result: Async<Value>;
  label?: string;
  children: (value: Value) => ComponentChildren;
}

export function Await<Value>({ result, label, children }: AwaitProps<Value>): ComponentChildren {
  if (result.status === "pending") return <Loading label={label} />;
  return result.status === "failed" ? <Failure {...result} /> : children(result.value);
}
