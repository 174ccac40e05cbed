// A link with `embed=1` opens the compact view, for a frame in another page.
import type { ComponentChildren } from "preact";
import { setting } from "../state/index.ts";
import { Lazy } from "../ui/index.ts";

export const embed = setting("embed", "0", ["0", "1"]);

const loadCompact = () => import("./compact.tsx");

export function UnlessEmbedded({ children }: { children: ComponentChildren }): ComponentChildren {
  return embed.value === "1" ? <Lazy load={loadCompact}>{({ Compact }) => <Compact />}</Lazy> : children;
}
