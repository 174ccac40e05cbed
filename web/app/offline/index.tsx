// The header's button for working offline. Storing begins once a state is shown, so it never slows the first one.
import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { shown } from "../state/index.ts";
import { Button, notifyOfImport } from "../ui/index.ts";
import { hasUpdate } from "./signals.ts";

const load = () => import("./dialog.tsx");
let hasStarted = false;

export function OfflineButton(): JSX.Element {
  const [parts, setParts] = useState<Awaited<ReturnType<typeof load>> | undefined>(undefined);
  const state = shown.value;
  useEffect(() => {
    if (!state || hasStarted) return;
    hasStarted = true;
    load().then(
      ({ start }) => start(),
      () => (hasStarted = false),
    );
  }, [state]);
  const open = (): void => void load().then(setParts, notifyOfImport);
  return (
    <>
      {hasUpdate.value ? (
        <Button icon="cloud" kind="primary" title="A new version is ready" onClick={open}>
          Update
        </Button>
      ) : (
        <Button icon="cloud" label="Use offline" onClick={open} />
      )}
      {parts && <parts.OfflineDialog onClose={() => setParts(undefined)} />}
    </>
  );
}
