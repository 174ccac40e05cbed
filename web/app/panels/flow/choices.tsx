// What the kinds of graph share: their settings, the controls for those, and the worker that lays them out.
import type { PlacedNote } from "phasewalk";
import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { usePassReport } from "../../panel-parts/step-output.tsx";
import { changeSetting, selected, setting } from "../../state/index.ts";
import type { Scene } from "../../ui/graph/scene.ts";
import { layOutWith } from "../../ui/graph/worker-client.ts";
import { Checkbox, type Choice, Select } from "../../ui/index.ts";
import type { GraphRequest } from "./sketches.ts";

export const titles = {
  flow: "Control flow",
  dominators: "Dominator tree",
  loops: "Loops",
  frequencies: "Block frequencies",
  calls: "Call graph",
} as const;

const kinds = Object.keys(titles) as (keyof typeof titles)[];
export const chosenKind = setting("graph", "flow", kinds);
export const chosenFunction = setting("graph-of", "");
export const detail = setting("blocks", "code", ["code", "names"]);

export const layOut = layOutWith<GraphRequest, Scene[]>(
  () => new Worker(new URL("./graphviz-worker.ts", import.meta.url), { type: "module" }),
);

export function KindChoice(): JSX.Element {
  const options = kinds.map((value) => ({ value, label: titles[value] }));
  return (
    <Select
      label="Graph"
      hideLabel
      value={chosenKind.value}
      options={options}
      onChange={(kind) => (chosenKind.value = kind)}
    />
  );
}

export function FunctionChoice({
  value,
  options,
}: {
  value: string | null | undefined;
  options: Choice<string>[];
}): JSX.Element {
  const onChange = (name: string): void => {
    changeSetting("value", undefined);
    chosenFunction.value = name;
  };
  return <Select label="Function" value={value ?? chosenFunction.value} options={options} onChange={onChange} />;
}

export function DetailChoice(): JSX.Element {
  return (
    <Checkbox
      label="Instructions"
      checked={detail.value === "code"}
      onChange={(isOn) => (detail.value = isOn ? "code" : "names")}
    />
  );
}

const none: PlacedNote[] = [];

/** The notes that the selected step, if it is a user's pass, has made on a function. */
export function useNotes(name: string | null | undefined): PlacedNote[] {
  const report = usePassReport(selected.value).value;
  return useMemo(
    () => (report && !report.fault ? report.notes.filter((note) => note.function === name) : none),
    [report, name],
  );
}
