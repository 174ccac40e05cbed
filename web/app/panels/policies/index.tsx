// Training a policy for either problem: it first imitates LLVM's heuristic, and then evolves past it.
import "../../mlgo/mlgo.css";
import type { ProblemName, TrainingProgress } from "phasewalk";
import type { JSX } from "preact";
import { policies } from "../../mlgo/policies.ts";
import { words } from "../../mlgo/problems.ts";
import { trainers } from "../../mlgo/training.ts";
import { choice, offerUndo, refused, setting, view } from "../../state/index.ts";
import { Chart } from "../../ui/charts/chart.tsx";
import {
  Button,
  Empty,
  Figures,
  FileButton,
  formatAgainst,
  formatCount,
  formatTime,
  Note,
  Panel,
  Section,
  Segmented,
  Select,
  saveFile,
  Table,
} from "../../ui/index.ts";

const problemNames = Object.keys(words) as ProblemName[];
const chosenProblem = setting<ProblemName>("problem", "inlining", problemNames);
const scope = setting("train-on", "bundled", ["bundled", "open"]);

const phases = {
  tracing: "Recording the heuristic's decisions…",
  cloning: "Learning to imitate them…",
  probing: "Trying the other answer for each callee…",
  evolving: "Evolving…",
};

const against = (reward: number): string => formatAgainst(1 - reward, 1, "the heuristic");

function Curves({ problem, progress }: { problem: ProblemName; progress: TrainingProgress }): JSX.Element {
  const { cloning, evolution, programs, seconds, compilations, warnings } = progress;
  const [first, last] = [evolution[0], evolution.at(-1)];
  const { format } = words[problem];
  return (
    <>
      {warnings.length > 0 && <Note kind="warning">{warnings.join("\n")}</Note>}
      <Figures
        items={[
          ["Best policy", last ? against(last.best) : "–"],
          ["After cloning", first ? against(first.reward) : "–"],
          ["Compilations", formatCount(compilations)],
          ["Seconds", Math.round(seconds)],
        ]}
      />
      <div class="charts">
        {cloning.length > 0 && (
          <Section title="Behavioural cloning" hint="The network learns to choose what the heuristic chooses.">
            <Chart
              label="The loss and the accuracy after each epoch"
              x={cloning.map(({ epoch }) => epoch)}
              xLabel="Epoch"
              yLabel="Loss, and share right"
              wholeX
              series={[
                { label: "Loss", values: cloning.map(({ loss }) => loss) },
                { label: "Accuracy", values: cloning.map(({ accuracy }) => accuracy) },
              ]}
            />
          </Section>
        )}
        {last && (
          <Section
            title="Going past the heuristic"
            hint="It compiles the programs with other answers, and moves toward the better."
          >
            <Chart
              label="The mean saving over LLVM's heuristic, as training goes on"
              x={evolution.map((point) => point.seconds)}
              xLabel="Seconds"
              yLabel="Mean saving, %"
              // An early round can lose far more than the best will ever gain.
              floor={last.best > 0 ? -100 * last.best - 1 : undefined}
              levels={[{ label: "LLVM", value: 0 }]}
              series={[
                { label: "Best so far", values: evolution.map(({ best }) => 100 * best), stepped: true },
                { label: "This round", values: evolution.map(({ reward }) => 100 * reward), points: true },
              ]}
            />
          </Section>
        )}
      </div>
      {programs.length > 0 && (
        <Section title="Each program" hint="These are the programs that it learns from. Expect less on others.">
          <Table
            label="Each program"
            rows={programs}
            columns={[
              { title: "Program", cell: ({ name }) => name },
              { title: "Decisions", numeric: true, cell: ({ decisions }) => formatCount(decisions) },
              { title: "Heuristic", numeric: true, cell: ({ defaultCost }) => format(defaultCost) },
              { title: "Best policy", numeric: true, cell: ({ cost }) => format(cost) },
              {
                title: "Which is",
                cell: ({ cost, defaultCost }) => (
                  <span class={cost < defaultCost ? "good" : cost > defaultCost ? "bad" : "muted"}>
                    {formatAgainst(cost, defaultCost, "the heuristic")}
                  </span>
                ),
              },
            ]}
          />
        </Section>
      )}
    </>
  );
}

function PolicyFiles({ problem }: { problem: ProblemName }): JSX.Element {
  const trainer = trainers[problem];
  const policy = trainer.policy.value;
  function play(): void {
    trainer.adviser.value = "own";
    view.value = words[problem].view;
  }
  return (
    <>
      {policy && (
        <>
          <Button title="See its advice at each decision" onClick={play}>
            Play with it
          </Button>
          <Button icon="download" onClick={() => saveFile(`${problem}.policy`, policy, "text/plain")}>
            Save policy
          </Button>
        </>
      )}
      <FileButton label="Policy file" onFiles={([file]) => trainer.open(file)}>
        Open policy
      </FileButton>
    </>
  );
}

function OwnPolicies({ problem }: { problem: ProblemName }): JSX.Element | null {
  const trainer = trainers[problem];
  const own = trainer.own.value;
  if (!own) return null;
  const remove = (): void => offerUndo(`Deleted the policy from ${own.origin}.`, policies.remove(own.key));
  return (
    <div class="row">
      <Select
        label="Your policies"
        value={own.key}
        options={trainer.kept.value.map(({ key, origin, time }) => ({
          value: key,
          label: `From ${origin}, ${formatTime(time)}`,
        }))}
        onChange={(key) => (trainer.chosen.value = key)}
      />
      <Button once icon="trash" label="Delete this policy" onClick={remove} />
    </div>
  );
}

export default function PoliciesPanel(): JSX.Element {
  const problem = chosenProblem.value;
  const trainer = trainers[problem];
  const [progress, isRunning] = [trainer.progress.value, trainer.isRunning.value];
  const start = (resumes: boolean): Promise<void> =>
    trainer.start(resumes, scope.value === "open" ? choice.value : undefined);
  const toolbar = (
    <>
      <Segmented
        label="Problem"
        value={problem}
        options={problemNames.map((value) => ({ value, label: words[value].title }))}
        onChange={(value) => (chosenProblem.value = value)}
      />
      <Select
        label="Learn from"
        value={scope.value}
        options={[
          { value: "bundled", label: "the bundled programs" },
          { value: "open", label: "this program" },
        ]}
        onChange={(value) => (scope.value = value)}
      />
      <Button
        once
        kind="primary"
        icon={isRunning ? "stop" : "play"}
        onClick={() => (isRunning ? trainer.stop() : start(false))}
      >
        {isRunning ? "Stop" : trainer.policy.value ? "Train a new one" : "Train"}
      </Button>
      <Button
        disabled={isRunning || !trainer.policy.value}
        title="Train for another minute"
        onClick={() => start(true)}
      >
        Resume
      </Button>
      <span class="row hint toolbar-title" role="status">
        {isRunning && <span class="spinner" />}
        {isRunning
          ? phases[progress?.phase ?? "tracing"]
          : progress?.policy && refused.value.length === 0 && "The best policy is kept in this browser."}
      </span>
      <PolicyFiles problem={problem} />
    </>
  );
  return (
    <Panel toolbar={toolbar}>
      {trainer.error.value && <Note kind="error">{trainer.error.value}</Note>}
      {!isRunning && <OwnPolicies problem={problem} />}
      {progress ? (
        <Curves problem={problem} progress={progress} />
      ) : trainer.policy.value && !isRunning ? (
        <Empty title="Your policy is loaded">
          <p>Play with it to see its advice, or resume its training.</p>
        </Empty>
      ) : (
        <Empty title="Train a network to make these decisions">
          <p>
            It first learns to imitate LLVM's heuristic. Then evolution strategies improve it, by compiling with many
            noisy copies. A run takes a minute, and you can stop and resume it.
          </p>
        </Empty>
      )}
    </Panel>
  );
}
