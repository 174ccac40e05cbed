// What searches give. Each type is the part of the core's SearchReport that one kind of report is sure to have.
import type { Best, ExploredEdge, Scored, SearchReport } from "./messages.generated.ts";

export type { Best, CurvePoint, ExploreGraph, QTable, Rejected, Scored } from "./messages.generated.ts";

type Having<Field extends keyof SearchReport> = Required<Pick<SearchReport, Field>>;
type Report = Having<"phase" | "evaluations" | "seconds" | "stopped" | "warnings">;

/** What tabular Q adds to its progress. Random search gives `episodes` too. */
export type Learning = Having<"episodes" | "learning">;

/** What tabular Q adds to its result, whose `best` is what the finished table chooses. */
export type Learnt = Learning & Having<"bestSeen" | "greedyPath" | "table">;

export interface SearchProgress extends Report, Pick<SearchReport, "baselines" | "curve">, Partial<Learning> {
  /** The leader, which may yet fail the check. It is absent while the phase is "baselines". */
  best?: Scored;
}

export interface SearchResult
  extends Report,
    Having<"baselines" | "curve">,
    Pick<SearchReport, "validation" | "rejected">,
    Partial<Learnt> {
  best: Best;
}

export type EdgeKind = ExploredEdge["kind"];
export type ExploreFields = Having<"states" | "depths" | "edgesInDepth" | "statistics" | "top">;
export type ExploreProgress = SearchProgress & Partial<ExploreFields> & Pick<SearchReport, "graphGrowth">;
export type ExploreResult = SearchResult & ExploreFields & Pick<SearchReport, "graph">;
