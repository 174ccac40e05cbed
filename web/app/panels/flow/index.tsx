// The graphs of the selected state.
import "./flow.css";
import type { JSX } from "preact";
import { AnalysisGraph, CallGraph } from "./analysis-graphs.tsx";
import { chosenKind } from "./choices.tsx";
import { ControlFlowGraph } from "./control-flow.tsx";

export default function GraphsPanel(): JSX.Element {
  const kind = chosenKind.value;
  if (kind === "flow") return <ControlFlowGraph />;
  return kind === "calls" ? <CallGraph /> : <AnalysisGraph kind={kind} />;
}
