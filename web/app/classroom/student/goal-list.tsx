// A task's goals, each with its fields and a tick once it is met.
import type { JSX } from "preact";
import { goalsOf, type Verdict } from "../../../classroom/check.ts";
import { fieldsOf, type Goal, type GoalOutcome } from "../../../classroom/goals.ts";
import { nameOfStored } from "../../../classroom/program.ts";
import { rules, session } from "../../state/index.ts";
import { Button, Field, Icon } from "../../ui/index.ts";
import { Markdown } from "../common/markdown.tsx";
import { answerText, isOnTask, setAnswerText, type Task } from "../common/tasks.ts";
import { runnerOf, startGoalSearch } from "./standing.ts";

function Tick({ isMet }: { isMet: boolean }): JSX.Element {
  return (
    <span class="tick" role="img" aria-label={isMet ? "Met" : "Not met"}>
      {isMet && <Icon name="check" />}
    </span>
  );
}

/** The first goal of every task that asks for a pass. */
function RightCode({ task: { assignment }, verdict }: { task: Task; verdict: Verdict | undefined }): JSX.Element {
  const isMet = !!verdict && !verdict.fault;
  const names = [assignment.program, ...(assignment.pass?.programs ?? [])].map(nameOfStored);
  const fault = rules.value.hidesCounterexample
    ? verdict?.fault?.replace(/(?<=what the program does\.).*/s, "")
    : verdict?.fault;
  return (
    <li class={isMet ? "goal met" : "goal"}>
      <Tick isMet={isMet} />
      <div class="goal-body">
        <p>Run without a fault, and keep the meaning of {new Intl.ListFormat("en-GB").format(names)}.</p>
        <p class="hint bad goal-fault">{fault}</p>
      </div>
    </li>
  );
}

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
      <Tick isMet={!!outcome?.met} />
      <div class="goal-body">
        <Markdown text={goal.text} />
        {(fields.length > 0 || runner) && (
          <form class="goal-fields" onSubmit={onSubmit}>
            {fields.map(({ key, label }) => (
              <Field
                key={key}
                label={label}
                numeric={goal.kind !== "counterexample"}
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
      {task.assignment.pass && <RightCode task={task} verdict={verdict} />}
      {goalsOf(task.assignment).map((goal, index) => (
        <GoalItem key={index} task={task} goal={goal} outcome={verdict?.goals[index]} />
      ))}
    </ul>
  );
}
