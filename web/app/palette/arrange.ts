// The order of the palette's rows, and which of them are folded away.
import type { ActionInfo } from "phasewalk";
import { offeredActions, session } from "../state/index.ts";
import type { Previews } from "./previews.ts";

export interface Shelf {
  title: string;
  actions: ActionInfo[];
  isFolded?: boolean;
}

/** A lesson's few passes all stay in sight. */
const mostUnfolded = 12;

/** The step for one of the compiler's levels, such as `Oz` or `-O2`, which is no pass's name. */
export function levelNamed(query: string): string | undefined {
  const [, digit] = /^-*O([0-3sz])$/i.exec(query.trim()) ?? [];
  const level = digit && `O${digit.toLowerCase()}`;
  // The program may still be loading.
  return level && (session.value?.baselineStep(level) ?? `clang<${level}>`);
}

/** The best match first: by the whole name, its start, a part of it, and then the explanation. */
export function findActions(query: string): ActionInfo[] {
  const wanted = query.trim().toLowerCase().replace(/^-+/, "");
  const rankOf = ({ name, group, description }: ActionInfo): number => {
    const all = `${name} ${group} ${description}`.toLowerCase();
    const isMentioned = wanted.split(/\s+/).every((word) => all.includes(word));
    return [name === wanted, name.startsWith(wanted), name.includes(wanted), isMentioned].indexOf(true);
  };
  return offeredActions.value.filter((action) => rankOf(action) >= 0).sort((a, b) => rankOf(a) - rankOf(b));
}

export function arrange(previews: Previews, order: "gain" | "kind"): Shelf[] {
  const changeOf = ({ name }: ActionInfo): number => {
    const preview = previews.get(name);
    return preview?.kind === "changes" ? preview.change : Number.MAX_SAFE_INTEGER;
  };
  const isNoOp = ({ name }: ActionInfo): boolean => previews.get(name)?.kind === "no-op";
  const active = offeredActions.value.filter((action) => !isNoOp(action)).sort((a, b) => changeOf(a) - changeOf(b));
  const kinds = [...new Set(offeredActions.value.map(({ group }) => group))].sort();
  const shelves: Shelf[] =
    order === "kind"
      ? kinds.map((title) => ({ title, actions: active.filter(({ group }) => group === title) }))
      : [
          { title: "", actions: active.filter((action) => !action.changesMeaning) },
          { title: "May change what the program does", actions: active.filter((action) => action.changesMeaning) },
        ];
  shelves.push({
    title: "No effect here",
    actions: offeredActions.value.filter(isNoOp),
    isFolded: offeredActions.value.length > mostUnfolded,
  });
  return shelves.filter(({ actions }) => actions.length > 0);
}
