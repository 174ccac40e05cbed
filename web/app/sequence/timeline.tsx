// The start, and each step with what it did to the cost. It is one stop for the Tab key.
import { useComputed } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { WrongStep } from "../programs/validation.tsx";
import {
  loadError,
  moveStep,
  removeStep,
  retrySteps,
  type Step,
  select,
  selected,
  sequenceCheck,
  session,
  steps,
  toggleStep,
  trace,
  wrongPosition,
} from "../state/index.ts";
import { Button, Delta, Failure, formatCount, plural } from "../ui/index.ts";
import { beginDrag, drag } from "./drag.ts";

/** Of a long sequence, the steps this far from the selected one are drawn. */
const reach = 100;

function StepRow({ step, index }: { step: Step; index: number }): JSX.Element {
  // Each row redraws only when its own outcome or selection changes.
  const outcome = useComputed(() => trace.value[index + 1]).value;
  const before = useComputed(() => trace.value[index]?.state).value;
  const isSelected = useComputed(() => selected.value === index + 1).value;
  const wrong = useComputed(() => (wrongPosition.value === index + 1 ? sequenceCheck.value : undefined)).value;
  const dragRole = useComputed(() => {
    const { from, to } = drag.value ?? {};
    if (from === index) return "held";
    return to === index && from !== undefined ? (from < index ? "drop-after" : "drop-before") : "";
  }).value;
  const { name, disabled } = step;
  const state = disabled || outcome?.error ? undefined : outcome?.state;
  const look = disabled ? "disabled" : state && !state.changed ? "no-op" : "";
  const tabIndex = isSelected ? 0 : -1;
  return (
    <li data-index={index} class={`${look} ${dragRole}`}>
      <div class={isSelected ? "step selected" : "step"}>
        <button
          type="button"
          class="step-main"
          tabIndex={tabIndex}
          aria-current={isSelected ? "step" : undefined}
          title={state ? `${name}: ${formatCount(state.cost)} left, reward ${formatCount(state.reward)}` : name}
          onClick={() => select(index + 1)}
          onPointerDown={(event) => beginDrag(event, index)}
        >
          <span class="step-number">{index + 1}</span> <span class="step-name">{name}</span>{" "}
          <span class="step-effect">
            {disabled ? (
              "off"
            ) : outcome?.error ? (
              <span class="bad">failed</span>
            ) : wrong ? (
              <span class="bad">wrong code</span>
            ) : state?.changed && before ? (
              <Delta change={state.cost - before.cost} />
            ) : state ? (
              state.output ? (
                "prints"
              ) : (
                "no-op"
              )
            ) : loadError.value ? (
              "–"
            ) : (
              "…"
            )}
          </span>
        </button>
        <span class="step-tools">
          <Button
            icon={disabled ? "eye-off" : "eye"}
            label={`${disabled ? "Enable" : "Disable"} step ${index + 1}`}
            tabIndex={tabIndex}
            onClick={() => toggleStep(index)}
          />
          <Button
            once
            icon="close"
            label={`Remove step ${index + 1}`}
            tabIndex={tabIndex}
            onClick={() => removeStep(index)}
          />
        </span>
      </div>
      {outcome?.error && <Failure error={`${outcome.error}\nThe step is passed over.`} retry={retrySteps} />}
      {wrong && <WrongStep validation={wrong} />}
    </li>
  );
}

function commandFor({ key, altKey }: KeyboardEvent): (() => unknown) | undefined {
  const position = selected.peek();
  const index = position - 1;
  const by = { ArrowUp: -1, ArrowDown: 1 }[key];
  if (by) return altKey ? () => moveStep(index, index + by, position + by) : () => select(position + by);
  if (altKey) return undefined;
  if (key === "Home" || key === "End") return () => select(key === "Home" ? 0 : Number.POSITIVE_INFINITY);
  if (index < 0) return undefined;
  if (key === "Delete" || key === "Backspace") return () => removeStep(index);
  return key.toLowerCase() === "d" ? () => toggleStep(index) : undefined;
}

function Farther({ count, position }: { count: number; position: number }): JSX.Element | null {
  if (count <= 0) return null;
  return (
    <li class="step-farther">
      <button type="button" class="link-button" onClick={() => select(position)}>
        {plural(count, "more step")}
      </button>
    </li>
  );
}

export function Timeline(): JSX.Element {
  const list = useRef<HTMLOListElement>(null);
  const all = steps.value;
  const position = selected.value;
  const current = (): HTMLElement | null | undefined => list.current?.querySelector("[aria-current]");

  // The focused row may be moved or removed by this very drawing.
  const hadFocus = list.current?.contains(document.activeElement);
  useLayoutEffect(() => {
    if (hadFocus) queueMicrotask(() => current()?.focus({ preventScroll: true }));
  }, [all, position]);
  useEffect(() => {
    // It is called at once, and again when the verdict below takes some of the list's room.
    const resizes = new ResizeObserver(() => {
      // Unlike scrollIntoView, this leaves the page itself where it is.
      const [frame, row] = [list.current, current()].map((element) => element?.getBoundingClientRect());
      if (frame && row)
        list.current?.scrollBy(0, Math.min(0, row.top - frame.top) + Math.max(0, row.bottom + 6 - frame.bottom));
    });
    resizes.observe(list.current as HTMLElement);
    return () => resizes.disconnect();
  }, [all, position]);

  const onKeyDown = (event: KeyboardEvent): void => {
    const command = event.ctrlKey || event.metaKey ? undefined : commandFor(event);
    if (!command) return;
    event.preventDefault();
    command();
  };
  const first = Math.max(0, position - reach);
  const end = position + reach;
  const startCost = session.value?.start.cost;
  return (
    <>
      <ol class="timeline" aria-label="Steps" ref={list} onKeyDown={onKeyDown}>
        <li>
          <div class={position === 0 ? "step selected" : "step"}>
            <button
              type="button"
              class="step-main"
              tabIndex={position === 0 ? 0 : -1}
              aria-current={position === 0 ? "step" : undefined}
              onClick={() => select(0)}
            >
              <span class="step-number" /> <span class="step-start">Start</span>{" "}
              <span class="step-effect">{startCost !== undefined && formatCount(startCost)}</span>
            </button>
          </div>
        </li>
        <Farther count={first} position={first} />
        {all.slice(first, end).map((step, offset) => (
          <StepRow key={`${step.id} ${first + offset}`} step={step} index={first + offset} />
        ))}
        <Farther count={all.length - end} position={end + 1} />
      </ol>
      <p class="hint timeline-hint">
        {all.length === 0 ? (
          "No steps yet. Click a pass to run it."
        ) : (
          <>
            Drag a step, or press <kbd>Alt</kbd> <kbd>↑</kbd> <kbd>↓</kbd>, to move it. New passes go after the selected
            step.
          </>
        )}
      </p>
    </>
  );
}
