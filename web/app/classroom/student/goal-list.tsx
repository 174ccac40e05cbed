// A task's goals, each with its fields and a tick once it is met.
import type { JSX } from "preact";
import { goalsOf, type Verdict } from "../../../classroom/check.ts";
import { fieldsOf, type Goal, type GoalOutcome } from "../../../classroom/goals.ts";
import { session } from "../../state/index.ts";
import { Button, Field, Icon } from "../../ui/index.ts";
import { Markdown } from "../common/markdown.tsx";
import { answerText, isOnTask, setAnswerText, type Task } from "../common/tasks.ts";
import { runnerOf, startGoalSearch } from "./standing.ts";

function GoalItem({ task, goal, outcome }: { task: Task; goal: Goal; outcome: GoalOutcome | undefined }): JSX.Element {
  // Decisions are made in their own view.
  const fields = goal.kind === "decisions" ? [] : fieldsOf(goal);
  const runner = goal.kind === "search" ? runnerOf(goal.algorithm) : undefined;
  const { isRunning, error } = runner?.run.value ?? {};
  const onSubmit = (event: Event): void => {
    event.preventDefault();
    if (isRunning) runner?.stop();
    else if (goal.kind === "search") startGoalSearch(task, goal);
  };
  return (
    <li class={outcome?.met ? "goal met" : "goal"}>
      <span class="tick" role="img" aria-label={outcome?.met ? "Met" : "Not met"}>
        {outcome?.met && <Icon name="check" />}
      </span>
      <div class="goal-body">
        <Markdown text={goal.text} />
        {(fields.length > 0 || runner) && (
          <form class="goal-fields" onSubmit={onSubmit}>
            {fields.map(({ key, label }) => (
              <Field
                key={key}
                label={label}
                numeric
                value={answerText(key)}
                onChange={(text) => setAnswerText(key, text)}
              />
            ))}
            {runner && (
              <Button type="submit" icon={isRunning ? "stop" : "play"} disabled={!isOnTask.value || !session.value}>
                {isRunning ? "Stop" : "Run"}
              </Button>
            )}
          </form>
        )}
        <p class={error ? "hint bad" : "hint"}>{isRunning ? "running…" : (error ?? outcome?.detail)}</p>
      </div>
    </li>
  );
}

export function GoalList({ task, verdict }: { task: Task; verdict: Verdict | undefined }): JSX.Element {
  return (
    <ul class="goals" aria-label="Goals">
      {goalsOf(task.assignment).map((goal, index) => (
        <GoalItem key={index} task={task} goal={goal} outcome={verdict?.goals[index]} />
      ))}
    </ul>
  );
}
