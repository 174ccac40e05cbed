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
  /** For a lesson of the built-in courses, the ids of the panels that it uses. The page then hides its rarer controls. */
  views?: string[] | undefined;
  /** The task is to write this file, and the steps around it are fixed. */
  passFile?: string | undefined;
  /** The task is to find an input that this very pass gets wrong, so the checker's is not shown. */
  hidesCounterexample?: boolean;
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

/** An action's row, or one that stands in for any other step. */
export function actionNamed(name: string): ActionInfo {
  const row = catalog.actions.find((action) => action.name === name);
  const description = "A step that this assignment allows.";
  return (
    row ?? {
      name,
      description,
      pipeline: name,
      group: "Pipelines",
      extra: true,
      changesMeaning: false,
      learned: false,
      unsteady: false,
    }
  );
}
