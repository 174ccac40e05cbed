// Where in the classroom the user is. It is kept in the page's settings, so a link can name a place.

import { computed } from "@preact/signals";
import { settings } from "../../state/index.ts";

/** The settings that say what the pane shows. A link has one of the first five. */
export const placeKeys = ["classroom", "lesson", "assignment", "handin", "course", "begun", "review", "pile"] as const;

export type Place = Partial<Record<(typeof placeKeys)[number], string>>;

export const isOpen = computed(() => placeKeys.slice(0, 5).some((key) => settings.value[key]));

export const isMarking = computed(() => !!settings.value.handin || settings.value.classroom?.toLowerCase() === "mark");

export function goTo(place: Place): void {
  const others = Object.entries(settings.peek()).filter(([key]) => !placeKeys.some((own) => own === key));
  settings.value = { ...Object.fromEntries(others), ...place };
}
