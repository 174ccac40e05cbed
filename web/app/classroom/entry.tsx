// All of the classroom that is in the first load: whether it is open, and the ways in.
import { goTo, isMarking, isOpen } from "./common/place.ts";
import "./layout.css";
import type { ComponentChildren, JSX } from "preact";
import { notify, rules } from "../state/index.ts";
import { Button, Lazy, notifyOfImport } from "../ui/index.ts";

async function loadPane() {
  const pane = await import("./pane.tsx");
  await pane.isReady;
  return pane;
}

/** True if these are not a program, but the classroom's. */
export function takeClassroomFiles(files: File[]): boolean {
  const areDocuments = files.length > 0 && files.every(({ name }) => /\.json$/i.test(name));
  if (!areDocuments && !isMarking.peek()) return false;
  loadPane()
    .then(({ takeFiles }) => takeFiles(files), notifyOfImport)
    .catch(notify);
  return true;
}

export function ClassroomButton(): JSX.Element {
  return (
    <Button
      icon="book"
      title="Lessons, challenges and assignments"
      pressed={isOpen.value}
      onClick={() => goTo(isOpen.value ? {} : { classroom: "course" })}
    >
      Classroom
    </Button>
  );
}

export function Classroom(): ComponentChildren {
  if (!isOpen.value) return null;
  return (
    <section
      class={`card classroom ${isMarking.value ? "whole" : rules.value.passFile ? "writes-pass" : ""}`}
      aria-label="Classroom"
    >
      <Lazy load={loadPane}>{({ Pane }) => <Pane />}</Lazy>
    </section>
  );
}
