// What an open lesson or assignment leaves of the playground. Marking checks the rules itself.
import { computed, signal } from "@preact/signals";
import { type ActionInfo, catalog } from "phasewalk";

export interface Rules {
  /** The passes on offer. */
  actions: ActionInfo[];
  /** The task names them. Otherwise they are all that keep the program's meaning. */
  listsActions: boolean;
  stepLimit: number;
  /** The algorithms that its goals are about. */
  goalSearches: string[];
  /** Whether the page tells what a pass would do before it is taken. */
  previews: boolean;
  searches: boolean;
}

export const taskRules = signal<Rules | undefined>(undefined);

const noRules: Rules = {
  actions: catalog.actions,
  listsActions: false,
  stepLimit: Number.POSITIVE_INFINITY,
  goalSearches: [],
  previews: true,
  searches: true,
};

export const rules = computed(() => taskRules.value ?? noRules);
