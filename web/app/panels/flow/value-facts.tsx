// The value that is selected in a graph: its users, and what LLVM knows of it.
import { describeValue, type FlowBlock, type ValueFacts } from "phasewalk";
import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { setting } from "../../state/index.ts";
import type { BoxLine, Emphasis } from "../../ui/graph/scene.ts";
import { plural, Select, useShown } from "../../ui/index.ts";
import { LabelledTexts } from "../../ui/labelled-texts.tsx";
import { detail } from "./choices.tsx";

/** Its name, such as "%sum". A name outlasts most steps, and a position does not. */
const chosenValue = setting("value", "");
/** More would make the list slow to open. Any value can still be clicked. */
const mostOffered = 1000;
const mostUsersListed = 20;

const nameIn = (text: string | undefined): string | undefined => /^(%(?:"[^"]*"|\S+)) = /.exec(text ?? "")?.[1];

function rangeOf({ signedRange, unsignedRange }: ValueFacts): string | undefined {
  const [signed, unsigned] = [signedRange, unsignedRange].map((range) => range?.join(" to "));
  return signed === unsigned ? signed : `${signed} as signed, ${unsigned} as unsigned`;
}

function Facts({ facts, blocks }: { facts: ValueFacts; blocks: FlowBlock[] }): JSX.Element {
  const users = facts.users
    .slice(0, mostUsersListed)
    .map(({ block, index }) => `${blocks[block]?.name}: ${blocks[block]?.lines[index]?.text}`);
  const rows = [
    ["Known bits", facts.knownBits?.replace(/(?=(.{8})+$)/g, " ").trim()],
    ["Range", rangeOf(facts)],
    ["Evolution", facts.evolution],
    [plural(facts.users.length, "user"), users.join("\n") || "Nothing uses it."],
  ];
  return <LabelledTexts class="value-facts" rows={rows} />;
}

interface ValueChoice {
  /** For the graph that draws these blocks. */
  viewer: { emphasis: Emphasis | undefined; onPick(line: BoxLine | undefined): void };
  /** It stands under the graph. */
  details: JSX.Element;
}

/** `blocks` are those of the function `name` in the selected state. */
export function useValueChoice(name: string, blocks: FlowBlock[]): ValueChoice {
  const places = useMemo(() => {
    const all = new Map<string | undefined, BoxLine>();
    for (const [box, { lines }] of blocks.entries())
      lines.forEach(({ text }, line) => void all.set(nameIn(text), { box, line }));
    all.delete(undefined);
    return all as Map<string, BoxLine>;
  }, [blocks]);
  const picked = places.get(chosenValue.value);
  const facts = useShown(
    async ({ session, actions }) =>
      picked &&
      describeValue({
        program: session.program,
        actions,
        function: name,
        place: { block: picked.box, index: picked.line },
      }),
    [name, picked],
  );
  const related = facts.value?.users.map(({ block, index }) => ({ box: block, line: index })) ?? [];
  const offered = new Set([...[...places.keys()].slice(0, mostOffered), ...(picked ? [chosenValue.value] : [])]);
  return {
    viewer: {
      emphasis: picked && detail.value === "code" ? { picked, related } : undefined,
      onPick: (at) => (chosenValue.value = nameIn(at && blocks[at.box]?.lines[at.line]?.text) ?? ""),
    },
    details: (
      // biome-ignore lint/a11y/noNoninteractiveTabindex: The keyboard must be able to scroll it.
      <section class="graph-details" aria-label="The selected value" tabIndex={0}>
        <div class="row">
          <Select
            label="Value"
            value={picked ? chosenValue.value : ""}
            options={[{ value: "", label: "None" }, ...offered]}
            onChange={(value) => (chosenValue.value = value)}
          />
          {!picked && (
            <span class="hint">Click an instruction to see its users, and what LLVM knows of its value.</span>
          )}
          {facts.status === "failed" && (
            <span class="bad" role="alert">
              {facts.error}
            </span>
          )}
        </div>
        {facts.value && <Facts facts={facts.value} blocks={blocks} />}
      </section>
    ),
  };
}
