// The button that names the program's target, and the list that it opens.
//
// It is no <select>, because an arrow key changes the value of one at once, and each target on the way would download
// its back end.
import "./target-chooser.css";
import { catalog, findByName, type TargetInfo } from "phasewalk";
import type { JSX } from "preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { currentTarget, defaultTarget, editedChoice, isIr, session, setTarget, taskRules } from "../state/index.ts";
import { Button, Icon, Note } from "../ui/index.ts";

function IrNote(): JSX.Element {
  const triple = session.value?.program.triple;
  const own = triple ? `This program's triple is ${triple}. ` : triple === "" ? "This program has no triple. " : "";
  return <Note>IR keeps its own target. {own}To choose one, open the C or C++ that the IR came from.</Note>;
}

function Row({ target, onChosen }: { target: TargetInfo; onChosen: () => void }): JSX.Element {
  const id = useId();
  const bundled = findByName(catalog.benchmarks, editedChoice.value.benchmark ?? "");
  const isMissing = bundled && !bundled.targets.includes(target.name);
  const isCurrent = target === currentTarget.value.row;
  const choose = (): void => {
    if (!isCurrent) setTarget(target.name);
    onChosen();
  };
  return (
    <button
      type="button"
      aria-label={target.name}
      aria-describedby={id}
      aria-pressed={isCurrent}
      disabled={isIr.value || isMissing}
      onClick={choose}
    >
      <b>{target.name}</b>
      <span id={id}>
        {target.description}
        {isMissing && ` ${bundled.file} is not bundled for it.`}
      </span>
      {isCurrent && <Icon name="check" />}
    </button>
  );
}

function moveFocus(event: KeyboardEvent): void {
  const rows = [...(event.currentTarget as HTMLElement).querySelectorAll<HTMLElement>(".targets :enabled")];
  const index = rows.indexOf(event.target as HTMLElement);
  const to = { ArrowUp: Math.max(0, index) - 1, ArrowDown: (index + 1) % rows.length, Home: 0, End: -1 }[event.key];
  if (to === undefined) return;
  event.preventDefault();
  rows.at(to)?.focus();
}

function TargetDialog({ onClose }: { onClose: () => void }): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    dialog.current?.showModal();
    dialog.current?.querySelector<HTMLElement>('[aria-pressed="true"]')?.focus();
  }, []);
  const close = (): void => dialog.current?.close();
  return (
    <dialog class="dialog" aria-label="Target" ref={dialog} onClose={onClose} onKeyDown={moveFocus} closedby="any">
      <div class="stack">
        <div class="section-head">
          <div>
            <h2>Target</h2>
            <p class="hint">
              The machine that the program is compiled for. Each target but {defaultTarget.name} downloads its part of
              LLVM when you first use it.
            </p>
          </div>
          <Button icon="close" label="Close" onClick={close} />
        </div>
        {isIr.value && <IrNote />}
        {taskRules.value && !isIr.value && (
          <Note>The open task counts only the work that is done on its own target.</Note>
        )}
        <div class="targets">
          {catalog.targets.map((target) => (
            <Row key={target.name} target={target} onChosen={close} />
          ))}
        </div>
      </div>
    </dialog>
  );
}

export function TargetChooser(): JSX.Element {
  const [isOpen, setOpen] = useState(false);
  const id = useId();
  const { name, row } = currentTarget.value;
  const shown = isIr.value ? `${name || (session.value ? "none" : "…")} (IR)` : name;
  return (
    <>
      <span class="inline-field target-chooser">
        <label for={id}>Target</label>
        <button
          id={id}
          type="button"
          class="button"
          aria-label={`Target: ${shown}`}
          aria-haspopup="dialog"
          title={isIr.value ? "IR keeps its own target." : row?.description}
          onClick={() => setOpen(true)}
        >
          <span>{shown}</span>
          <Icon name="down" />
        </button>
      </span>
      {isOpen && <TargetDialog onClose={() => setOpen(false)} />}
    </>
  );
}
