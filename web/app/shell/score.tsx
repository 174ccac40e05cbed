// The selected state's cost, beside LLVM's own levels.
import { type Baseline, findTarget } from "phasewalk";
import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import { BeatOz } from "../searching/beat-oz.tsx";
import {
  firstScreen,
  loadError,
  reward,
  type State,
  selected,
  session,
  shown,
  steps,
  taskRules,
  wrongPosition,
} from "../state/index.ts";
import { useLatest } from "../ui/hooks/use-latest.ts";
import { formatAgainst, formatCount, useShown } from "../ui/index.ts";
import { GoalChoice } from "./goal-choice.tsx";

const levels: Baseline[] = ["O0", "O3", "Oz"];
const bytesPauseMilliseconds = 400;

/** Stands for a figure that is on its way, or that will not come. */
const noFigure = (): string => (loadError.value ? "–" : "…");

function Bars({ cost }: { cost: number | undefined }): JSX.Element {
  const baselines = session.value?.baselines.value ?? firstScreen.value?.baselines;
  const rows = [
    { name: "Yours", value: cost },
    ...levels.map((level) => ({ name: `-${level}`, value: baselines?.[level] })),
  ];
  const most = Math.max(1, ...rows.map(({ value }) => value ?? 0));
  return (
    <dl class="bars">
      {rows.map(({ name, value }) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd data-testid={`cost${name}`}>
            <span class="bar-track">
              <span class="bar" style={{ scale: `${(value ?? 0) / most} 1` }} />
            </span>
            <span class="bar-value">{value === undefined ? noFigure() : formatCount(value)}</span>
          </dd>
        </div>
      ))}
    </dl>
  );
}

/** Fewer instructions can be more bytes, so a score in instructions shows both. */
function Bytes(): JSX.Element | null {
  const sizes = useShown(async (state, stop) => {
    if (!findTarget(state.session.program.triple)) return undefined;
    // Stepping quickly through a sequence should not wait for code generation.
    await new Promise((resolve) => setTimeout(resolve, bytesPauseMilliseconds));
    stop.throwIfAborted();
    return Promise.all(
      ["CodeSizeBytes", "CodeSizeOz"].map(async (name) => Number(await state.session.observe(state, name))),
    );
  });
  const [bytes, oz] = useLatest(sizes.value) ?? [];
  if (sizes.status === "failed") return null;
  // The line keeps its room, so that the views below do not move when the figure arrives.
  if (bytes === undefined || oz === undefined)
    return sizes.status === "pending" ? <p class="hint muted">Counting bytes…</p> : null;
  return (
    <p class={sizes.status === "pending" ? "hint muted" : "hint"} data-testid="bytes">
      {formatCount(bytes)} bytes, {formatAgainst(bytes, oz, "-Oz")}
    </p>
  );
}

export function Score(): JSX.Element {
  const state = shown.value;
  // While a step runs the last figures stay, greyed, so that nothing flickers.
  const latest = useRef<State | undefined>(undefined);
  if (state || latest.current?.session !== session.value) latest.current = state;
  const figures = latest.current;
  const { unit, cost: costName, description } = reward.value;
  const countsInstructions = costName === "IrInstructionCount";
  const level = reward.value.name.endsWith("O3") ? "O3" : "Oz";
  const rival = session.value?.baselines.value?.[level];
  const caveat = session.value?.caveat.value;
  const isWrong = wrongPosition.value >= 0 && selected.value >= wrongPosition.value;
  // Before LLVM has arrived, only the cost of the start is known.
  const cost = figures?.cost ?? (steps.value.length === 0 ? firstScreen.value?.baselines.O0 : undefined);
  const instructions = <span data-testid="instruction-count">{state?.instructions}</span>;
  return (
    <section class="card score" aria-label="Score" aria-busy={!state && !loadError.value}>
      {!taskRules.value && <GoalChoice />}
      <div class="score-figures" role="status">
        <p>
          <span class="score-cost">
            {countsInstructions && instructions}
            {!(countsInstructions && state) && <span class={state ? undefined : "muted"}>{cost ?? noFigure()}</span>}
          </span>{" "}
          {unit}
          {!countsInstructions && <span class="hint"> from {instructions} instructions</span>}
        </p>
        <p class="score-verdict">
          {loadError.value && <span class="bad">The program does not load.</span>}
          {isWrong && <span class="bad">Wrong code, so no gain counts.</span>}
          {figures && rival !== undefined && !isWrong && (
            <span class={figures.cost < rival ? "good" : undefined}>
              {formatAgainst(figures.cost, rival, `-${level}`, unit)}
            </span>
          )}
          {figures && (
            <span class="hint" title={description}>
              reward <span data-testid="reward">{formatCount(figures.totalReward)}</span>
            </span>
          )}
        </p>
        {countsInstructions && !taskRules.value && !loadError.value && <Bytes key={session.value?.program.id} />}
      </div>
      <Bars cost={cost} />
      {!taskRules.value && <BeatOz />}
      {caveat && <p class="hint score-caveat">{caveat}</p>}
    </section>
  );
}
