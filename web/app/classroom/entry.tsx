// All of the classroom that is in the first load: whether it is open, and the ways in.
import { computed } from "@preact/signals";
import type { ComponentChildren, JSX } from "preact";
import { notify, settings } from "../state/index.ts";
import { Await, Button, useAsync } from "../ui/index.ts";

/** The settings that say what the pane shows. A link has one of the first four. */
export const placeKeys = ["classroom", "lesson", "assignment", "handin", "begun"] as const;
export type Place = Partial<Record<(typeof placeKeys)[number], string>>;

const isOpen = computed(() => placeKeys.some((key) => key !== "begun" && settings.value[key]));
export const isMarking = computed(() => !!settings.value.handin || settings.value.classroom?.toLowerCase() === "mark");

export function goTo(place: Place): void {
  const others = Object.entries(settings.peek()).filter(([key]) => !placeKeys.some((own) => own === key));
  settings.value = { ...Object.fromEntries(others), ...place };
}

const loadPane = () => import("./pane.tsx");

/** True if these are not a program, but the classroom's. */
export function takeClassroomFiles(files: File[]): boolean {
  const areDocuments = files.length > 0 && files.every(({ name }) => /\.json$/i.test(name));
  if (!areDocuments && !isMarking.peek()) return false;
  loadPane()
    .then(({ takeFiles }) => takeFiles(files))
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

function LoadedPane(): ComponentChildren {
  const code = useAsync(loadPane, []);
  return code.status === "pending" ? null : <Await result={code}>{({ Pane }) => <Pane />}</Await>;
}

export function Classroom(): ComponentChildren {
  return isOpen.value && <LoadedPane />;
}
