// What an environment takes and gives.

import type { Value } from "../protocol/documents.ts";
import type { Space } from "./spaces.ts";

/** A step's name or other pipeline text, or an index in the action space. */
export type Action = string | number;

export interface Spaces {
  /** What reset, step and undo return. */
  observationSpace?: string | null | undefined;
  rewardSpace?: string | null | undefined;
}

export interface StepInfo {
  action_had_no_effect: boolean;
  new_action_space: false;
  /** After a failed step. */
  error_type?: string;
  error_details?: string;
  "TimeLimit.truncated"?: boolean;
  terminal_action?: true;
  /** What the steps printed, if one of them is a pass that prints, such as `print<domtree>`. */
  output?: string;
  /** With the Runtime reward: half the range, in seconds, of the runs of the new state. */
  reward_noise?: number;
}

export interface StepResult<Observation = Value | undefined, Reward = number | undefined> {
  observation: Observation;
  reward: Reward;
  done: boolean;
  info: StepInfo;
}

export interface StepLists {
  /** In place of the selected space. Then the result holds a list too. */
  observations?: string[] | undefined;
  rewards?: string[] | undefined;
}

export type ResultFor<Lists extends StepLists> = StepResult<
  Lists extends { observations: string[] } ? Value[] : Value | undefined,
  Lists extends { rewards: string[] } ? number[] : number | undefined
>;

export interface ObservationDetails {
  name: string;
  description: string;
  /** Absent only for a derived observation that declares none. */
  space: Space | undefined;
  /** Its value after a failed step. */
  default: Value;
  deterministic: boolean;
  platformDependent: boolean;
}

/** A ProGraML graph, in NetworkX's node-link form. */
export interface ProgramlGraph {
  directed: true;
  multigraph: true;
  graph: {
    function: { name: string; module: number }[];
    module: { name: string; features: Record<string, string[]> }[];
  };
  /** `type` is 0 for an instruction, 1 for a variable and 2 for a constant. */
  nodes: {
    id: number;
    type: number;
    text: string;
    function: number;
    block: number;
    features?: { full_text: string[] };
  }[];
  /** `flow` is 0 for control, 1 for data and 2 for a call. */
  links: { flow: number; position: number; source: number; target: number; key: number }[];
}
