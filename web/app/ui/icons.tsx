import type { JSX } from "preact";

/** Strokes on a grid of 16. */
const paths = {
  book: "M8 4.5C6.5 3 4 3 2 3v9.5c2 0 4.5 0 6 1.5 1.5-1.5 4-1.5 6-1.5V3c-2 0-4.5 0-6 1.5V14",
  branch: "M4 2v12M4 10c0-4 8-1 8-6V2",
  check: "M3 8.5l3.5 3.5L13 4.5",
  close: "M4 4l8 8M12 4l-8 8",
  cloud: "M4.5 11.5a3 3 0 01-.4-6 4 4 0 017.8 0 3 3 0 01-.4 6M8 7.5V14M6 12l2 2 2-2",
  copy: "M6 6h7.5v7.5H6zM10 3.5v-1H2.5V10h1",
  down: "M4 6l4 4 4-4",
  download: "M8 2v8M4.5 7L8 10.5 11.5 7M3 13.5h10",
  edit: "M2.5 13.5l.7-3L11 2.7 13.3 5l-7.8 7.8zM9.5 4.2l2.3 2.3",
  eye: "M1.5 8Q8 -1 14.5 8Q8 17 1.5 8zM8 6.5a1.5 1.5 0 100 3 1.5 1.5 0 000-3",
  "eye-off": "M1.5 8Q8 -1 14.5 8Q8 17 1.5 8zM3 13.5l10-11",
  info: "M8 1.5a6.5 6.5 0 100 13 6.5 6.5 0 000-13M8 7.5V11M8 5h.01",
  left: "M10 4L6 8l4 4",
  link: "M6.5 9.5l3-3M7 4.5l1-1a3.2 3.2 0 014.5 4.5l-1 1M9 11.5l-1 1A3.2 3.2 0 013.5 8l1-1",
  minus: "M3 8h10",
  more: "M3 8h.5M7.75 8h.5M12.5 8h.5",
  moon: "M13.5 9.5A6 6 0 016.5 2.5a6 6 0 107 7z",
  play: "M4.5 2.8v10.4L13 8z",
  plus: "M8 3v10M3 8h10",
  redo: "M10.5 3l3 3-3 3M13.5 6H6a3.5 3.5 0 000 7h3",
  right: "M6 4l4 4-4 4",
  search: "M7 2.5a4.5 4.5 0 100 9 4.5 4.5 0 000-9M10.5 10.5l3 3",
  shrink: "M2.5 13.5l4-4M3 9.5h3.5V13M13.5 2.5l-4 4M13 6.5H9.5V3",
  spark: "M9 1.5L3 9h4.5L7 14.5 13 7H8.5z",
  stop: "M4 4h8v8H4z",
  sun: "M8 5.5a2.5 2.5 0 100 5 2.5 2.5 0 000-5M8 1.5v1M8 13.5v1M1.5 8h1M13.5 8h1M3.4 3.4l.7.7M11.9 11.9l.7.7M3.4 12.6l.7-.7M11.9 4.1l.7-.7",
  trash: "M2.5 4.5h11M6 4.5v-2h4v2M4 4.5l.7 9h6.6l.7-9",
  undo: "M5.5 3l-3 3 3 3M2.5 6H10a3.5 3.5 0 010 7H7",
  upload: "M8 10.5v-8M4.5 5.5L8 2l3.5 3.5M3 13.5h10",
  warning: "M8 2l6.5 11.5h-13zM8 6.5v3M8 11.5h.01",
};

export type IconName = keyof typeof paths;

export function Icon({ name }: { name: IconName }): JSX.Element {
  return (
    <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
      <path d={paths[name]} />
    </svg>
  );
}
