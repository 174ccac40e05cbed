// What is stored for use without a network, and the buttons to store more, to update and to install.
import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Button, Icon, Note, Section } from "../ui/index.ts";
import { applyUpdate, build, frontEnd, type Progress, page, refresh, storeFrontEnd } from "./control.ts";
import type { SiteFile } from "./files.ts";
import { hasUpdate, installOffer } from "./signals.ts";

export { start } from "./control.ts";

interface PartProps {
  title: string;
  hint: string;
  files: SiteFile[] | undefined;
  progress: Progress;
  /** The button that stores it. */
  children: ComponentChildren;
}

function Part({ title, hint, files, progress, children }: PartProps): JSX.Element {
  const size = files ? ` ${Math.round(files.reduce((sum, { bytes }) => sum + bytes, 0) / 1e6)} MB.` : "";
  const state = (
    <span class="row" role="status" aria-label={title}>
      {progress.status === "storing" && <progress value={progress.share} aria-label="Storing" />}
      {progress.status === "stored" && (
        <span class="row good">
          <Icon name="check" /> Stored
        </span>
      )}
      {(progress.status === "absent" || progress.status === "failed") && children}
    </span>
  );
  return (
    <Section title={title} hint={hint + size} actions={state}>
      {progress.status === "failed" && <Note kind="error">It could not be stored. {progress.error}</Note>}
    </Section>
  );
}

function Update(): JSX.Element {
  const [isRefused, setRefused] = useState(false);
  const button = (
    <Button kind="primary" onClick={async () => setRefused(!(await applyUpdate()))}>
      Reload to update
    </Button>
  );
  return (
    <Note kind={isRefused ? "warning" : "info"} actions={button}>
      {isRefused
        ? "Close Phasewalk's other tabs first. They still need this version's files."
        : "A new version is ready. Your program, steps and saved work stay. Anything that is running stops."}
    </Note>
  );
}

export function OfflineDialog({ onClose }: { onClose: () => void }): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    dialog.current?.showModal();
    void refresh();
  }, []);
  const stored = build.value;
  const offer = installOffer.value;
  const install = (): void => {
    void offer?.prompt();
    installOffer.value = undefined;
  };
  return (
    <dialog class="dialog" aria-label="Use offline" ref={dialog} onClose={onClose} closedby="any">
      <div class="stack">
        <div class="section-head">
          <div>
            <h2>Use offline</h2>
            <p class="hint">What is stored in this browser works at this address with no network.</p>
          </div>
          <Button icon="close" label="Close" onClick={() => dialog.current?.close()} />
        </div>
        {hasUpdate.value && <Update />}
        <Part
          title="The playground"
          hint="LLVM, every view and the bundled programs."
          files={stored?.files}
          progress={page.value}
        >
          {!hasUpdate.value && <Button onClick={refresh}>Try again</Button>}
        </Part>
        <Part
          title="The C and C++ front end"
          hint="To compile your own code, and to run programs."
          files={stored?.frontEnd}
          progress={frontEnd.value}
        >
          <Button icon="download" disabled={!stored} onClick={() => stored && storeFrontEnd(stored)}>
            Store it
          </Button>
        </Part>
        <Section
          title="Install"
          hint={`A window and an icon of its own.${offer ? "" : " Look for Install, or Add to Home Screen, in the browser's menu."}`}
          actions={offer && <Button onClick={install}>Install</Button>}
        >
          {null}
        </Section>
      </div>
    </dialog>
  );
}
