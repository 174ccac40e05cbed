// The passes to choose from, each with what it would do to the selected state.
import "./palette.css";
import type { ActionInfo } from "phasewalk";
import type { JSX, RefObject } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { readTyped } from "../sequence/spelling.ts";
import { insertSteps, loadError, messageOf, offeredActions, rules, session, setting, shown } from "../state/index.ts";
import { Button, Delta, Icon, Note, Segmented } from "../ui/index.ts";
import { arrange, findActions, levelNamed, type Shelf } from "./arrange.ts";
import { isComplete, type Preview, type Previews, usePreviews } from "./previews.ts";

const order = setting("order", "gain", ["gain", "kind"]);

function Effect({ preview }: { preview: Preview | undefined }): JSX.Element {
  if (preview?.kind === "changes") return <Delta change={preview.change} />;
  if (preview?.kind !== "fails") return <span class="muted">{preview ? "no-op" : !loadError.value && "…"}</span>;
  return (
    <span class="bad" title={preview.error}>
      fails
    </span>
  );
}

function Rows({ actions, previews, isFirst }: { actions: ActionInfo[]; previews: Previews; isFirst: boolean }) {
  return actions.map(({ name, description, changesMeaning }, index) => (
    <button
      key={name}
      type="button"
      class="pass"
      aria-labelledby={`pass-${name}`}
      aria-describedby={`about-${name}`}
      tabIndex={isFirst && index === 0 ? 0 : -1}
      onClick={() => insertSteps([name])}
    >
      <span class="pass-head" id={`pass-${name}`}>
        <span class="pass-name">{name}</span> {rules.value.previews && <Effect preview={previews.get(name)} />}
      </span>{" "}
      <span class="pass-description" id={`about-${name}`}>
        {description}
        {changesMeaning && <b> It may change what the program does.</b>}
      </span>
    </button>
  ));
}

function ShelfView({ shelf, previews, isFirst }: { shelf: Shelf; previews: Previews; isFirst: boolean }): JSX.Element {
  const [isOpen, setOpen] = useState(false);
  const rows = <Rows actions={shelf.actions} previews={previews} isFirst={isFirst} />;
  if (!shelf.isFolded) {
    return (
      <>
        {shelf.title && <h3>{shelf.title}</h3>}
        {rows}
      </>
    );
  }
  return (
    <>
      <button type="button" class="shelf-fold" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
        <Icon name={isOpen ? "down" : "right"} />
        {shelf.title} ({shelf.actions.length})
      </button>
      {isOpen && rows}
    </>
  );
}

/** The arrow keys walk from the filter through the rows. */
function onArrowKey(event: KeyboardEvent): void {
  const by = { ArrowUp: -1, ArrowDown: 1 }[event.key];
  const stops = [...(event.currentTarget as HTMLElement).querySelectorAll<HTMLElement>("#pass-filter, .passes button")];
  const at = stops.indexOf(event.target as HTMLElement);
  if (!by || at < 0) return;
  event.preventDefault();
  stops[at + by]?.focus();
}

/** A pass that has run moves down the list, or is folded away. The keyboard then goes to the row now in its place. */
function useSteadyFocus(): RefObject<HTMLDivElement | null> {
  const list = useRef<HTMLDivElement>(null);
  const buttons = (): HTMLElement[] => [...(list.current?.querySelectorAll("button") ?? [])];
  const place = buttons().indexOf(document.activeElement as HTMLElement);
  useLayoutEffect(() => {
    if (place >= 0) (buttons()[place] ?? buttons().at(-1))?.focus({ preventScroll: true });
  });
  return list;
}

export function Palette(): JSX.Element {
  const [query, setQuery] = useState("");
  const [error, setError] = useState("");
  const list = useSteadyFocus();
  const previews = usePreviews(shown.value);
  // Rows keep their places until all the new results are in, so that none moves at every result.
  const settled = useRef<Previews | undefined>(undefined);
  if (isComplete(previews)) settled.current = previews;

  const isFiltered = query.trim() !== "";
  const level = levelNamed(query);
  const matches = isFiltered && !level ? findActions(query) : [];
  const shelves = isFiltered ? [{ title: "", actions: matches }] : arrange(settled.current ?? previews, order.value);

  async function onSubmit(event: Event): Promise<void> {
    event.preventDefault();
    if (!isFiltered) return;
    const typed = query;
    setQuery("");
    try {
      insertSteps(matches[0] ? [matches[0].name] : await readTyped(level ?? typed, shown.peek()?.actions ?? []));
    } catch (problem) {
      setQuery(typed);
      setError(messageOf(problem));
    }
  }

  const isBusy = session.value !== undefined && !isComplete(previews);
  return (
    <section class="card palette" aria-label="Passes" onKeyDown={onArrowKey}>
      <div class="card-head">
        <h2>Passes</h2>
        {!rules.value.views && (
          <Segmented
            label="Order of the passes"
            value={order.value}
            options={[
              { value: "gain", label: "By gain" },
              { value: "kind", label: "By kind" },
            ]}
            onChange={(value) => {
              order.value = value;
            }}
          />
        )}
      </div>
      <form class="pass-filter" onSubmit={onSubmit}>
        <Icon name="search" />
        <input
          id="pass-filter"
          type="search"
          aria-label="Find a pass"
          placeholder={`Find among ${offeredActions.value.length} passes`}
          spellcheck={false}
          autocapitalize="off"
          autocomplete="off"
          value={query}
          onInput={(event) => {
            setQuery(event.currentTarget.value);
            setError("");
          }}
        />
      </form>
      <div
        class="palette-progress"
        style={{ scale: `${isBusy ? previews.size / offeredActions.value.length : 0} 1` }}
      />
      <div class="passes" ref={list} aria-busy={isBusy}>
        {shelves.map((shelf, index) => (
          <ShelfView key={shelf.title} shelf={shelf} previews={previews} isFirst={index === 0} />
        ))}
        {isFiltered && matches.length === 0 && (
          <div class="stack no-pass">
            {error ? (
              <Note kind="error">{error}</Note>
            ) : level ? (
              <p class="hint">
                That is a level, and not a pass. Its whole pipeline is the step <code>{level}</code>.
              </p>
            ) : (
              <p class="hint">
                No pass in the list matches. Any LLVM pipeline is a step too, such as <code>default&lt;Oz&gt;</code>.
              </p>
            )}
            <Button icon="plus" onClick={onSubmit}>
              {level ? "Add that step" : "Add it as typed"}
            </Button>
          </div>
        )}
      </div>
    </section>
  );
}
