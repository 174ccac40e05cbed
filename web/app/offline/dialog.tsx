// What is stored for use without a network, and the buttons to store more, to update and to install.
import "./dialog.css";
import { catalog } from "phasewalk";
import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { askToKeep, defaultTarget } from "../state/index.ts";
import { Button, Icon, Note, Section } from "../ui/index.ts";
import {
  applyUpdate,
  backEnds,
  build,
  frontEnd,
  isLacking,
  type Progress,
  page,
  refresh,
  storeBackEnds,
  storeFrontEnd,
} from "./control.ts";
import { type Build, bytesOf, type SiteFile } from "./files.ts";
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

const sizeOf = (files: SiteFile[]): string => `${Math.round(bytesOf(files) / 1e6)} MB`;

function Status({ title, progress, children }: Omit<PartProps, "hint" | "files">): JSX.Element {
  return (
    <span class="row" role="status" aria-label={title}>
      {progress.status === "storing" && <progress value={progress.share} aria-label="Storing" />}
      {progress.status === "stored" && (
        <span class="row good">
          <Icon name="check" /> Stored
        </span>
      )}
      {isLacking(progress) && children}
    </span>
  );
}

function Problem({ progress }: { progress: Progress }): JSX.Element | null {
  return progress.status === "failed" ? <Note kind="error">It could not be stored. {progress.error}</Note> : null;
}

function Part({ hint, files, ...status }: PartProps): JSX.Element {
  return (
    <Section title={status.title} hint={files ? `${hint} ${sizeOf(files)}.` : hint} actions={<Status {...status} />}>
      <Problem progress={status.progress} />
    </Section>
  );
}

function OtherTargets({ stored }: { stored: Build }): JSX.Element {
  const lacking = Object.keys(stored.backEnds).filter((name) => isLacking(backEnds.value[name]));
  const storing = (names: string[]) => (): void => {
    askToKeep();
    void storeBackEnds(stored, names);
  };
  const all = lacking.length > 1 && (
    <Button icon="download" onClick={storing(lacking)}>
      Store all ({sizeOf(lacking.flatMap((name) => stored.backEnds[name] ?? []))})
    </Button>
  );
  return (
    <Section title="The other targets" hint="Each is also stored when you first use it." actions={all}>
      <ul class="offline-targets">
        {Object.entries(stored.backEnds).map(([name, files]) => {
          const targets = catalog.targets.filter(({ backEnd }) => backEnd === name);
          const title = targets.map((target) => target.name).join(" and ");
          const progress = backEnds.value[name] ?? { status: "absent" };
          return (
            <li key={name}>
              <div class="row">
                <span class="spacer">
                  {title} <span class="hint">{sizeOf(files)}</span>
                </span>
                <Status title={title} progress={progress}>
                  <Button icon="download" label={`Store ${title}`} onClick={storing([name])}>
                    Store
                  </Button>
                </Status>
              </div>
              <Problem progress={progress} />
            </li>
          );
        })}
      </ul>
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
  const storeCompiler = (): void => {
    askToKeep();
    if (stored) void storeFrontEnd(stored);
  };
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
          hint={`LLVM for ${defaultTarget.name}, every view and the bundled programs.`}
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
          <Button icon="download" disabled={!stored} onClick={storeCompiler}>
            Store it
          </Button>
        </Part>
        {stored && <OtherTargets stored={stored} />}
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
