// What comes after the last pass of the optimizer: instruction selection, each machine pass and register allocation.
import { type BackEndTrace, baselineStep, traceBackEnd } from "phasewalk";
import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { session, setting, shown } from "../../state/index.ts";
import { useLatest } from "../../ui/hooks/use-latest.ts";
import { Await, Empty, formatCount, Panel, plural, Select, useAsync } from "../../ui/index.ts";
import { PickList } from "../../ui/lists/pick-list.tsx";
import { Change, Column, chosenRun, Row } from "./parts.tsx";

const chosenFunction = setting("machine-of", "");

function Walk({ trace, withIdle }: { trace: BackEndTrace; withIdle: boolean }): JSX.Element {
  const all = trace.runs.map((run, index) => ({ ...run, index }));
  const listed = all.filter(({ changed }) => withIdle || changed);
  const selection = all.find(({ scope }) => scope === "machine");
  const run = listed.find(({ index }) => index + 1 === Number(chosenRun.value)) ?? selection;
  const code = useMemo(() => run && trace.code(run.index), [trace, run?.index]);
  const changes = all.filter(({ changed }) => changed).length;
  const hint = `${formatCount(changes)} of ${formatCount(all.length)} passes change code, ending at ${plural(all.at(-1)?.instructions ?? 0, "machine instruction")}`;
  return (
    <>
      <div class="run-columns">
        <Column title="The back end" hint={hint}>
          <PickList
            label="Passes of the back end"
            items={listed}
            chosen={run ? listed.indexOf(run) : -1}
            onChoose={(at) => (chosenRun.value = String((listed[at]?.index ?? 0) + 1))}
          >
            {(each) => (
              <Row
                {...each}
                number={each.index + 1}
                name={each.pass}
                detail={each.scope === "machine" ? "" : "on IR"}
                change={each.changed ? each.change : undefined}
              />
            )}
          </PickList>
        </Column>
      </div>
      <Change title={run?.pass ?? "The back end"} code={code} language={run?.scope === "machine" ? "mir" : "ir"} />
    </>
  );
}

interface BackEndProps {
  controls: JSX.Element;
  withIdle: boolean;
  /** Such as "Oz". Without one, the selected state is compiled. */
  level: string | undefined;
}

export function BackEnd({ controls, withIdle, level }: BackEndProps): JSX.Element {
  const from = level ? session.value?.start : shown.value;
  const wanted = chosenFunction.value || undefined;
  const result = useAsync(
    () =>
      from &&
      traceBackEnd({
        program: from.session.program,
        actions: level ? [baselineStep(level)] : from.actions,
        function: wanted,
      }),
    [from, level, wanted],
  );
  const latest = useLatest(result.value);
  const toolbar = (
    <>
      {controls}
      <Select
        label="Function"
        value={result.value?.function ?? chosenFunction.value}
        options={(latest?.functions ?? []).map(({ name, label }) => ({ value: name, label }))}
        onChange={(name) => (chosenFunction.value = name)}
      />
    </>
  );
  return (
    <Panel fill toolbar={toolbar}>
      <Await result={result} label="Generating code, and watching each pass…">
        {(trace) =>
          trace.function === null ? (
            <Empty title="No function has a body" />
          ) : (
            <Walk trace={trace} withIdle={withIdle} />
          )
        }
      </Await>
    </Panel>
  );
}
