// Light or dark: as the system has it, until the user chooses.
import { effect, signal } from "@preact/signals";

const systemDark = matchMedia("(prefers-color-scheme: dark)");

export const isDark = signal(systemDark.matches);

systemDark.addEventListener("change", () => {
  isDark.value = systemDark.matches;
});
effect(() => {
  document.documentElement.dataset.theme = isDark.value ? "dark" : "light";
});

/** A token such as "--accent" as a plain colour, for a canvas or a saved picture. Reading it follows the theme. */
export function colorOf(token: string): string {
  isDark.value;
  return getComputedStyle(document.documentElement).getPropertyValue(token).trim();
}
