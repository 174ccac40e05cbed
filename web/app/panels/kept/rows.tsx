// What the lists of programs and of results have in common.
import type { ComponentType, JSX } from "preact";
import { useState } from "preact/hooks";
import { notify, offerUndo, type SavedFile } from "../../state/index.ts";
import { Button, saveFile } from "../../ui/index.ts";

const pageSize = 50;

interface RowsProps<Item> {
  label: string;
  items: Item[];
  Row: ComponentType<{ item: Item }>;
}

export function Rows<Item extends { key: string }>({ label, items, Row }: RowsProps<Item>): JSX.Element | null {
  const [most, setMost] = useState(pageSize);
  if (items.length === 0) return null;
  return (
    <>
      <ul class="kept-list" aria-label={label}>
        {items.slice(0, most).map((item) => (
          <Row key={item.key} item={item} />
        ))}
      </ul>
      {items.length > most && <Button onClick={() => setMost(most + pageSize)}>Show more</Button>}
    </>
  );
}

interface RowToolsProps {
  name: string;
  asFile(): Promise<SavedFile>;
  /** Resolves to the function that brings it back. */
  remove(): Promise<() => void>;
}

export function RowTools({ name, asFile, remove }: RowToolsProps): JSX.Element {
  async function onDelete({ currentTarget }: MouseEvent): Promise<void> {
    // The button is about to go, and the keyboard should stay here.
    (currentTarget as HTMLElement).closest<HTMLElement>(".panel-body")?.focus({ preventScroll: true });
    offerUndo(`Deleted ${name}.`, await remove());
  }
  const onExport = (): unknown => asFile().then((file) => saveFile(file.name, file.data), notify);
  return (
    <>
      <Button icon="download" label={`Export ${name}`} onClick={onExport} />
      <Button once icon="trash" label={`Delete ${name}`} onClick={onDelete} />
    </>
  );
}
