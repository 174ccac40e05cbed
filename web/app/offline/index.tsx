// The header's buttons for working offline. Storing begins once a state is shown and LLVM has arrived, so that it
// does not share the line with them.
import { signal } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import { restOfLlvmHasEnded, shown } from "../state/index.ts";
import { Button, notifyOfImport } from "../ui/index.ts";
import { hasUpdate } from "./signals.ts";

const load = () => import("./dialog.tsx");
/** It is set while the dialog is open. */
const opened = signal<Awaited<ReturnType<typeof load>> | undefined>(undefined);
const open = (): void => void load().then((parts) => (opened.value = parts), notifyOfImport);
let hasStarted = false;

export function OfflineButton(): JSX.Element {
  return (
    <Button icon="cloud" onClick={open}>
      Use offline
    </Button>
  );
}

export function UpdateButton(): JSX.Element | null {
  if (!hasUpdate.value) return null;
  return (
    <Button icon="cloud" kind="primary" title="A new version is ready" onClick={open}>
      Update
    </Button>
  );
}

/** Starts the storing, and holds the dialog. */
export function OfflineParts(): JSX.Element | undefined {
  const state = restOfLlvmHasEnded.value ? shown.value : undefined;
  useEffect(() => {
    if (!state || hasStarted) return;
    hasStarted = true;
    load().then(
      ({ start }) => start(),
      () => (hasStarted = false),
    );
  }, [state]);
  const parts = opened.value;
  return parts && <parts.OfflineDialog onClose={() => (opened.value = undefined)} />;
}
