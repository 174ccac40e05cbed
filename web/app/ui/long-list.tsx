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

const chunkSize = 20;
const chunksDrawnAtOnce = 2;

interface ChunkProps {
  scroller: RefObject<HTMLElement | null>;
  height: number;
  startsDrawn: boolean;
  draw: () => ComponentChildren;
}

function Chunk({ scroller, height, startsDrawn, draw }: ChunkProps): JSX.Element {
  const host = useRef<HTMLDivElement>(null);
  const [place, setPlace] = useState({ isNear: startsDrawn, height });
  useEffect(() => {
    const watcher = new IntersectionObserver(
      (entries) => {
        const { isIntersecting, boundingClientRect, target } = entries.at(-1) as IntersectionObserverEntry;
        const isNear = isIntersecting || target.contains(document.activeElement);
        setPlace((old) => (old.isNear === isNear ? old : { isNear, height: boundingClientRect.height }));
      },
      { root: scroller.current, rootMargin: "400px 0px" },
    );
    watcher.observe(host.current as HTMLElement);
    return () => watcher.disconnect();
  }, []);
  return (
    <div ref={host} style={{ height: place.isNear ? "" : `${place.height}px` }}>
      {place.isNear && draw()}
    </div>
  );
}

/** A scrolling list of any length, which draws only the items near those in sight. */
export function LongList<Item>({ label, items, itemHeight, children, ...rest }: LongListProps<Item>): JSX.Element {
  const scroller = useRef<HTMLElement>(null);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: The keyboard must be able to scroll it.
    <section {...rest} aria-label={label} tabIndex={0} ref={scroller}>
      {Array.from({ length: Math.ceil(items.length / chunkSize) }, (_, index) => {
        const chunk = items.slice(index * chunkSize, (index + 1) * chunkSize);
        return (
          <Chunk
            key={index}
            scroller={scroller}
            height={chunk.length * itemHeight}
            startsDrawn={index < chunksDrawnAtOnce}
            draw={() => chunk.map(children)}
          />
        );
      })}
    </section>
  );
}
