// What the header's button needs before the rest of this folder has loaded.
import { signal } from "@preact/signals";

export const hasUpdate = signal(false);

/** Chromium's offer to install the page. Other browsers have it only in their menus. */
export const installOffer = signal<(Event & { prompt(): Promise<unknown> }) | undefined>(undefined);

addEventListener("beforeinstallprompt", (event) => {
  event.preventDefault();
  installOffer.value = event as NonNullable<typeof installOffer.value>;
});
