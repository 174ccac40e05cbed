// An editor for an agent, with what it prints, reports and answers.
import { javascript } from "@codemirror/lang-javascript";
import type { Diagnostic } from "phasewalk";
import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { defaultSeconds } from "../../../agent/play.ts";
import {
  code,
  fileName,
  identityOf,
  openFile,
  removeFile,
  storageProblem,
  templates,
  writeFile,
} from "../../agent/files.ts";
import { Console, RunControls, RunStatus } from "../../agent/parts.tsx";
import { forOpenFile, runTrial, type Trial, trial } from "../../agent/runs.ts";
import { LoadButton } from "../../searching/parts.tsx";
import { notify, offerUndo, session, setting } from "../../state/index.ts";
import { Chart } from "../../ui/charts/chart.tsx";
import { SourceEditor } from "../../ui/editor/source-editor.tsx";
import { Button, FileButton, formatAgainst, formatCount, Note, Panel, plural, saveFile } from "../../ui/index.ts";

const seconds = setting("agent.seconds", String(defaultSeconds));

const save = (): void => saveFile(fileName.peek(), code.peek(), "text/javascript");

function FileButtons(): JSX.Element {
  const name = fileName.value;
  const template = templates.get(name);
  function discard(): void {
    offerUndo(template ? `${name} is the template again.` : `Deleted ${name}.`, removeFile(name));
  }
  return (
    <span>
      <FileButton label="Open an agent's file" accept=".mjs,.js" onFiles={([file]) => openFile(file).catch(notify)} />
      <Button icon="download" label="Save this agent" title={`Save it, to run with: node ${name}`} onClick={save} />
      <Button
        once
        icon="trash"
        label={template ? "Go back to the template" : "Remove this agent"}
        disabled={code.value === template}
        onClick={discard}
      />
    </span>
  );
}

function Plot({ rewards }: { rewards: number[] }): JSX.Element {
  if (rewards.length === 0)
    return <p class="placeholder hint">The rewards that your agent reports are plotted here.</p>;
  let best = Number.NEGATIVE_INFINITY;
  const bests = rewards.map((reward) => (best = Math.max(best, reward)));
  return (
    <Chart
      label={`${plural(rewards.length, "reported reward")}. The highest is ${formatCount(best)}.`}
      x={rewards.map((_, index) => index + 1)}
      xLabel="Report"
      yLabel="Reward"
      wholeX
      height={150}
      series={[
        { label: "Reward", values: [...rewards], points: rewards.length < 30 },
        { label: "Best", values: bests, stepped: true },
      ]}
    />
  );
}

function Answer({ run: { score, unit, session: played } }: { run: Trial }): JSX.Element | null {
  if (!score) return null;
  const { cost, oz, actions, note } = score;
  return (
    <div class="agent-answer" data-testid="agent-answer">
      <p class="spacer">
        <b>
          {formatCount(cost)} {unit}
        </b>{" "}
        on {played.program.name} after {plural(actions.length, "step")}:{" "}
        <span class={cost < oz ? "good" : undefined}>{formatAgainst(cost, oz, "-Oz", unit)}</span>.{" "}
        {note && <span class="agent-warn">{note}</span>}
      </p>
      <LoadButton actions={actions} />
    </div>
  );
}

export default function AgentPanel(): JSX.Element {
  const run = forOpenFile(trial.value);
  const name = fileName.value;
  const error = run?.code === code.value ? run.error : undefined;
  const marks = useMemo(
    (): Diagnostic[] => (error?.line ? [{ ...error, file: name, line: error.line, column: 1, severity: "error" }] : []),
    [error],
  );
  const toolbar = (
    <>
      <RunControls run={run} seconds={seconds} onRun={() => session.value && runTrial(session.value, seconds.value)} />
      <RunStatus run={run} />
      <FileButtons />
    </>
  );
  return (
    <Panel fill toolbar={toolbar}>
      {storageProblem.value && (
        <Note kind="warning" actions={<Button onClick={save}>Save as a file</Button>}>
          Your changes will not outlast this tab. {storageProblem.value}
        </Note>
      )}
      <SourceEditor
        file={identityOf(name)}
        label="Agent code"
        grammar={javascript}
        isIr={false}
        text={code.value}
        diagnostics={marks}
        target={marks[0]}
        onChange={(text) => {
          writeFile(name, text);
          return identityOf(name);
        }}
      />
      {run?.error && <Note kind="error">{run.error.message}</Note>}
      <div class="agent-output">
        <Console
          lines={run?.lines ?? []}
          hint="Run plays the agent on the page's program, in a sandbox with no network. What it logs shows here."
        />
        <div class="agent-plot">
          <Plot rewards={run?.rewards ?? []} />
        </div>
      </div>
      {run && <Answer run={run} />}
    </Panel>
  );
}
