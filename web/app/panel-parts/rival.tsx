// The sequence that the user's is compared with, in two views.
import "./rival.css";
import { computed } from "@preact/signals";
import { baselineStep, parseSequence } from "phasewalk";
import type { JSX } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { branches, sequence, session, setting } from "../state/index.ts";
import { clip } from "../ui/graph/scene.ts";
import { type Async, Button, Select, useAsync } from "../ui/index.ts";

const levels = ["-Oz", "-O3"].map((level) => ({ value: level, label: level }));
const rival = setting("against", "-Oz");

export const rivalName = computed(() => levels.find(({ value }) => value === rival.value)?.label ?? "the other");

/** A level stands for its baseline, which on the bundled programs is clang's even while the open program is IR. */
export function useRival(on: "open program" | "bundled programs"): Async<string[]> {
  const open = session.value;
  const program = open?.program;
  const isLevel = rivalName.value === rival.value;
  const subject = on === "open program" ? program : undefined;
  const text = isLevel ? baselineStep(rival.value.slice(1), subject, open?.reward.name) : rival.value;
  return useAsync(() => parseSequence(text, program && { program }), [text, program]);
}

export function RivalChooser(): JSX.Element {
  const [typed, setTyped] = useState(rival.value);
  useLayoutEffect(() => setTyped(rival.value), [rival.value]);
  const own = sequence.value.join(", ");
  const tried = branches.value.map((steps) => steps.join(", ")).filter((text) => text !== own);
  const known = [
    ...levels,
    ...(own ? [{ value: own, label: "A copy of your sequence" }] : []),
    ...tried.slice(-20).map((text) => ({ value: text, label: clip(text, 60), group: "Tried before" })),
  ];
  const isKnown = known.some(({ value }) => value === rival.value);
  return (
    <>
      <Select
        label="Against"
        value={rival.value}
        options={isKnown ? known : [...known, { value: rival.value, label: "As typed" }]}
        onChange={(text) => (rival.value = text)}
      />
      <form
        class="rival-form"
        onSubmit={(event) => {
          event.preventDefault();
          rival.value = typed.trim() || "-Oz";
        }}
      >
        <input
          type="text"
          class="mono"
          aria-label="The other sequence"
          value={typed}
          onInput={(event) => setTyped(event.currentTarget.value)}
          spellcheck={false}
          autocapitalize="off"
          autocomplete="off"
        />
        <Button type="submit">Compare</Button>
      </form>
    </>
  );
}
