// A table of tinted cells, walked with the arrow keys. Each cell also says in text what its tint does.
import "./heat-grid.css";
import type { JSX } from "preact";
import { useState } from "preact/hooks";

export interface HeatCell {
  text: string;
  /** In words, for hovering and for screen readers. */
  description: string;
  /** From -1 (worst) to 1 (best). */
  heat: number;
  isOutlined?: boolean;
}

interface HeatGridProps {
  label: string;
  corner: string;
  rows: string[];
  columns: string[];
  cell: (row: number, column: number) => HeatCell;
  /** Column names are long, and so stand upright. */
  upright?: boolean;
  picked?: [row: number, column: number] | undefined;
  onPick: (row: number, column: number) => void;
}

const moves: Record<string, [number, number]> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
  Home: [0, -Infinity],
  End: [0, Infinity],
};

function classOf({ heat, isOutlined }: HeatCell): string {
  const level = Math.min(4, Math.ceil(4 * Math.sqrt(Math.abs(heat))));
  return `${heat > 0 ? "gain" : heat < 0 ? "loss" : ""} level-${level}${isOutlined ? " outlined" : ""}`;
}

export function HeatGrid({ label, corner, rows, columns, cell, upright, picked, onPick }: HeatGridProps): JSX.Element {
  const [[wantedRow, wantedColumn], setEntry] = useState<[number, number]>([0, 0]);
  const within = (index: number, names: string[]): number => Math.max(0, Math.min(index, names.length - 1));
  /** The one cell that Tab stops at. */
  const entry = [within(wantedRow, rows), within(wantedColumn, columns)];

  function onEvent(event: KeyboardEvent | MouseEvent): void {
    const element = (event.target as Element).closest("td");
    if (!element) return;
    const [row, column] = [(element.parentElement as HTMLTableRowElement).sectionRowIndex, element.cellIndex - 1];
    const key = "key" in event ? event.key : "Enter";
    const move = key === "Enter" || key === " " ? undefined : (moves[key] ?? null);
    if (move === null) return;
    event.preventDefault();
    event.stopPropagation();
    const to: [number, number] = [within(row + (move?.[0] ?? 0), rows), within(column + (move?.[1] ?? 0), columns)];
    setEntry(to);
    (event.currentTarget as HTMLTableElement).tBodies[0]?.rows[to[0]]?.cells[to[1] + 1]?.focus();
    if (!move) onPick(row, column);
  }

  return (
    <div class="heat-frame">
      <table
        class={upright ? "heat-grid upright" : "heat-grid"}
        // biome-ignore lint/a11y/noNoninteractiveElementToInteractiveRole: ARIA's grid pattern is a table.
        role="grid"
        aria-label={label}
        onClick={onEvent}
        onKeyDown={onEvent}
      >
        <thead>
          <tr>
            <th scope="col">{corner}</th>
            {columns.map((name) => (
              <th key={name} scope="col" title={name}>
                <span>{name}</span>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((rowName, row) => (
            <tr key={rowName}>
              <th scope="row" title={rowName}>
                <span>{rowName}</span>
              </th>
              {columns.map((columnName, column) => {
                const content = cell(row, column);
                return (
                  // biome-ignore lint/a11y/useAriaPropsSupportedByRole: In a grid it is a gridcell.
                  <td
                    key={columnName}
                    class={classOf(content)}
                    title={content.description}
                    aria-label={content.description}
                    aria-selected={picked?.[0] === row && picked[1] === column}
                    tabIndex={entry[0] === row && entry[1] === column ? 0 : -1}
                  >
                    {content.text}
                  </td>
                );
              })}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
