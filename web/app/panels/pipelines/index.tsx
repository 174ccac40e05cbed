// -Oz and -O3 opened up: the passes that they really run, each with its diff, beside the user's steps.
import "./pipelines.css";
import { type PassRun, type PassTrace, tracePasses } from "phasewalk";
import type { ComponentChildren, JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import { type State, select, selected, session, setting, shown, shownBefore, steps, trace } from "../../state/index.ts";
import { Await, Checkbox, Empty, formatCount, Panel, plural, Segmented, Select, useAsync } from "../../ui/index.ts";
import { PickList } from "../../ui/lists/pick-list.tsx";
import { BackEnd } from "./back-end.tsx";
import { Change, Column, chosenRun, Row, type RowProps } from "./parts.tsx";

const opened = setting("pipeline", "Oz", ["Oz", "O3", "step"]);
const stage = setting("stage", "ir", ["ir", "machine"]);

function placeOf({ scope, functions, loop }: PassRun): string {
  return scope === "module" ? "the module" : scope === "loop" ? `${functions}, loop ${loop}`.trim() : functions;
}

function OwnSteps({ isChosen, onChoose }: { isChosen: boolean; onChoose: () => void }): JSX.Element {
  const rows = steps.value.map(({ name, disabled }, index): RowProps => {
    const [before, after] = [trace.value[index]?.state, trace.value[index + 1]?.state];
    const change = before && after?.changed && after !== before ? after.instructions - before.instructions : undefined;
    return { number: index + 1, name, detail: disabled ? "disabled" : "", change, instructions: after?.instructions };
  });
  const end = rows.at(-1)?.instructions;
  return (
    <Column title="Your sequence" hint={plural(rows.length, "step") + (end ? `, ending at ${formatCount(end)}` : "")}>
      {rows.length === 0 ? (
        <p class="run-head hint">Add passes, and they will stand here.</p>
      ) : (
        <PickList
          label="Your steps"
          items={rows}
          chosen={isChosen ? selected.value - 1 : -1}
          onChoose={(index) => {
            onChoose();
            select(index + 1);
          }}
        >
          {(row) => <Row {...row} />}
        </PickList>
      )}
    </Column>
  );
}

function OwnChange(): ComponentChildren {
  const [before, after] = [shownBefore.value, shown.value];
  const texts = useAsync(
    () => before && after && Promise.all([before, after].map((state) => state.session.ir(state))),
    [before, after],
  );
  const title = `Your step ${selected.value}, ${steps.value[selected.value - 1]?.name}`;
  return (
    <Await result={texts}>{([before = "", after = ""]) => <Change title={title} code={{ before, after }} />}</Await>
  );
}

interface WalkProps {
  title: string;
  passes: PassTrace;
  withIdle: boolean;
  onlyIn: string;
}

function Walk({ title, passes, withIdle, onlyIn }: WalkProps): JSX.Element {
  const { runs } = passes;
  const [showsOwn, setShowsOwn] = useState(false);
  const isOwn = showsOwn && selected.value > 0;
  const listed = useMemo(
    () =>
      runs.flatMap((run, index) => ((withIdle || run.changed) && (!onlyIn || run.functions === onlyIn) ? index : [])),
    [runs, withIdle, onlyIn],
  );
  const changes = useMemo(() => runs.filter((run) => run.changed).length, [runs]);
  const wanted = listed.indexOf(Number(chosenRun.value) - 1);
  // The first few only set attributes, which makes a dull start.
  const place = Math.max(0, wanted >= 0 ? wanted : listed.findIndex((at) => runs[at]?.change !== 0));
  const index = listed[place] ?? -1;
  const run = runs[index];
  const code = useMemo(() => passes.code(index), [passes, index]);
  const end = formatCount(runs.at(-1)?.instructions ?? 0);
  return (
    <>
      <div class="run-columns">
        <Column
          title={title}
          hint={`${formatCount(changes)} of ${plural(runs.length, "run")} change code, ending at ${end}`}
        >
          {listed.length > 0 && (
            <PickList
              label={`Passes of ${title}`}
              items={listed}
              chosen={isOwn ? -1 : place}
              onChoose={(at) => {
                setShowsOwn(false);
                chosenRun.value = String((listed[at] as number) + 1);
              }}
            >
              {(at) => {
                const each = runs[at] as PassRun;
                const change = each.changed ? each.change : undefined;
                return <Row {...{ ...each, change }} number={at + 1} name={each.pass} detail={placeOf(each)} />;
              }}
            </PickList>
          )}
        </Column>
        <OwnSteps isChosen={isOwn} onChoose={() => setShowsOwn(true)} />
      </div>
      {isOwn ? <OwnChange /> : <Change title={run ? `${run.pass} on ${placeOf(run)}` : title} code={code} />}
    </>
  );
}

/** The latest trace of each state, since coming back to the view should not run a pipeline again. */
const traces = new WeakMap<State, { step: string; passes: PassTrace }>();

async function traceFrom(from: State, step: string): Promise<PassTrace> {
  const kept = traces.get(from);
  if (kept?.step === step) return kept.passes;
  const passes = await tracePasses({ program: from.session.program, before: from.actions, step });
  if (!from.parent) traces.set(from, { step, passes });
  return passes;
}

function Optimizer({ controls, withIdle }: { controls: JSX.Element; withIdle: boolean }): JSX.Element {
  const [wanted, setWanted] = useState("");
  const isStep = opened.value === "step";
  const from = isStep ? shownBefore.value : session.value?.start;
  const step = isStep ? steps.value[selected.value - 1]?.name : session.value?.baselineStep(opened.value);
  const passes = useAsync(() => (from && step ? traceFrom(from, step) : undefined), [from, step]);
  const functions = useMemo(
    () => [...new Set(passes.value?.runs.filter(({ scope }) => scope === "function").map((run) => run.functions))],
    [passes.value],
  );
  const onlyIn = functions.includes(wanted) ? wanted : "";
  const title = isStep ? (step ?? "") : `-${opened.value}`;
  const toolbar = (
    <>
      {controls}
      <Select
        label="Function"
        value={onlyIn}
        options={[{ value: "", label: "All" }, ...functions]}
        onChange={setWanted}
      />
    </>
  );
  return (
    <Panel fill toolbar={toolbar}>
      {step ? (
        <Await result={passes} label={`Running ${title}, and watching each pass…`}>
          {(value) => <Walk title={title} passes={value} withIdle={withIdle} onlyIn={onlyIn} />}
        </Await>
      ) : (
        <Empty title="No step is selected">Select one to see each pass that it runs, on each function.</Empty>
      )}
    </Panel>
  );
}

export default function PipelinesPanel(): JSX.Element {
  const [withIdle, setWithIdle] = useState(false);
  const startAgainWith =
    <Value extends string>(changed: { value: Value }) =>
    (value: Value): void => {
      changed.value = value;
      chosenRun.value = "";
    };
  const controls = (
    <>
      <Segmented
        label="What to open up"
        value={opened.value}
        options={[
          { value: "Oz", label: "-Oz" },
          { value: "O3", label: "-O3" },
          { value: "step", label: "Selected step" },
        ]}
        onChange={startAgainWith(opened)}
      />
      <Segmented
        label="Stage"
        value={stage.value}
        options={[
          { value: "ir", label: "Optimizer" },
          { value: "machine", label: "Back end" },
        ]}
        onChange={startAgainWith(stage)}
      />
      <Checkbox label="Show no-ops" checked={withIdle} onChange={setWithIdle} />
    </>
  );
  if (stage.value === "ir") return <Optimizer controls={controls} withIdle={withIdle} />;
  return <BackEnd controls={controls} withIdle={withIdle} level={opened.value === "step" ? undefined : opened.value} />;
}
