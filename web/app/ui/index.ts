// The parts that panels are made of. The heavy ones are imported from their own files, so that they
// load on first use: chart.tsx, code-view.tsx, diff-view.tsx, source-editor.tsx and csv.ts.
export * from "./controls.tsx";
export * from "./copyable.tsx";
export * from "./download.ts";
export * from "./file-button.tsx";
export * from "./format.tsx";
export * from "./hooks/use-async.ts";
export * from "./icons.tsx";
export * from "./lazy.tsx";
export * from "./panel.tsx";
export * from "./status.tsx";
export * from "./table.tsx";
export * from "./theme.ts";
