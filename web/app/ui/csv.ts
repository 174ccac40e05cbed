import Papa from "papaparse";
import { saveFile } from "./download.ts";

/** The first row is the heading. Text that a spreadsheet would take for a formula stays text. */
export function saveCsv(name: string, rows: (string | number | undefined)[][]): void {
  saveFile(name, `${Papa.unparse(rows, { escapeFormulae: true })}\r\n`, "text/csv");
}
