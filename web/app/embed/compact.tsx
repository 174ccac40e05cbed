// The compact view: the score, the steps in one row, and the link's view without its tabs.
import "./compact.css";
import { catalog, nameOfProgram } from "phasewalk";
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { type PanelRow, panels } from "../panels/table.ts";
import { Downloads } from "../programs/downloads.tsx";
import { TargetChooser } from "../programs/target-chooser.tsx";
import { Notices } from "../shell/notices.tsx";
import { OpenPanel } from "../shell/views.tsx";
import {
  canUndo,
  choice,
  currentLink,
  insertSteps,
  removeStep,
  reward,
  select,
  selected,
  shown,
  steps,
  trace,
  undo,
  view,
} from "../state/index.ts";
import { Button, Delta, formatAgainst, formatCount, Select } from "../ui/index.ts";

function fullLink(): string | undefined {
  try {
    return currentLink().replace("&embed=1", "");
  } catch {
    // The program is too large for a link.
    return undefined;
  }
}

function Head(): JSX.Element {
  const state = shown.value;
  const oz = state?.session.baselines.value?.Oz;
  const { unit, cost } = reward.value;
  return (
    <header class="compact-head">
      <h1>{nameOfProgram(choice.value.program) || choice.value.benchmark}</h1>
      <TargetChooser />
      <p class="spacer" role="status">
        {state && (
          <>
            {cost !== "IrInstructionCount" && `${formatCount(state.cost)} ${unit}, `}
            <b data-testid="instruction-count">{state.instructions}</b> instructions{" "}
            {oz !== undefined && <span class="hint">{formatAgainst(state.cost, oz, "-Oz", unit)}</span>}
          </>
        )}
      </p>
      <a href={fullLink()} target="_blank" rel="noopener">
        Open in Phasewalk
      </a>
    </header>
  );
}

function Chip({ position, name }: { position: number; name: string }): JSX.Element {
  const item = useRef<HTMLLIElement>(null);
  const isSelected = selected.value === position;
  // scrollIntoView would scroll the page around the frame too.
  useLayoutEffect(() => {
    if (isSelected) item.current?.parentElement?.scrollTo({ left: item.current.offsetLeft - 80 });
  }, [isSelected]);
  const [before, after] = [trace.value[position - 1], trace.value[position]];
  const isOff = steps.value[position - 1]?.disabled;
  return (
    <li ref={item}>
      <Button pressed={isSelected} title={after?.error} onClick={() => select(position)}>
        <span class={position > 0 ? "mono step-name" : undefined}>{name}</span>
        {isOff && <span class="muted">off</span>}
        {after?.error && <span class="bad">failed</span>}
        {before && after && !after.error && !isOff && <Delta change={after.state.cost - before.state.cost} />}
      </Button>
    </li>
  );
}

const passes = catalog.actions.map(({ name, group }) => ({ value: name, label: name, group }));

function Steps(): JSX.Element {
  const position = selected.value;
  return (
    <div class="compact-steps">
      <ol aria-label="Steps">
        <Chip position={0} name="Start" />
        {steps.value.map(({ id, name }, index) => (
          <Chip key={id} position={index + 1} name={name} />
        ))}
      </ol>
      <Select
        label="Add a pass"
        hideLabel
        value=""
        options={[{ value: "", label: "Add a pass…" }, ...passes]}
        onChange={(name) => insertSteps([name])}
      />
      <Button
        icon="trash"
        label="Remove this step"
        disabled={position === 0}
        onClick={() => removeStep(position - 1)}
      />
      <Button icon="undo" label="Undo" disabled={!canUndo.value} onClick={undo} />
    </div>
  );
}

export function Compact(): JSX.Element {
  const row = panels.find(({ id }) => id === view.value.toLowerCase()) ?? (panels[0] as PanelRow);
  return (
    <main class="card compact">
      <Head />
      <Steps />
      <Notices />
      <section class="view" aria-label={row.title}>
        <OpenPanel key={row.id} row={row} />
      </section>
      <Downloads />
    </main>
  );
}
