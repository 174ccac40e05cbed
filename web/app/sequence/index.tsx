// The card that holds the sequence: as a timeline, or as text.
import "./sequence.css";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { canRedo, canUndo, draft, redo, rules, setSequence, steps, undo } from "../state/index.ts";
import { Button } from "../ui/index.ts";
import { showView } from "../ui/show-view.ts";
import { CheckLine } from "./check-line.tsx";
import { MinimiseButton, MinimiseOutcome } from "./minimise.tsx";
import { TextForm } from "./text-form.tsx";
import { Timeline } from "./timeline.tsx";

export function Sequence(): JSX.Element {
  const [isAskedFor, setAskedFor] = useState(false);
  const isText = isAskedFor || draft.value !== undefined;
  const setText = (isOpen: boolean): void => {
    draft.value = undefined;
    setAskedFor(isOpen);
  };
  return (
    <section class="card sequence" aria-label="Sequence">
      <div class="card-head">
        <h2>Sequence</h2>
        <Button icon="undo" label="Undo" title="Undo (Ctrl+Z)" disabled={!canUndo.value} onClick={undo} />
        <Button icon="redo" label="Redo" title="Redo (Ctrl+Shift+Z)" disabled={!canRedo.value} onClick={redo} />
        <Button icon="edit" label="Edit as text" pressed={isText} onClick={() => setText(!isText)} />
        <Button
          icon="trash"
          label="Remove all steps"
          disabled={steps.value.length === 0}
          onClick={() => setSequence([])}
        />
      </div>
      {isText ? <TextForm onClose={() => setText(false)} /> : <Timeline />}
      <CheckLine />
      <MinimiseOutcome />
      {!isText && (
        <div class="sequence-foot">
          {rules.value.searches && <MinimiseButton />}
          <Button
            kind="quiet"
            icon="branch"
            title="Every sequence that you have tried"
            onClick={() => showView("branches")}
          >
            Branches
          </Button>
        </div>
      )}
    </section>
  );
}
