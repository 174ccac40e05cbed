// A link with `embed=1` opens the compact view, for a frame in another page.
import type { ComponentChildren } from "preact";
import { setting } from "../state/index.ts";
import { Lazy } from "../ui/index.ts";

export const embed = setting("embed", "0", ["0", "1"]);

/** HTML that shows `link` in a frame. LLVM is fetched only when the reader scrolls near it. */
export function embedSnippet(link: string): string {
  const source = link.replace("#v=1", "$&&embed=1").replaceAll("&", "&amp;").replaceAll('"', "%22");
  return `<iframe src="${source}" title="Phasewalk" width="100%" height="520" loading="lazy" style="border:0"></iframe>`;
}

const loadCompact = () => import("./compact.tsx");

export function UnlessEmbedded({ children }: { children: ComponentChildren }): ComponentChildren {
  return embed.value === "1" ? <Lazy load={loadCompact}>{({ Compact }) => <Compact />}</Lazy> : children;
}
