import type { ComponentChildren, JSX, RefObject } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";

interface LongListProps<Item> {
  label: string;
  class: string;
  items: Item[];
  /** A guess, in pixels. Items may be of any height. */
  itemHeight: number;
  children: (item: Item) => ComponentChildren;
}

const chunkSize = 10;
/** Chunks come in groups, which stay once they have been near, so that a list of any length starts with few. */
const groupSize = 30 * chunkSize;
/** The list never has more of the window than this. */
const shareOfWindow = 0.75;

interface ChunkProps {
  scroller: RefObject<HTMLElement | null>;
  /** A guess, until it has been drawn. */
  height: number;
  startsDrawn: boolean;
  stays?: boolean;
  draw: () => ComponentChildren;
}

function Chunk({ scroller, height, startsDrawn, stays, draw }: ChunkProps): JSX.Element {
  const host = useRef<HTMLDivElement>(null);
  const [place, setPlace] = useState<{ isNear: boolean; height?: number }>({ isNear: startsDrawn });
  useEffect(() => {
    const watcher = new IntersectionObserver(
      (entries) => {
        const { isIntersecting, boundingClientRect, target } = entries.at(-1) as IntersectionObserverEntry;
        const isNear = isIntersecting || target.contains(document.activeElement);
        setPlace((old) =>
          old.isNear === isNear || (stays && old.isNear) ? old : { isNear, height: boundingClientRect.height },
        );
      },
      { root: scroller.current, rootMargin: "400px 0px" },
    );
    watcher.observe(host.current as HTMLElement);
    return () => watcher.disconnect();
  }, []);
  return (
    <div ref={host} style={{ height: place.isNear ? "" : `${place.height ?? height}px` }}>
      {place.isNear && draw()}
    </div>
  );
}

/** A scrolling list of any length, which draws only the items near those in sight. */
export function LongList<Item>({ label, items, itemHeight, children, ...rest }: LongListProps<Item>): JSX.Element {
  const scroller = useRef<HTMLElement>(null);
  const [windowHeight] = useState(() => innerHeight);
  const cut = (from: number, to: number, size: number): JSX.Element[] =>
    Array.from({ length: Math.ceil((to - from) / size) }, (_, index) => {
      const start = from + index * size;
      const end = Math.min(start + size, to);
      return (
        <Chunk
          key={start}
          scroller={scroller}
          height={(end - start) * itemHeight}
          startsDrawn={start * itemHeight < windowHeight * shareOfWindow}
          stays={size === groupSize}
          draw={() => (size === groupSize ? cut(start, end, chunkSize) : items.slice(start, end).map(children))}
        />
      );
    });
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: The keyboard must be able to scroll it.
    <section {...rest} aria-label={label} tabIndex={0} ref={scroller}>
      {cut(0, items.length, groupSize)}
    </section>
  );
}
