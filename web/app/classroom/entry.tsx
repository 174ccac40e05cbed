// All of the classroom that is in the first load: whether it is open, and the ways in.
import "./layout.css";
import { computed } from "@preact/signals";
import type { ComponentChildren, JSX } from "preact";
import { notify, settings } from "../state/index.ts";
import { Button, Lazy, notifyOfImport } from "../ui/index.ts";

/** The settings that say what the pane shows. A link has one of the first four. */
export const placeKeys = ["classroom", "lesson", "assignment", "handin", "begun", "review", "pile"] as const;
export type Place = Partial<Record<(typeof placeKeys)[number], string>>;

const isOpen = computed(() => placeKeys.slice(0, 4).some((key) => settings.value[key]));
export const isMarking = computed(() => !!settings.value.handin || settings.value.classroom?.toLowerCase() === "mark");

export function goTo(place: Place): void {
  const others = Object.entries(settings.peek()).filter(([key]) => !placeKeys.some((own) => own === key));
  settings.value = { ...Object.fromEntries(others), ...place };
}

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
    <section class={isMarking.value ? "card classroom whole" : "card classroom"} aria-label="Classroom">
      <Lazy load={loadPane}>{({ Pane }) => <Pane />}</Lazy>
    </section>
  );
}
