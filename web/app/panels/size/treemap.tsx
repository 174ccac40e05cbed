// The symbols as rectangles whose areas are their bytes, coloured by how they compare with -Oz.
import { hierarchy, treemap } from "d3-hierarchy";
import type { SymbolSizes } from "phasewalk";
import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { formatCount } from "../../ui/index.ts";

/** Smaller symbols could not be seen, and are in the table. */
const mostTiles = 200;
/** The map is laid out at this shape, and then stretched to the panel's width. */
const shape = { width: 250, height: 100 };

function toneOf({ bytes, baseline }: SymbolSizes): string {
  return bytes === baseline ? "same" : bytes < baseline ? "smaller" : "larger";
}

interface TreemapProps {
  symbols: SymbolSizes[];
  onOpen: (symbol: SymbolSizes) => void;
}

export function Treemap({ symbols, onOpen }: TreemapProps): JSX.Element {
  const tiles = useMemo(() => {
    const children = symbols.filter(({ bytes }) => bytes > 0).slice(0, mostTiles);
    const root = hierarchy<Partial<SymbolSizes> & { children?: SymbolSizes[] }>({ children }).sum(
      ({ bytes }) => bytes ?? 0,
    );
    return treemap<(typeof root)["data"]>().size([shape.width, shape.height])(root).children ?? [];
  }, [symbols]);
  const across = (x: number): string => `${(100 * x) / shape.width}%`;
  // The table below has the same facts and links for the keyboard and for screen readers.
  return (
    <div class="treemap" aria-hidden="true">
      {tiles.map(({ data, x0, x1, y0, y1 }) => {
        const symbol = data as SymbolSizes;
        const { name, label, bytes, baseline, isFunction } = symbol;
        return (
          <button
            key={name}
            type="button"
            tabIndex={-1}
            class={toneOf(symbol)}
            disabled={!isFunction}
            title={`${label}: ${formatCount(bytes)} bytes, and ${formatCount(baseline)} at -Oz`}
            style={{ left: across(x0), width: across(x1 - x0), top: `${y0}%`, height: `${y1 - y0}%` }}
            onClick={() => onOpen(symbol)}
          >
            <b class="mono">{label}</b>
            <span>{formatCount(bytes)}</span>
          </button>
        );
      })}
    </div>
  );
}
