// What starts and stops a search: its options, a warning if it cannot finish, and how it is going.
import type { ComponentChildren, JSX } from "preact";
import { rulesOfSearch } from "../state/index.ts";
import { Button, plural } from "../ui/index.ts";
import { Forecast } from "./forecast.tsx";
import { OptionsForm } from "./options-form.tsx";
import { type AnyRun, RunProblems, RunStatus } from "./parts.tsx";

interface SearchFormProps {
  algorithm: string;
  /** The options that are not folded away. */
  main: string[];
  verb: string;
  run: AnyRun | undefined;
  onStart: () => unknown;
  onStop: () => void;
  /** Further buttons. */
  children?: ComponentChildren;
}

export function SearchForm({ algorithm, main, verb, run, onStart, onStop, children }: SearchFormProps): JSX.Element {
  const rules = rulesOfSearch(algorithm);
  const onSubmit = (event: Event): void => {
    event.preventDefault();
    if (run?.isRunning) onStop();
    else onStart();
  };
  return (
    <form class="stack" onSubmit={onSubmit}>
      <OptionsForm algorithm={algorithm} main={main} />
      {rules && (
        <p class="hint">
          It keeps to the passes that the task allows, and to its limit of {plural(rules.stepLimit, "step")}.
        </p>
      )}
      <Forecast algorithm={algorithm} />
      <div class="row">
        <Button type="submit" once kind="primary" icon={run?.isRunning ? "stop" : "play"}>
          {run?.isRunning ? "Stop" : verb}
        </Button>
        <RunStatus run={run} />
        <span class="spacer" />
        {children}
      </div>
      <RunProblems run={run} />
    </form>
  );
}
