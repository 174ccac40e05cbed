// A list to choose from, of any length: only the rows in sight are on the page.
import "./pick-list.css";
import type { ComponentChildren, JSX } from "preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { useSize } from "../hooks/use-size.ts";

interface PickListProps<Item> {
  label: string;
  items: Item[];
  /** An index, or -1. */
  chosen: number;
  onChoose: (index: number) => void;
  children: (item: Item) => ComponentChildren;
}

const rowHeight = 26;
const spareRows = 6;

export function PickList<Item>({ label, items, chosen, onChoose, children }: PickListProps<Item>): JSX.Element {
  const id = useId();
  const frame = useRef<HTMLDivElement>(null);
  const { height } = useSize(frame);
  const [top, setTop] = useState(0);
  const inSight = Math.ceil(height / rowHeight);
  const first = Math.max(0, Math.floor(top / rowHeight) - spareRows);
  const end = Math.min(items.length, first + inSight + 2 * spareRows);

  useLayoutEffect(() => {
    const element = frame.current as HTMLElement;
    if (chosen < 0 || height === 0) return;
    element.scrollTop = Math.min(chosen * rowHeight, Math.max(element.scrollTop, (chosen + 1) * rowHeight - height));
  }, [chosen, height, items.length]);

  function onKeyDown(event: KeyboardEvent): void {
    const all = items.length;
    const move = { ArrowUp: -1, ArrowDown: 1, PageUp: -inSight, PageDown: inSight, Home: -all, End: all }[event.key];
    if (move === undefined || all === 0) return;
    event.preventDefault();
    event.stopPropagation();
    onChoose(Math.max(0, Math.min(all - 1, chosen + move)));
  }

  return (
    <div
      class="pick-list"
      ref={frame}
      role="listbox"
      aria-label={label}
      aria-activedescendant={chosen >= first && chosen < end ? `${id}-${chosen}` : undefined}
      tabIndex={0}
      onKeyDown={onKeyDown}
      onScroll={(event) => setTop(event.currentTarget.scrollTop)}
    >
      <div style={{ height: `${items.length * rowHeight}px`, paddingTop: `${first * rowHeight}px` }}>
        {items.slice(first, end).map((item, offset) => (
          // biome-ignore lint/a11y/useFocusableInteractive lint/a11y/useKeyWithClickEvents: The list has the focus and the keys.
          <div
            key={first + offset}
            id={`${id}-${first + offset}`}
            role="option"
            aria-selected={first + offset === chosen}
            aria-posinset={first + offset + 1}
            aria-setsize={items.length}
            style={{ height: `${rowHeight}px` }}
            onClick={() => onChoose(first + offset)}
          >
            {children(item)}
          </div>
        ))}
      </div>
    </div>
  );
}
