import { batch } from "@preact/signals";
import type { JSX } from "preact";
import {
  changeSetting,
  deleteResult,
  exportResult,
  type KeptResult,
  notify,
  optionsOf,
  pickResult,
  setOptionText,
  view,
} from "../../state/index.ts";
import { formatCount, formatTime } from "../../ui/index.ts";
import { RowTools } from "./rows.tsx";

const views: Record<string, string> = { explore: "explore", "tabular-q": "learning" };

/** As the option's field holds it. */
const textOf = (value: unknown): string => String(typeof value === "boolean" ? Number(value) : (value ?? ""));

async function open(result: KeptResult): Promise<void> {
  const { algorithm, options } = result;
  await pickResult(result);
  batch(() => {
    // A table that was opened from a file ran no episode, which is no setting to learn with.
    const names = options.episodes === 0 ? [] : optionsOf(algorithm).map(({ name }) => name);
    for (const name of names) setOptionText(algorithm, name, textOf(options[name]));
    if (!views[algorithm]) changeSetting("algorithm", algorithm);
    view.value = views[algorithm] ?? "search";
  });
}

export function ResultRow({ item: result }: { item: KeptResult }): JSX.Element {
  const { algorithm, programName, cost, unit, reward, options, time } = result;
  const name = `${algorithm} on ${programName}`;
  const settings = Object.entries(options).map(([option, value]) => `${option}=${textOf(value)}`);
  return (
    <li>
      <div class="kept-about">
        <p>
          <button type="button" class="link-button" title="Open it" onClick={() => open(result).catch(notify)}>
            {name}
          </button>
        </p>
        <p class="hint">{[`${formatCount(cost)} ${unit}`, reward, formatTime(time)].join(" · ")}</p>
        {settings.length > 0 && <p class="hint mono">{settings.join("  ")}</p>}
      </div>
      <RowTools name={name} asFile={() => exportResult(result)} remove={() => deleteResult(result)} />
    </li>
  );
}
